import type { Series } from '../evidence/metrics.ts';
import type { CallGraph } from './call-graph.ts';
import { reachOf, SIGNIFICANT } from './change.ts';
import { type Episode, type Harm, isLasting, isSharp, requestsOf, SHARP, type Shift, shiftOf } from './shift.ts';
import type { Strain } from './strain.ts';

/** The services on a call graph, and what was measured of each. */
export interface Application {
  readonly graph: CallGraph;
  readonly series: ReadonlyMap<string, readonly Series[]>;
  readonly strains: ReadonlyMap<string, Strain | undefined>;
}

export interface Symptom {
  readonly component: string;
  readonly episode: Episode;
  readonly shift: Shift;
}

interface Blame extends Omit<Symptom, 'episode'> {
  /** How much of the trouble begins here, and not in something that it calls. */
  readonly blame: number;
}

interface Component extends Readonly<Record<Harm, Shift | undefined>> {
  readonly name: string;
  readonly requests: number;
}

/** An application during one episode. */
interface Scene extends Application {
  readonly components: ReadonlyMap<string, Component>;
}

/** A service that takes fewer calls than this for each request of its caller cannot be behind much. */
export const RARELY = 0.01;
/** The most that retries and queues are taken to multiply a callee's trouble by. */
const MAX_GAIN = 4;
/** What a component keeps of trouble that only passes through it, so that the path is ranked after its end. */
const PASSED_ON = 0.1;
/** Blame is followed no further once it is this small, which also bounds the walk on a dense graph. */
const NEGLIGIBLE = 0.002;

/** Shares one service's symptoms among it and the services behind it, most to blame first. */
export function blameFor(app: Application, symptoms: readonly Symptom[]): Blame[] {
  const blames = new Map<string, Blame>();
  for (const { component, episode, shift } of symptoms) {
    // Where the service is both slow and failing, the clearer symptom counts for more.
    for (const each of trace({ ...app, components: measure(app, component, episode) }, [component], shift, 1)) {
      const blame = each.blame * shift.score;
      const known = blames.get(each.component);
      const larger = known && known.blame > blame ? known : each;
      blames.set(each.component, { ...larger, blame: blame + (known?.blame ?? 0) });
    }
  }
  const changed = [...blames.values()].filter(({ shift }) => shift.score >= SIGNIFICANT / 2);
  return changed.some(({ shift }) => shift.score >= SIGNIFICANT) ? changed.sort((a, b) => b.blame - a.blame) : [];
}

/** Hands the blame that has reached the end of `path` on to its callees, and leaves it with the rest. */
function trace(scene: Scene, path: string[], shift: Shift, blame: number): Blame[] {
  const component = path.at(-1) ?? '';
  // A service that is short of processor or memory has a reason of its own, which only a sharp change outweighs.
  const strained = scene.strains.get(component) !== undefined;
  const claims = calleesOf(scene, component)
    .filter(({ name }) => !path.includes(name))
    .flatMap((callee) => claimOf(callee, shift, callsOf(scene, component, callee)) ?? [])
    .filter((claim) => !strained || isSharp(claim.shift));
  const claimed = claims.reduce((sum, { share }) => sum + share, 0);
  const rest = Math.max(0, 1 - claimed);
  // A slow network costs a caller more than its callee's own figures show, so a sharper callee takes what is left.
  const sharper = claims.filter((claim) => claim.sharper).sort((a, b) => b.shift.held - a.shift.held);
  const heir = rest > 0.5 && !strained ? sharper[0] : undefined;
  const below = claims.flatMap((claim) => {
    const part = blame * (claim.share / Math.max(claimed, 1) + (claim === heir ? rest : 0));
    return part > NEGLIGIBLE ? trace(scene, [...path, claim.name], claim.shift, part) : [];
  });
  const kept = Math.max(heir ? 0 : rest, PASSED_ON * (1 - 1 / (path.length + 1)));
  return [{ component, shift, blame: blame * kept }, ...below];
}

function measure({ series }: Application, start: string, episode: Episode) {
  const components = new Map<string, Component>();
  for (const [name, own] of series) {
    const requests = requestsOf(own, episode) ?? requestsOf(series.get(start) ?? [], episode);
    const [latency, failures] = [
      shiftOf(own, 'latency', episode, requests),
      shiftOf(own, 'failures', episode, requests),
    ];
    if (latency || failures) components.set(name, { name, requests: requests ?? 1, latency, failures });
  }
  return components;
}

/** Calls for each request of the caller. A small caller of a busy service makes no more of them than its largest caller. */
function callsOf({ graph, components }: Scene, caller: string, callee: Component) {
  const own = components.get(caller)?.requests || 1;
  const others = [...components.values()].filter(({ name }) => graph.get(name)?.includes(callee.name));
  const largest = Math.max(own, ...others.map(({ requests }) => requests));
  return Math.min(callee.requests / own, Math.max(1, callee.requests / largest));
}

/** The share of a caller's trouble that one callee can explain. Shares over 1 are scaled down together. */
function claimOf(callee: Component, caller: Shift, calls: number) {
  const same = callee[caller.harm];
  const other = callee[caller.harm === 'latency' ? 'failures' : 'latency'];
  const claims = [];
  if (same) {
    // Noise explains nothing. And a change blurs on its way up, so one sharper than the caller's may have grown.
    const trust = Math.min(1, same.score / SIGNIFICANT) ** 2;
    const gain = Math.min(MAX_GAIN, Math.max(1, same.score / caller.score));
    const felt = Math.max(calls, Math.min(1, calls / reachOf(caller.series)));
    const sharper = calls >= RARELY && isLasting(same) && same.held >= Math.max(SHARP, caller.held);
    claims.push({
      name: callee.name,
      shift: same,
      sharper,
      share: (trust * gain * felt * same.excess) / caller.excess,
    });
  }
  if (other && other.score >= SHARP) {
    // Failures become latency by retries, and latency becomes failures by timeouts, if enough calls meet them.
    const enough =
      other.harm === 'failures'
        ? other.excess * calls >= 1 / 20
        : other.during >= 3 * other.before && calls >= caller.excess;
    if (enough) claims.push({ name: callee.name, shift: other, sharper: false, share: 2 / 3 });
  }
  return claims.sort((a, b) => b.share - a.share)[0];
}

const scoreOf = (component?: Component) => Math.max(component?.latency?.score ?? 0, component?.failures?.score ?? 0);

/** A callee with no metrics is looked through, to what it calls. So is one that shows nothing, for a sharp change. */
function calleesOf({ graph, components }: Scene, caller: string): Component[] {
  const reach = (through: (name: string) => boolean) => {
    const reached = new Set(graph.get(caller));
    for (const name of reached) if (through(name)) for (const next of graph.get(name) ?? []) reached.add(next);
    return [...reached].flatMap((name) => components.get(name) ?? []);
  };
  const hidden = reach((name) => scoreOf(components.get(name)) < SIGNIFICANT / 2).filter(
    (each) => scoreOf(each) >= SHARP,
  );
  return [...new Set([...reach((name) => !components.has(name)), ...hidden])];
}
