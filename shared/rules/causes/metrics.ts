import type { Series } from '../../evidence/metrics.ts';
import type { Cause } from '../../incident/causes.ts';
import { changeOf, presentOf } from '../../metrics/change.ts';
import { type Facts, type Measured, metricsOf } from '../facts.ts';
import type { Finding, Rule } from '../finding.ts';
import { clockTime, figure } from '../wording.ts';

const BY_CHANGE: Partial<Record<Series['signal'], Cause>> = {
  errors: 'application-error',
  availability: 'application-error',
  latency: 'service-slow',
  throttles: 'throttling',
};

/** The service's own metrics. */
export const metricRule: Rule = (facts) =>
  metricsOf(facts, facts.service.name).flatMap(
    (measured) => atLimit(measured, facts) ?? changed(measured, facts) ?? [],
  );

function atLimit({ series, cite }: Measured, facts: Facts): Finding | undefined {
  const present = presentOf(series, facts.now);
  if (!present) return undefined;
  const { name } = facts.service;
  const troubled = facts.firing.length > 0 || facts.failing.length > 0;
  const level = `${series.name} is ${figure(present.value)}`;
  const found = { subject: name, citations: cite(present.index, `${series.name} now`) };
  const percent = present.value <= 200 ? present.value : 0;

  if (series.signal === 'cpu' && percent >= 90) {
    const role = troubled || !facts.answering ? 'cause' : 'aside';
    return {
      ...found,
      cause: 'cpu-saturation',
      confirmed: troubled,
      role,
      summary: `${name} is short of CPU: its ${level}%.`,
    };
  }
  if (series.signal === 'memory' && percent >= 95) {
    // Many runtimes fill their memory by design, so a level that is no higher than usual says little.
    const role = troubled && (series.baseline?.median ?? 0) < 90 ? 'cause' : 'aside';
    return {
      ...found,
      cause: 'out-of-memory',
      confirmed: false,
      role,
      summary: `${name} is nearly out of memory: its ${level}%.`,
    };
  }
  return undefined;
}

function changed({ series, cite }: Measured, facts: Facts): Finding | undefined {
  const cause = BY_CHANGE[series.signal];
  const change =
    cause && series.statistic !== 'Maximum' && !series.name.endsWith('HostCount') && changeOf(series, facts.since);
  if (!change) return undefined;
  const worst = series.points[change.worst]?.[1] ?? 0;
  // A steady service is many times its noise from normal long before anybody would call it slow.
  if (cause === 'service-slow' && worst < change.normal * 1.5) return undefined;
  const { name } = facts.service;
  const moved = `${series.name} of ${name} went from ${figure(change.normal)} to as far as ${figure(worst)}, from ${clockTime(change.startedAt * 1000)}`;
  const throttled = cause === 'throttling';
  return {
    cause,
    subject: name,
    confirmed: throttled && change.ongoing,
    role: !change.ongoing ? 'aside' : throttled ? 'cause' : 'symptom',
    strength: throttled ? 'usual' : 'weak',
    summary: `${moved}${change.ongoing ? '' : ', and has since come back'}.`,
    citations: cite(change.worst, `${series.name} at its worst`),
  };
}
