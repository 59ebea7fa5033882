import { platformReports } from '../../evidence/across-kinds.ts';
import { ofKind } from '../../evidence/evidence.ts';
import type { Cause } from '../../incident/causes.ts';
import { cite } from '../citations.ts';
import { currentErrors, type Facts } from '../facts.ts';
import type { Finding, Rule } from '../finding.ts';
import type { Hint } from '../hints.ts';
import { citeOutcome } from '../outcomes.ts';
import { ROUNDING_MS, timeOf } from '../times.ts';
import { told } from '../wording.ts';

/** A process that logs one of these as it starts will log it again after a restart. */
const CANNOT_START: readonly Cause[] = ['missing-module', 'configuration-error', 'crash-loop'];

/** It was thrown by a file's top level, as Python, Ruby and Node name that, so while the file was being loaded. */
export const failsOnLoad = ({ pattern, cause, external }: Hint) =>
  cause === 'application-error' &&
  !external &&
  /<module>|<top \(required\)>|Object\.<anonymous>/.test(pattern?.frame ?? '');

const stopsItStarting = (hint: Hint) => CANNOT_START.includes(hint.cause) || failsOnLoad(hint);

/** What shows that nothing of the service runs. Empty where something does, or where that was not looked at. */
export function signsOfDeath({ evidence, endpoints, service }: Facts) {
  if (endpoints.some(({ data }) => data.ok)) return [];
  const gone = ofKind(evidence, 'process').filter(({ data }) => data.state === 'gone');
  const stopped = evidence.filter((item) => platformReports([item], service.name)[0]?.running === false);
  const refused = endpoints.every(({ data }) => data.error?.kind === 'refused' || data.statusCode === 502);
  return [
    ...gone.flatMap((check) => cite(check, 'data.state', "the state of the service's process")),
    ...stopped.flatMap((check) => cite(check, 'summary', 'nothing of it runs')),
    ...(refused ? endpoints.flatMap(citeOutcome) : []),
  ];
}

/** The errors of a service that is down, after which it did no more work. */
function lastWords(facts: Facts): Hint[] {
  if (signsOfDeath(facts).length === 0) return [];
  const served = ofKind(facts.evidence, 'logs').map(({ data }) => timeOf(data.servedAt));
  return currentErrors(facts).filter(
    ({ pattern }) => pattern && !pattern.outlived && !served.some((at) => at > timeOf(pattern.lastAt) + ROUNDING_MS),
  );
}

/** That a service is down is only a symptom where it cannot start, as a restart would not help. */
export const roleOfBeingDown = (facts: Facts) => (lastWords(facts).some(stopsItStarting) ? 'symptom' : 'cause');

/** A service that is seen to be down, and whose last words say why. */
export const lastWordsRule: Rule = (facts) => {
  const { name } = facts.service;
  const said = lastWords(facts);
  const death = signsOfDeath(facts).slice(0, 1);
  return said.flatMap((hint): Finding[] => {
    const { cause, pattern } = hint;
    const citations = [...death, ...hint.citations];
    const found = { cause, subject: name, confirmed: true, citations };
    if (failsOnLoad(hint)) return [{ ...found, cause: 'crash-loop', summary: `${name} cannot start: ${told(hint)}.` }];
    if (CANNOT_START.includes(cause)) {
      // "Failed to boot" is the outcome. The reason is in a line of its own, and may be a dependency's fault.
      const isOutcome = hint.signature?.vague;
      const summary = `${name} cannot start: ${told((isOutcome && said[0]) || hint)}.`;
      return [{ ...found, role: isOutcome ? 'symptom' : 'cause', summary }];
    }
    // A runtime says a few more things as it dies, but an error that it survived is followed by work.
    const killed = cause === 'out-of-memory' && (pattern?.healthyAfter === 0 || pattern?.level === 'fatal');
    return killed
      ? [{ ...found, summary: `${name} ran out of memory: it is down, and last logged ${told(hint)}.` }]
      : [];
  });
};
