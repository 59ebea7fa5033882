import { ofKind } from '../../evidence/evidence.ts';
import type { Series } from '../../evidence/metrics.ts';
import type { Cause } from '../../incident/causes.ts';
import { halfwayAt, harmOf, presentOf } from '../../metrics/change.ts';
import { FULL, isPercent } from '../../metrics/strain.ts';
import { measure } from '../../metrics/units.ts';
import { describeDependencies } from '../../resources/describe.ts';
import { type Facts, type Measured, metricsOf } from '../facts.ts';
import type { Finding } from '../finding.ts';
import type { Suspect } from '../suspects.ts';
import { clockTime, figure } from '../wording.ts';

/** The cause that each signal points to. */
type Causes = Partial<Record<Series['signal'], Cause>>;

const OF_A_SERVICE: Causes = {
  errors: 'application-error',
  availability: 'application-error',
  latency: 'service-slow',
  throttles: 'throttling',
  cpu: 'cpu-saturation',
  memory: 'out-of-memory',
};
const OF_A_DEPENDENCY: Causes = { ...OF_A_SERVICE, latency: 'dependency-slow', cpu: 'dependency-slow' };
const OF_A_DATABASE: Causes = { ...OF_A_SERVICE, latency: 'database-slow', cpu: 'database-cpu-saturation' };
const OF_A_CACHE: Causes = { ...OF_A_DEPENDENCY, memory: 'cache-memory-full' };

const USUALLY_FULL = 90;

export function ownFindings(facts: Facts): Finding[] {
  return judge(metricsOf(facts, facts.service.name), OF_A_SERVICE, facts);
}

/** The metrics that a user lists with a dependency as their subject. Its kind judges the standard ones. */
export function dependencyFindings(facts: Facts): Finding[] {
  const { service, evidence } = facts;
  const descriptions = describeDependencies(service);
  const readByKinds = ofKind(evidence, 'metrics').flatMap(({ tool, data }) =>
    tool === 'check_dependency' ? data.series : [],
  );
  // One that is also a called service is judged as that.
  const dependencies = facts.suspects.filter(({ name }) => !service.calls.includes(name));
  return dependencies.flatMap((dependency) => {
    const sets = descriptions.find(({ subject }) => subject === dependency.name)?.metrics ?? [];
    const standard = [
      ...sets.flatMap(({ namespace, rows }) => rows.map(([name]) => ({ namespace, name }))),
      ...readByKinds.filter(({ component }) => component === dependency.name),
    ];
    const listed = metricsOf(facts, dependency.name).filter(
      ({ series }) => !standard.some(({ namespace, name }) => namespace === series.namespace && name === series.name),
    );
    return judge(listed, causesOf(dependency), facts);
  });
}

/** A dependency of which only a port is known is taken for what its port or its name suggests. */
function causesOf({ name, role, opaque, stores }: Suspect): Causes {
  if (role === 'database' || stores.some(({ database }) => database)) return OF_A_DATABASE;
  const names = [name, ...stores.flatMap((store) => store.names)];
  return role === 'cache' || (opaque && names.some((word) => /cache/i.test(word))) ? OF_A_CACHE : OF_A_DEPENDENCY;
}

function judge(all: readonly Measured[], causes: Causes, facts: Facts): Finding[] {
  const siblings = all.map(({ series }) => series);
  return all.flatMap((measured) => {
    const cause = causes[measured.series.signal];
    const found = cause && (atLimit(measured, facts) ?? changed(measured, siblings, facts));
    return found ? { ...found, cause, subject: measured.series.component } : [];
  });
}

type Seen = Omit<Finding, 'cause' | 'subject'>;

function atLimit({ series, cite }: Measured, { service, now, troubled, answering }: Facts): Seen | undefined {
  const { component, name, signal, baseline } = series;
  const present = presentOf(series, now);
  if (!present || !isPercent(present.value) || present.value < (FULL[signal] ?? Infinity)) return undefined;
  const level = `its ${name} is ${figure(present.value)}%`;
  const usual = (baseline?.median ?? 0) >= USUALLY_FULL;
  const beganAt = usual ? undefined : halfwayAt(series, present.value) * 1000;
  const seen = { citations: cite(present.index, `${name} now`), beganAt };

  if (signal === 'cpu') {
    // A dependency that is always this busy may be doing no harm.
    const confirmed = troubled && (component === service.name || !usual);
    const role = troubled || !answering ? 'cause' : 'aside';
    return { ...seen, confirmed, role, summary: `${component} is short of CPU: ${level}.` };
  }
  // Many runtimes and stores fill their memory by design, so a level that is no higher than usual says little.
  const role = troubled && !usual ? 'cause' : 'aside';
  return { ...seen, confirmed: false, role, summary: `${component} is nearly out of memory: ${level}.` };
}

function changed({ series, unit, cite }: Measured, siblings: readonly Series[], facts: Facts): Seen | undefined {
  const change = harmOf(series, siblings, facts.since);
  if (!change) return undefined;
  const { component, name, signal, points } = series;
  const beganAt = change.startedAt * 1000;
  const moved = `${name} of ${component} went from ${measure(change.normal, unit)} to as far as ${measure(points[change.worst]?.[1] ?? 0, unit)}, from ${clockTime(beganAt)}`;
  const isOwn = component === facts.service.name;
  const matters = change.ongoing && (isOwn || facts.troubled || !facts.answering);
  // That the service itself is slow or failing is what needs explaining. A dependency's trouble can explain it.
  const isSymptom = isOwn && signal !== 'throttles';
  return {
    confirmed: signal === 'throttles' && matters && (isOwn || facts.troubled),
    role: !matters ? 'aside' : isSymptom ? 'symptom' : 'cause',
    strength: isSymptom ? 'weak' : 'usual',
    beganAt,
    summary: `${moved}${change.ongoing ? '' : ', and has since come back'}.`,
    citations: cite(change.worst, `${name} at its worst`),
  };
}
