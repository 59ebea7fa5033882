import { existsSync, readdirSync, statSync } from 'node:fs';
import { loadConfig } from '../../config-file/load.ts';
import { startServer } from '../../local/engine/server.ts';
import { connectionTo } from '../../local/engine/server-file.ts';
import { playAgentsScenario, SCENARIO_AGENTS } from '../../local/lab/agents-scenario.ts';
import { breakLab, keepWatch, openIncident } from '../../local/lab/drill.ts';
import { findProgram } from '../../local/lab/find-program.ts';
import { type Lab, startLab } from '../../local/lab/lab.ts';
import { findPostgres } from '../../local/lab/postgres-install.ts';
import { SCENARIOS } from '../../local/lab/scenarios/catalogue.ts';
import type { Scenario } from '../../local/lab/scenarios/scenario.ts';
import { Workshop } from '../../local/lab/workshop.ts';
import { type Config, configSchema } from '../../shared/config/config.ts';
import { createClient } from '../../shared/contract/client.ts';
import type { Incident } from '../../shared/contract/incident.ts';
import { InputError, Refusal } from '../../shared/errors.ts';
import { nearest } from '../../shared/nearest.ts';
import { follow, isClosed, needsPersonOrClosed, setExitStatus } from '../follow.ts';
import { renderAgents } from '../render/agent.ts';
import { renderBlackboard } from '../render/blackboard.ts';
import { renderDiagnosis, renderIncident, renderProposal } from '../render/incident.ts';
import { table } from '../render/layout.ts';
import { print, say, terminalLog } from '../terminal.ts';
import { keepConsoleUp } from './console-open.ts';
import { type Decision, settle } from './decision.ts';
import { type Scope, withScope } from './scope.ts';

export interface DemoOptions {
  readonly scenario: string;
  readonly decide?: Decision;
  readonly pglite?: boolean;
  readonly json?: boolean;
  /** A folder for Pizarra's data that outlasts the demo. */
  readonly keepIn?: string;
}

const AGENTS = { name: 'agents', story: 'Three scheduled jobs go wrong, each with exit status 0. Guards catch them.' };
const MENU = [...SCENARIOS, AGENTS].map(({ name, story }) => ({ name, story }));
const renderMenu = () => table(MENU.map(Object.values), '  ');

export async function runDemo(options: DemoOptions): Promise<void> {
  const { scenario: name } = options;
  if (name === 'list') return print(options, MENU, renderMenu);
  if (name === AGENTS.name) return withScope((scope) => playAgents(options, scope));

  const scenario = SCENARIOS.find((known) => known.name === name);
  if (!scenario) {
    const names = MENU.map((known) => known.name);
    const near = nearest(name, names);
    const hint = near ? ` Did you mean "${near}"?` : '';
    throw new InputError(`There is no scenario "${name}".${hint} The scenarios:\n${renderMenu()}`);
  }
  if (scenario.needsServer && (options.pglite || !findPostgres())) {
    const why = 'PGlite has one session and one user';
    throw new Refusal(409, `The scenario ${name} needs an installed PostgreSQL server, as ${why}.`);
  }
  const missing = scenario.programs?.find((program) => !findProgram(program));
  if (missing) throw new Refusal(409, `The scenario ${name} needs the program ${missing}, which is not installed.`);
  await withScope((scope) => playIncident(scenario, options, scope));
}

async function playIncident(scenario: Scenario, options: DemoOptions, scope: Scope): Promise<void> {
  say('Starting the lab: a small HTTP API and its database.');
  const lab = await scope.use(() => startLab({ pglite: options.pglite, signal: scope.signal }));
  say(`${lab.api.name} is up at ${lab.api.url('')}, on ${lab.database.engine}.\n\n${scenario.story}`);
  const { requests, failures } = await breakLab(lab, scenario);

  const { config } = loadConfig(lab.writeConfig(), process.env);
  const { server, link } = await startPizarra(config, lab.workshop, options, scope);
  const told = scenario.byHand ? 'Someone asks Pizarra to look.' : 'A CloudWatch alarm fires.';
  say(`${failures} of the last ${requests} requests failed. ${told}\n`);
  const id = await openIncident(link.api, lab, scenario, failures);

  const handle = async () => {
    const proposed = await follow(link, id, needsPersonOrClosed);
    if (proposed.status !== 'awaiting-approval') return proposed;
    // It ends only by failing, or with the scope.
    const watching = keepWatch(link.api, lab, id, scope.signal).then(() => proposed);
    const ending = settle(link, proposed, options.decide, server.consoleLink(id), scope.signal).then((decided) =>
      decided ? follow(link, id, isClosed, proposed) : proposed,
    );
    return Promise.race([watching, ending]);
  };
  const incident = await Promise.race([handle(), server.engine.broken.then((why) => Promise.reject(why))]);

  const [entries, epilogue] = await Promise.all([link.api.log(id), epilogueOf(incident, lab)]);
  scope.signal.throwIfAborted();
  const { diagnosis, proposal, ending } = incident;
  const blackboard = `Blackboard\n${renderBlackboard(entries)}`;
  const parts =
    !ending && diagnosis && proposal
      ? [blackboard, renderDiagnosis(diagnosis, incident.evidence), renderProposal(proposal, false)]
      : [renderIncident(incident), blackboard];
  print(options, incident, () => `\n${[...parts, epilogue].join('\n\n')}`);
  if (options.json) say(epilogue);
  setExitStatus(incident);
  if (ending && server.consoleWasOpened())
    await keepConsoleUp(server.consoleLink(id), !options.json && !options.decide, scope.signal);
}

async function epilogueOf({ ending }: Incident, lab: Lab): Promise<string> {
  if (!ending) return 'Nothing changes without approval. Run again with --decide approve, or --decide reject.';
  const result = `The incident is ${ending.status}. ${ending.reason}`;
  if (ending.status !== 'rejected') return result;
  const { requests, failures } = await lab.serveCustomers();
  return `${result}\nThe fault was left as it is: ${failures} of ${requests} new requests fail.`;
}

async function playAgents(options: DemoOptions, scope: Scope): Promise<void> {
  const workshop = await scope.use(async () => new Workshop());
  const { link } = await startPizarra(configSchema.parse({ agents: SCENARIO_AGENTS }), workshop, options, scope);
  const statuses = await playAgentsScenario(link.api, say);
  print(options, statuses, () => `\n${renderAgents(statuses)}`);
}

async function startPizarra(config: Config, workshop: Workshop, { keepIn }: DemoOptions, scope: Scope) {
  // An engine takes up every open incident in its folder, and the lab's configuration must never meet a real one.
  const taken = keepIn !== undefined && existsSync(keepIn) && !isEmptyFolder(keepIn);
  if (taken) say(`${keepIn} is not an empty folder, so it is left alone and the demo's data is not kept.`);
  const dataFolder = (!taken && keepIn) || workshop.path('data');
  const server = await scope.use(() => startServer({ config, dataFolder, log: terminalLog, port: 0 }));
  return { server, link: { api: createClient(connectionTo(server)), pollMs: 150 } };
}

function isEmptyFolder(path: string): boolean {
  return statSync(path).isDirectory() && readdirSync(path).length === 0;
}
