import * as z from 'zod';
import { KIND_DIALECT } from '../../kinds/parts/dialect.ts';
import { type Evidence, MANDATORY_TOOLS, type Tool } from '../../shared/evidence/evidence.ts';
import { CONCLUDE, type ModelCall } from '../../shared/incident/investigation.ts';
import { dependencyNamed } from '../../shared/resources/dependencies.ts';
import { describeDependency } from '../../shared/resources/describe.ts';
import { type CaseFile, mandatoryEvidence } from './case-file.ts';
import { conclusionSchema } from './conclusion.ts';
import type { Reply, ToolSpec } from './provider.ts';

const DESCRIPTIONS: Record<Tool, string> = {
  check_service: "Calls the service's endpoints again.",
  read_logs: "Reads the service's logs again, and gives their last lines as they are. Ask once for all that you need.",
  get_system_metrics: 'Reads the metrics and the state of what the service runs on.',
  check_dependency: 'Checks a dependency directly.',
  list_changes: 'Lists recent deployments and changes of configuration.',
  query_database: 'Runs one read-only SELECT on a database, for 2 s and 50 rows at most.',
};

/** A probe that the model may ask for. */
interface Target {
  readonly probe: string;
  readonly subject: string;
}

/** Only what is configured: the probes that gave mandatory evidence, and the databases that can be connected to. */
function targetsOf(file: CaseFile, tool: Tool): Target[] {
  if (tool !== 'query_database') {
    // Evidence under the tool's own name stands for all of it: nothing is configured, or its function crashed.
    const isConfigured = ({ probe, status }: Evidence) => probe !== tool || status === 'failed';
    return mandatoryEvidence(file).filter((evidence) => evidence.tool === tool && isConfigured(evidence));
  }
  return Object.keys(file.service.dependencies)
    .filter((name) => queryingOf(file, name))
    .map((name) => ({ probe: `query:${name}`, subject: name }));
}

function toolsOf(file: CaseFile): Tool[] {
  return [...MANDATORY_TOOLS, 'query_database' as const].filter((tool) => targetsOf(file, tool).length > 0);
}

/** The dialect of a dependency that may be queried, and the tables that may be read there. */
function queryingOf({ service }: CaseFile, name: string) {
  const dependency = dependencyNamed(service, name);
  const queries = dependency && describeDependency(dependency).queries;
  const dialect = KIND_DIALECT.find(({ type }) => type === dependency?.type);
  return queries && dialect && { ...dialect, ...queries };
}

function argumentsSchema(file: CaseFile, tool: Tool): z.ZodType<{ target?: string; lines?: number; sql?: string }> {
  const targets = targetsOf(file, tool);
  const target = z
    .string()
    .optional()
    .describe(`One of: ${namesOf(targets)}. May be left out.`);
  if (tool === 'read_logs') return z.strictObject({ target, lines: z.number().int().min(1).max(200).default(50) });
  if (tool !== 'query_database') return z.strictObject({ target });
  const databases = targets.flatMap(({ subject }) => queryingOf(file, subject) ?? []);
  const engines = [...new Set(databases.map(({ engine }) => engine))].join(' or ');
  const readable = [...new Set(databases.flatMap(({ views, tables }) => [...views, ...tables]))].join(', ');
  const sql = z.string().describe(`For ${engines}. May read ${readable} and the other statistics views.`);
  return z.strictObject({ target, sql });
}

function namesOf(targets: readonly Target[]): string {
  return targets.map(({ probe }) => probe).join(', ');
}

export function toolSpecsOf(file: CaseFile): ToolSpec[] {
  const spec = (name: string, description: string, schema: z.ZodType): ToolSpec => {
    // Only the keys that every model's tool support takes at the top.
    const { type, properties, required = [] } = z.toJSONSchema(schema, { io: 'input' });
    return { name, description, parameters: { type, properties, required } };
  };
  return [
    ...toolsOf(file).map((tool) => spec(tool, DESCRIPTIONS[tool], argumentsSchema(file, tool))),
    spec(CONCLUDE, 'Ends the investigation with the cause and the evidence for it.', conclusionSchema),
  ];
}

/** Turns a model's call into a request that may run, or into the reason why not. */
export async function checkCall(
  file: CaseFile,
  call: Reply['calls'][number],
): Promise<Pick<ModelCall, 'request' | 'refused'>> {
  const tool = toolsOf(file).find((name) => name === call.name);
  if (!tool) return { refused: `There is no such tool. The tools are ${[...toolsOf(file), CONCLUDE].join(', ')}.` };
  const { data, error } = argumentsSchema(file, tool).safeParse(call.arguments ?? {});
  if (error) return { refused: `The arguments are wrong. ${z.prettifyError(error)}` };

  const { target: named, lines, sql } = data;
  const targets = targetsOf(file, tool);
  const chosen = named ? targets.filter(({ probe, subject }) => named === probe || named === subject) : targets;
  const [first] = chosen;
  if (!first || (sql !== undefined && chosen.length > 1)) {
    return { refused: `The target must be one of: ${namesOf(targets)}.` };
  }
  const querying = queryingOf(file, first.subject);
  const checked = sql === undefined ? undefined : await querying?.check(sql, querying.tables);
  if (checked && 'refused' in checked) return checked;
  const probe = chosen.length === 1 && first.probe !== tool ? first.probe : undefined;
  return { request: { tool, probe, lines, sql } };
}
