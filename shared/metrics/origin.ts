import type { Series } from '../evidence/metrics.ts';
import { type Application, blameFor, RARELY, type Symptom } from './blame.ts';
import type { CallGraph } from './call-graph.ts';
import { harmOf, SIGNIFICANT } from './change.ts';
import { episodesOf, HARMS, isLasting, isSharp, requestsOf, SHARP, type Shift, shiftOf } from './shift.ts';
import { type Strain, strainOf } from './strain.ts';

/** A service in which the trouble may begin. It has a shift, a strain or both. */
export interface Origin {
  readonly component: string;
  readonly shift?: Shift;
  readonly strain?: Strain;
}

export interface Origins {
  /** Likeliest first. */
  readonly ranked: readonly Origin[];
  /** The first is more than chance would throw up among so many series. */
  readonly isLead: boolean;
  /** The first is another service, to which the root's own trouble was followed. */
  readonly isLinked: boolean;
}

/**
 * Where the trouble of `root` begins. The loudest service is often a victim, and some series is always having a bad
 * minute, so the leads are taken in this order:
 *
 * 1. the root's own trouble, followed down its calls to a service that changed with it;
 * 2. a service that ran short of processor or memory;
 * 3. the sharpest change anywhere, followed down in the same way: the root's own figures can be too noisy to show it;
 * 4. the root's own trouble, wherever it ends;
 * 5. a service that ran short, and yet answers as fast as ever.
 */
export function rankOrigins(root: string, graph: CallGraph, all: readonly Series[], since: Date): Origins {
  const names = [...graph.keys()];
  const series = new Map(names.map((name) => [name, all.filter(({ component }) => component === name)]));
  const strains = new Map([...series].map(([name, own]) => [name, strainOf(own, since)]));
  const app = { graph, series, strains };
  const symptoms = names.flatMap((name) => symptomsOf(app, name, since)).sort((a, b) => b.shift.held - a.shift.held);
  const of = (name?: string) => symptoms.filter(({ component }) => component === name);

  const linked = blameFor(app, of(root));
  const [first] = linked;
  const harmed = series.get(root)?.some((each, _index, own) => harmOf(each, own, since));
  const felt = harmed || of(root).some(({ shift }) => shift.score >= SIGNIFICANT);
  const explained =
    first &&
    first.component !== root &&
    (harmed ? first.shift.held >= SIGNIFICANT : isLasting(first.shift) && (felt || first.shift.held >= SHARP));

  const heldBy = (name: string) => of(name)[0]?.shift.held ?? 0;
  const copes = (name: string) => of(name).length === 0 && series.get(name)?.some(({ signal }) => signal === 'latency');
  const strained = names.filter((name) => strains.get(name)).sort((a, b) => heldBy(b) - heldBy(a));
  const behind = (component: string) => [
    ...blameFor(
      app,
      of(component).filter(({ shift }) => isLasting(shift)),
    ),
    { component },
  ];
  const sharp = symptoms.filter(({ shift }) => isSharp(shift));
  const plausible = sharp.find((symptom) => couldHarm(app, root, symptom));

  const leads = [
    ...(explained ? linked : []),
    ...strained.filter((name) => !copes(name)).flatMap(behind),
    ...blameFor(app, of(plausible?.component)),
    ...(harmed ? linked : []),
    ...strained.map((component) => ({ component })),
  ];
  const found = [...leads, ...linked, ...blameFor(app, sharp.slice(0, 1))];
  const ranked = found
    .filter((origin) => origin === found.find(({ component }) => component === origin.component))
    .map((origin) => ({ ...origin, strain: strains.get(origin.component) }));
  return { ranked, isLead: leads.length > 0, isLinked: explained === true };
}

/** The clearest episode of each harm. */
function symptomsOf(app: Application, component: string, since: Date): Symptom[] {
  const series = app.series.get(component) ?? [];
  return HARMS.flatMap((harm) =>
    episodesOf(series, harm, since)
      .flatMap((episode) => {
        const shift = shiftOf(series, harm, episode, requestsOf(series, episode));
        return shift && shift.score >= 1 ? { component, episode, shift } : [];
      })
      .sort((a, b) => b.shift.score - a.shift.score)
      .slice(0, 1),
  );
}

/** A service is cleared if it is hardly called, or if the root would plainly have shown its trouble and did not. */
function couldHarm({ series }: Application, root: string, { component, episode, shift }: Symptom): boolean {
  const own = series.get(root) ?? [];
  const requests = requestsOf(own, episode);
  const calls = requests ? (requestsOf(series.get(component) ?? [], episode) ?? requests) / requests : 1;
  const felt = shiftOf(own, shift.harm, episode, requests);
  const unfelt = felt && felt.score < 1 && shift.excess * Math.min(1, calls) >= SHARP * felt.noise;
  return calls >= RARELY && !unfelt;
}
