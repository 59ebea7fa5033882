import { DATABASE_FAULTS } from '../../local/lab/scenarios/database.ts';
import type { Scenario } from '../../local/lab/scenarios/scenario.ts';
import { SERVICE_FAULTS } from '../../local/lab/scenarios/service.ts';
import { TRAPS } from '../../local/lab/scenarios/traps.ts';
import { code, type Tables, table } from './table.ts';

function rowOf({ name, story, needsServer, expected: { cause, confidence, proposal } }: Scenario): string[] {
  const isSuspected = confidence === 'suspected' && cause !== 'inconclusive';
  return [
    code(name) + (needsServer ? ' †' : ''),
    story,
    code(cause) + (isSuspected ? ', suspected' : ''),
    proposal ? code(proposal) : 'none',
  ];
}

const tableOf = (scenarios: readonly Scenario[]) =>
  table(['Name', 'What happens', 'Cause', 'Proposal'], scenarios.filter(({ programs }) => !programs).map(rowOf));

/** The demo's scenarios, without those that need another program installed. */
export const SCENARIO_TABLES: Tables = {
  scenarios: () => tableOf([...DATABASE_FAULTS, ...SERVICE_FAULTS]),
  traps: () => tableOf(TRAPS),
};
