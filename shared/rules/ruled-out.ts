import { KIND_RULES } from '../../kinds/parts/rules.ts';
import type { Service } from '../config/service.ts';
import { platformReports } from '../evidence/across-kinds.ts';
import { type Evidence, ofKind } from '../evidence/evidence.ts';
import type { Cause } from '../incident/causes.ts';
import { dependenciesWithRole } from '../resources/describe.ts';
import { type ErrorText, TWINS } from './attribution.ts';
import type { RuledOut } from './finding.ts';
import { ruleOut } from './kind-rules.ts';
import { endpointsIn, outcomeOf } from './outcomes.ts';

interface Checked {
  readonly service: Service;
  readonly evidence: readonly Evidence[];
}

function byService({ service, evidence }: Checked): RuledOut[] {
  const endpoints = endpointsIn(evidence);
  const [process] = ofKind(evidence, 'process');
  const counted = platformReports(evidence, service.name).find(({ running }) => running !== undefined);
  const passed = endpoints.find(({ data }) => data.ok);
  // Behind a load balancer or a proxy, an error can be the answer of that and not of the service.
  const behindIsUp = process?.data.state === 'running' || (counted ? counted.running : !process);
  const answered = passed ?? endpoints.find(({ data }) => data.reachable && behindIsUp && data.statusCode !== 502);
  const partlyDown = counted?.crashing || endpoints.some(({ data }) => data.error?.kind === 'refused');
  // A proxy may answer /health itself, so that disproves nothing that it says while another endpoint fails.
  const covers: RuledOut['covers'] = ({ signature }) => !signature?.proxy || endpoints.every(({ data }) => data.ok);
  const { cpuPercent, cpuWaitPercent = 0 } = process?.data ?? {};
  const idle = cpuPercent !== undefined && cpuPercent + cpuWaitPercent < 50;
  return [
    ...(answered && !partlyDown
      ? ruleOut(answered, { 'service-down': `${outcomeOf(answered)}, so the server is up.` }, covers)
      : []),
    ...(process
      ? ruleOut(process, {
          'cpu-saturation': idle && `Its process uses ${cpuPercent}% of a core, whatever the host is doing.`,
        })
      : []),
  ];
}

/** Every cause that a direct check has shown not to hold. */
export function exclusionsOf(checked: Checked): RuledOut[] {
  return [...byService(checked), ...KIND_RULES.flatMap(({ exclusions }) => exclusions?.(checked.evidence) ?? [])];
}

export const isTwin = (a: string, b: string) =>
  a === b || TWINS.some((pair) => pair.filter((cause) => cause === a || cause === b).length === 2);

/** What rules a cause out for every one of these subjects. Given an error, the checks must have looked for that. */
export function excludedBy(
  exclusions: readonly RuledOut[],
  cause: Cause,
  subjects: readonly string[],
  error?: ErrorText,
): RuledOut | undefined {
  const each = subjects.map((subject) =>
    exclusions.find(
      (one) => one.subject === subject && isTwin(one.cause, cause) && (!error || (one.covers?.(error) ?? true)),
    ),
  );
  return each.every(Boolean) ? each[0] : undefined;
}

/** For a conclusion that is not the rules' own: the direct check that says this cause does not hold, if there is one. */
export function contradiction(
  checked: Checked,
  cause: Cause,
  subject: string,
): Pick<RuledOut, 'reason' | 'evidence'> | undefined {
  const { service, evidence } = checked;
  if (cause === 'no-fault') {
    const failed = evidence.find(({ ok }) => ok === false);
    return failed && { reason: `A direct check fails: ${failed.summary}`, evidence: failed.id };
  }
  // Blame on no database in particular is blame on one of those that the service has.
  const ofAnyDatabase = cause.startsWith('database-') && !Object.hasOwn(service.dependencies, subject);
  return excludedBy(
    exclusionsOf(checked),
    cause,
    ofAnyDatabase ? dependenciesWithRole(service, 'database') : [subject],
  );
}
