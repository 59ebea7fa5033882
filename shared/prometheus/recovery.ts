import { type Evidence, type EvidenceOf, ofKind } from '../evidence/evidence.ts';
import { countsFailures, type Series } from '../evidence/metrics.ts';
import { directionOf, normalOf, SIGNIFICANT } from '../metrics/change.ts';
import { FULL, isPercent } from '../metrics/strain.ts';
import { unitOf } from '../metrics/unit-of.ts';
import { measure } from '../metrics/units.ts';
import { lookBackSeconds } from './query.ts';

/** Begins the key of each query that a service lists itself. Those of the services that it calls are not verified. */
export const OWN_QUERY = 'prometheus:';

/** The least change that counts, as a share of the usual level. */
const MARGINS: Partial<Record<Series['signal'], number>> = {
  errors: 0.5,
  throttles: 0.5,
  latency: 0.5,
  availability: 0.005,
};
/** A series is back once this little of its rise is left, so that one stray error does not undo a recovery. */
const LEFT_OF_RISE = 0.05;

export interface Recovery {
  /** A metric showed the trouble, so its return proves something. */
  readonly wasRaised: boolean;
  readonly waitingFor: readonly string[];
  /** How long after a fix its queries still see data from before it. */
  readonly lookBackMs: number;
}

type Answer = EvidenceOf<'metrics'>;

const isWorse = (series: Series, value: number, limit: number) => directionOf(series) * (value - limit) > 0;
const newest = ({ points }: Series) => points.at(-1)?.[1] ?? 0;
const signalOf = ({ data }: Answer) => data.series[0]?.signal;

/** The series that went on until the time of the look. The pod that a restart replaced has one that did not. */
function liveIn({ at, data }: Answer): Series[] {
  return data.series.filter(({ points }) => {
    const [[before = 0] = [], [last = before] = []] = points.slice(-2);
    return Date.parse(at) / 1000 - last <= Math.min(last - before, 3600) + 60;
  });
}

/** The worst that a series may be and still count as usual. Nothing where more is neither good nor bad. */
function usualLimit(series: Series): number | undefined {
  const normal = normalOf(series);
  const [full, margin] = [FULL[series.signal], MARGINS[series.signal]];
  // A runtime that always fills its memory, or a figure in bytes, will never get below it.
  if (full !== undefined) return series.baseline && normal >= full ? undefined : full;
  if (margin === undefined) return undefined;
  return (
    normal + directionOf(series) * Math.max(SIGNIFICANT * (series.baseline?.spread ?? 0), margin * Math.abs(normal))
  );
}

/** If the series shows trouble that still goes on, the level that it must come back to. */
function targetOf(series: Series): number | undefined {
  const limit = usualLimit(series);
  if (limit === undefined) return undefined;
  const bad = series.points.slice(-3).filter(([, value]) => isWorse(series, value, limit));
  const [, level = limit] = bad.at(-1) ?? [];
  if (bad.length < 2 || (FULL[series.signal] && !isPercent(level))) return undefined;
  return FULL[series.signal] ? limit : limit + LEFT_OF_RISE * (level - limit);
}

const isRaised = (answer: Answer) => liveIn(answer).some((series) => targetOf(series) !== undefined);

/** The earlier series with which it has the most labels in common: itself or, for a new pod's, the old pods'. */
function forerunnersOf({ name }: Series, earlier: readonly Series[]): Series[] {
  const same = earlier.filter((series) => series.name === name);
  if (same.length > 0) return same;
  const labels = name.match(/[{ ]\w+="[^"]*"/g)?.map((label) => label.slice(1)) ?? [];
  const shared = earlier.map((series) => labels.filter((label) => series.name.includes(label)).length);
  return earlier.filter((_, index) => shared[index] === Math.max(...shared));
}

function stillRaised(before: Answer, after: readonly Series[]): string[] {
  const earlier = liveIn(before);
  const isIn = (all: readonly Series[]) => (series: Series) => all.some(({ name }) => name === series.name);
  // If the first answer was cut short, a series that it lacks was probably left out of it, and is not judged.
  // But where a raised series has gone, that one may be its successor.
  const allThere = earlier.filter((series) => targetOf(series) !== undefined).every(isIn(after));
  return (before.partial && allThere ? after.filter(isIn(earlier)) : after).flatMap((series) => {
    const raised = forerunnersOf(series, earlier).filter((one) => targetOf(one) !== undefined);
    const [one] = raised;
    if (!one || !raised.every((each) => isWorse(series, newest(series), targetOf(each) ?? 0))) return [];
    const unit = unitOf(series, before.query);
    const [now, usual] = [newest(series), normalOf(one)].map((value) => measure(value, unit));
    return `${series.name} of ${series.component} is still ${now}, and is usually ${usual}`;
  });
}

/** What was raised and now has no data, such as the latency of a route that nobody calls any more. */
function goneFrom(before: Answer, after: readonly Series[]): string[] {
  if (after.length === 0) return [before.probe];
  const earlier = liveIn(before);
  const continued = new Set(after.flatMap((series) => forerunnersOf(series, earlier)));
  return earlier.filter((one) => targetOf(one) !== undefined && !continued.has(one)).map(({ name }) => name);
}

/**
 * Holds a round's answers from Prometheus against the first. What was raised must be seen to be back, and there must be
 * traffic. Where only an alert's end would show a recovery, the data must at least still come: an alert also ends when
 * its target is gone.
 */
export function recoveryOf(first: readonly Evidence[], round: readonly Evidence[], probeFailed: boolean): Recovery {
  const answers = ofKind(first, 'metrics').filter(({ probe }) => probe.startsWith(OWN_QUERY));
  const raised = answers.filter(isRaised);
  const wasRaised = raised.length > 0;
  if (!wasRaised && probeFailed) return { wasRaised, waitingFor: [], lookBackMs: 0 };

  const lookOf = ({ probe }: Answer) => round.find((item) => item.probe === probe);
  const answerOf = ({ probe }: Answer) => ofKind(round, 'metrics').find((item) => item.probe === probe);
  const seriesOf = (before: Answer) => [answerOf(before) ?? []].flat().flatMap(liveIn);
  const traffic = answers.filter((answer) => signalOf(answer) === 'requests');
  const isBusy = (subject: string) =>
    traffic.some((answer) => answer.subject === subject && seriesOf(answer).some((series) => newest(series) > 0));
  const unseen = (before: Answer) => lookOf(before)?.summary ?? `${before.probe} was not seen.`;

  const awaited = wasRaised ? raised : answers.filter((one) => !traffic.includes(one) && one.status === 'found');
  const levels = awaited.flatMap((before) => {
    const answer = answerOf(before);
    if (!answer) return unseen(before);
    if (answer.partial && !before.partial) return `${before.probe} was seen only in part: ${answer.partial}`;
    // After a restart, a counter of errors has no series until the first error.
    const mayBeAbsent = countsFailures(signalOf(before)) && isBusy(before.subject);
    const gone = mayBeAbsent ? [] : goneFrom(before, liveIn(answer));
    return [...stillRaised(before, liveIn(answer)), ...gone.map((name) => `${name} has no new data`)];
  });
  const idle = traffic
    .filter(({ subject }) => !isBusy(subject))
    .map((before) => (answerOf(before) ? `${before.subject} has no traffic` : unseen(before)));
  const lookBacks = [...awaited, ...traffic].map(({ query = '' }) => lookBackSeconds(query.replace(/^\S+ /, '')));
  return { wasRaised, waitingFor: [...new Set([...levels, ...idle])], lookBackMs: 1000 * Math.max(0, ...lookBacks) };
}
