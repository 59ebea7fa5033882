import { groupBy } from '../../shared/batches.ts';
import type { Facts } from './facts.ts';
import { Tally } from './tally.ts';

const VERDICT_COLUMNS = { right: 'right', wrong: 'wrong', 'false-alarm': 'falseAlarms' } as const;

/** Counts incidents. One with its follow-ups is one outage, so a chain must be given whole. */
export function tallyOf(incidents: Iterable<Facts>): Tally {
  const tally = new Tally();
  for (const chain of groupBy(incidents, (facts) => facts.chain).values()) {
    for (const { seq } of chain) tally.entries += seq;
    const verdicts = verdictsByCause(chain);
    countOutage(tally, chain, verdicts);
    countActions(tally, chain, verdicts);
  }
  return tally;
}

type Verdicts = ReturnType<typeof verdictsByCause>;

/** People may judge a diagnosis on any page of the chain that shows it. The newest judgement stands. */
function verdictsByCause(chain: readonly Facts[]) {
  const judged = chain.flatMap(({ cause, judgement }) => (judgement ? { cause, ...judgement } : []));
  return new Map(judged.sort((a, b) => a.at.localeCompare(b.at)).map(({ cause, verdict }) => [cause, verdict]));
}

function countOutage({ causes, alarms }: Tally, chain: readonly Facts[], verdicts: Verdicts): void {
  const first = chain.find((facts) => facts.id === facts.chain) ?? chain[0];
  if (!first) return;
  const { service, cause, beganAt, diagnosedAt } = first;
  const isFalseAlarm = [...verdicts.values()].includes('false-alarm');
  // A clock that was set back must not take time off the others.
  const msUntil = (at: string) => Math.max(Date.parse(at) - Date.parse(beganAt), 0) || 0;

  causes.add(service, cause, 'incidents');
  causes.add(service, cause, 'followUps', chain.length - 1);
  for (const [judgedCause, verdict] of verdicts) {
    causes.add(service, judgedCause, 'judged');
    causes.add(service, judgedCause, VERDICT_COLUMNS[verdict]);
  }
  if (diagnosedAt) {
    causes.add(service, cause, 'diagnosed');
    causes.add(service, cause, 'msToDiagnosis', msUntil(diagnosedAt));
  }
  const [recoveredAt] = chain.flatMap((facts) => facts.recoveredAt ?? []).sort();
  // Where nothing was broken, a recovery within seconds would flatter the mean.
  if (recoveredAt && !isFalseAlarm && cause !== 'no-fault') {
    causes.add(service, cause, 'recovered');
    causes.add(service, cause, 'msToRecovery', msUntil(recoveredAt));
  }
  for (const name of new Set(chain.flatMap((facts) => facts.alarms))) {
    alarms.add(service, name, 'incidents');
    if (isFalseAlarm) alarms.add(service, name, 'falseAlarms');
  }
}

function countActions({ causes, actions }: Tally, chain: readonly Facts[], verdicts: Verdicts): void {
  for (const { service, cause, action, reached } of chain) {
    if (action === undefined) continue;
    // By the time of an undo the diagnosis is often another. The undo belongs with the fix that it reversed.
    const fix = reached.includes('undone') && chain.find((one) => one.action === action && one.reached.includes('ran'));
    for (const step of reached) {
      causes.add(service, fix ? fix.cause : cause, step);
      actions.add(service, action, step);
    }
    const verdict = reached.includes('wouldPropose') && verdicts.get(cause);
    if (verdict) actions.add(service, action, 'wouldProposeJudged');
    if (verdict === 'right') actions.add(service, action, 'wouldProposeRight');
  }
}
