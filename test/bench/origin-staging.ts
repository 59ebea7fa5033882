import { median } from '../../shared/metrics/statistics.ts';
import { type Case, type Column, keyOf, timesOf } from './petshop-data.ts';

export const FAULTS = ['delay', 'network', 'errors', 'memory', 'load'] as const;
export type Fault = (typeof FAULTS)[number];

/** What one component's requests suffer: a `share` of them wait `delay` seconds more, or fail. */
interface Effect {
  readonly share: number;
  readonly delay: number;
}

/** Quiet cases cut from a case's baseline, each with the three hours before it as its own baseline. */
export function cutWindows(from: Case, length: number): Case[] {
  const times = timesOf(from.baseline);
  const between = (start: number, end: number) =>
    from.baseline.map((column) => ({ ...column, points: column.points.filter(([at]) => at >= start && at < end) }));
  return times.flatMap((start, index) => {
    const end = times[index + length];
    if (index % length > 0 || end === undefined || start - (times[0] ?? 0) < 3 * 3600) return [];
    const cut = { baseline: between(start - 3 * 3600, start), columns: between(start, end) };
    return { ...from, ...cut, name: `${from.name}@${index}`, alarmAt: start + 900, expected: null };
  });
}

function usualOf({ baseline }: Case, component: string, metric: string): number {
  const column = baseline.find((each) => each.component === component && each.metric === metric);
  return median(column?.points.map(([, value]) => value) ?? []) || 0;
}

/** The alarmed component, and those behind it that take at least one call for every fifty of its requests. */
export function busyComponents(quiet: Case): string[] {
  const reached = new Set([quiet.alarmed]);
  for (const name of reached) for (const callee of quiet.calls.get(name) ?? []) reached.add(callee);
  return [...reached].filter(
    (name) => usualOf(quiet, name, 'requests') >= usualOf(quiet, quiet.alarmed, 'requests') / 50,
  );
}

/** Carries an effect up the graph. A callee's calls are shared among its callers in step with their own traffic. */
function effectOn(quiet: Case, name: string, at: string, effect: Effect, path: string[] = []): Effect | undefined {
  if (name === at) return effect;
  const effects = (quiet.calls.get(name) ?? []).flatMap((callee) => {
    const below = path.includes(callee) ? undefined : effectOn(quiet, callee, at, effect, [...path, name]);
    const callers = [...quiet.calls].filter(([, callees]) => callees.includes(callee));
    const traffic = callers.reduce((sum, [caller]) => sum + usualOf(quiet, caller, 'requests'), 0);
    const calls = ((below?.share ?? 0) * usualOf(quiet, callee, 'requests')) / (traffic || 1);
    return below && calls > 0 ? { share: Math.min(1, calls), delay: below.delay * Math.max(1, calls) } : [];
  });
  return effects.sort((a, b) => b.share * b.delay - a.share * a.delay)[0];
}

/** A fault at one component in the second half of a quiet case. `random` sets its size, and shakes every point. */
export function stage(quiet: Case, at: string, fault: Fault, random: () => number): Case {
  const times = timesOf(quiet.columns);
  const onset = times[Math.floor(times.length / 2)] ?? 0;
  const failing = fault === 'errors';
  const delay = (2 + 8 * random()) * usualOf(quiet, at, 'latency') + 0.3 * random();
  const effect = failing ? { share: 0.05 + 0.45 * random(), delay: 1 } : { share: 1, delay };
  const effects = new Map([...quiet.calls.keys()].map((name) => [name, effectOn(quiet, name, at, effect)]));

  const changed = ({ component, metric, statistic }: Column, value: number, progress: number): number => {
    const { share = 0, delay: waited = 0 } = effects.get(component) ?? {};
    const here = component === at;
    const shaken = 0.7 + 0.6 * random();
    if (metric === 'availability' && failing) return value * (1 - share * shaken);
    if (metric === 'latency' && !failing) {
      const tail = 1 - Number(statistic.slice(1)) / 100;
      const reach = statistic.startsWith('p') ? Math.min(1, share / tail) ** 2 : share;
      // A slow network is felt by callers, and only in part by the component itself.
      const felt = here && fault === 'network' ? 0.25 : fault === 'memory' ? progress : 1;
      return value + waited * reach * felt * shaken;
    }
    if (metric === 'memory' && here && fault === 'memory') return value + (98 - value) * Math.min(1, 1.5 * progress);
    if (metric === 'cpu' && here && fault === 'load') return 85 + 15 * random();
    // Misleading effects: requests pile up in waiting callers, callers retry, and load passes on to callees.
    if (metric === 'memory' && !here && !failing) return Math.min(99, value * (1 + share));
    if (metric === 'cpu' && !here && failing) return Math.min(100, value * (1 + 3 * share));
    const loaded = fault === 'load' && (here || quiet.calls.get(at)?.includes(component));
    return loaded && (metric === 'requests' || metric === 'cpu') ? value * (here ? 4 : 1.5) : value;
  };

  const left = (times.at(-1) ?? 0) - onset || 1;
  const columns = withAvailability(quiet.columns).map((column) => ({
    ...column,
    points: column.points.map(([time, value]): [number, number] => [
      time,
      time < onset ? value : changed(column, value, 0.3 + (0.7 * (time - onset)) / left),
    ]),
  }));
  const baseline = withAvailability(quiet.baseline);
  return { ...quiet, name: `${quiet.name} ${fault} ${at}`, baseline, columns, expected: at };
}

/** A recording with no measure of failures is taken to have had none. */
function withAvailability(columns: readonly Column[]): Column[] {
  const known = new Set(columns.map(keyOf));
  const added = columns
    .filter(({ metric }) => metric === 'requests')
    .map(({ component, points }): Column => {
      return { component, metric: 'availability', statistic: 'Average', points: points.map(([at]) => [at, 100]) };
    });
  return [...columns, ...added.filter((column) => !known.has(keyOf(column)))];
}
