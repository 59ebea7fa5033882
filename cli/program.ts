import { Command } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { addAgent } from './commands/agent.ts';
import { addAlarm } from './commands/alarm.ts';
import { addAudit } from './commands/audit.ts';
import { addBacktest } from './commands/backtest.ts';
import { addCheck } from './commands/check.ts';
import { addDecisions } from './commands/decide.ts';
import { addDemo } from './commands/demo.ts';
import { addDeployment } from './commands/deploy.ts';
import { addDiscover } from './commands/discover.ts';
import { addHolds } from './commands/hold.ts';
import { addIncidentViews } from './commands/incidents.ts';
import { addInit } from './commands/init.ts';
import { addInvestigate } from './commands/investigate.ts';
import { addNote } from './commands/note.ts';
import { addReport } from './commands/report.ts';
import { addServe } from './commands/serve.ts';
import { addStats } from './commands/stats.ts';
import { addUndo } from './commands/undo.ts';
import { DEFAULT_CONFIG, DEFAULT_DATA, regionName } from './options.ts';

const COMMANDS = [
  addDemo,
  addInit,
  addDiscover,
  addBacktest,
  addCheck,
  addDeployment,
  addServe,
  addAlarm,
  addInvestigate,
  addIncidentViews,
  addDecisions,
  addUndo,
  addHolds,
  addNote,
  addStats,
  addAudit,
  addReport,
  addAgent,
];

export function createProgram(): Command {
  const program = new Command('pizarra')
    .description('An incident responder: evidence, a named cause, one approved fix, verified.')
    .version(manifest.version)
    .option('--config <file>', `the configuration (default: ${DEFAULT_CONFIG})`)
    .option('--data <folder>', 'where local data is kept', DEFAULT_DATA)
    .option('--stack <name>', 'the deployed stack to use in place of local data, or to deploy')
    .option('--region <region>', "the AWS Region (default: the file's, AWS_REGION, or the profile's)", regionName)
    .option('--json', 'print one JSON value; progress goes to standard error')
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();
  // Every AWS client takes its Region from the environment.
  program.on('option:region', (region: string) => Object.assign(process.env, { AWS_REGION: region }));
  for (const add of COMMANDS) add(program);
  return program;
}
