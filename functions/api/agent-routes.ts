import { Hono } from 'hono';
import * as z from 'zod';
import { INVESTIGATOR } from '../../shared/config/agents.ts';
import { MAX_RUN_BYTES, resumeRequestSchema } from '../../shared/contract/agents.ts';
import { decodeJson } from '../../shared/decode.ts';
import { Refusal } from '../../shared/errors.ts';
import { clip, size } from '../../shared/text.ts';
import { agentNamed, agentsOf } from '../agents/agents.ts';
import type { Runtime } from '../runtime.ts';
import { type ApiEnv, callerWho } from './caller.ts';
import { jsonBody, parseInput } from './request.ts';

// Most deployments have no agent, and should not load the guards at every cold start.
const supervision = () => import('../agents/supervision.ts');

const listQuerySchema = z.object({ runs: z.coerce.number().int().nonnegative().optional() });

/** A report has a limit of its own, far above that of other bodies: the worse an agent loops, the larger its run. */
export function isRunReport(path: string): boolean {
  return /^\/api\/agents\/[^/]+\/runs$/.test(path);
}

/** Nothing, if the body is larger. A declared length is judged without reading. */
async function bodyWithin(request: Request, most: number): Promise<Uint8Array | undefined> {
  const declared = request.headers.get('Content-Length');
  if (declared !== null) return Number(declared) > most ? undefined : new Uint8Array(await request.arrayBuffer());
  const reader = request.body?.getReader();
  const chunks: Uint8Array[] = [];
  let length = 0;
  for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
    length += read.value.length;
    if (length > most) return undefined;
    chunks.push(read.value);
  }
  return Buffer.concat(chunks);
}

/** `/api/agents`. A job may report and ask whether it is paused; only a person may resume it. */
export function agentRoutes(runtime: Runtime): Hono<ApiEnv> {
  return new Hono<ApiEnv>()
    .get('/', async (c) => {
      callerWho(c, 'read');
      const { runs } = parseInput(listQuerySchema, c.req.query());
      const { readLedgers, statusOf } = await supervision();
      const ledgerOf = await readLedgers(runtime);
      const statuses = agentsOf(runtime.config).map((agent) => statusOf(agent, ledgerOf(agent.name), runtime.now()));
      return c.json(statuses.map((status) => ({ ...status, runs: status.runs.slice(0, runs) })));
    })
    .get('/:name', async (c) => {
      callerWho(c, 'report', 'read');
      const agent = agentNamed(runtime.config, c.req.param('name'));
      const { readLedger, statusOf } = await supervision();
      return c.json(statusOf(agent, await readLedger(runtime, agent.name), runtime.now()));
    })
    .post('/:name/runs', async (c) => {
      callerWho(c, 'report');
      const { parseRun, reportRun } = await supervision();
      const { name } = agentNamed(runtime.config, c.req.param('name'));
      const bytes = await bodyWithin(c.req.raw, MAX_RUN_BYTES);
      if (!bytes) {
        const verdict = await reportRun(runtime, name, { toolCalls: [], tokens: 0, iterations: 0, tooLarge: true });
        const error = `The body is larger than ${size(MAX_RUN_BYTES)}, so the run could not be judged or charged, and ${name} is paused. Send long results as hashes.`;
        return c.json({ error, ...verdict }, 413);
      }
      const run = parseRun(decodeJson(bytes, "The request's body"), 'The body');
      return c.json(await reportRun(runtime, name, { ...run, runId: c.req.header('Idempotency-Key') || run.runId }));
    })
    .post('/:name/resume', async (c) => {
      const by = callerWho(c, 'decide').name;
      const { resetBaseline } = await jsonBody(c, resumeRequestSchema);
      const { resumeAgent } = await supervision();
      return c.json(await resumeAgent(runtime, c.req.param('name'), { by, resetBaseline }));
    })
    .get('/:name/runs/:id/log', async (c) => {
      callerWho(c, 'read');
      const { name } = agentNamed(runtime.config, c.req.param('name'));
      const { readRunLog } = await supervision();
      const id = clip(c.req.param('id'), 80);
      const entries =
        name === INVESTIGATOR
          ? (await runtime.boards.unread(id).refresh()).entries
          : await readRunLog(runtime, name, c.req.param('id'));
      if (entries.length === 0) throw new Refusal(404, `${name} has no run "${id}".`);
      return c.json(entries);
    });
}
