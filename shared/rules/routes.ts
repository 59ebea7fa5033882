import { type Evidence, type EvidenceOf, ofKind } from '../evidence/evidence.ts';
import type { Recurrence, RouteTraffic } from '../evidence/logs.ts';
import { mask } from '../logs/shape.ts';
import { goesOn, recencyOf, type Scene, type Standing, standingOf } from '../logs/standing.ts';
import { endpointsIn, pathOf } from './outcomes.ts';

/** Fewer errors than this can be an accident. */
export const ENOUGH_ERRORS = 3;
/** Busy routes always lose a few requests. */
const LEAST_SHARE = 0.02;
/** From this share, failures are an outage even if they have gone on for hours. */
const OUTAGE_SHARE = 0.2;

/** A route on which requests failed during the incident. */
export interface FailedRoute extends RouteTraffic {
  readonly failures: NonNullable<RouteTraffic['failures']>;
  readonly standing: Standing;
  /** Of its requests since the failures began. */
  readonly share: number;
  readonly log: EvidenceOf<'logs'>;
  /** Where it is in that log's evidence. */
  readonly path: string;
}

export function sceneOf(evidence: readonly Evidence[], since: Date, now: Date): Scene {
  const endpoints = endpointsIn(evidence);
  const answers = endpoints.some(({ data }) => data.reachable);
  const checks = endpoints.every(({ data }) => data.ok) ? 'pass' : 'answer';
  return { since, now, checks: answers ? checks : undefined, checksLogged: endpoints.length };
}

/** Those with the most failures first. */
export function failedRoutesIn(evidence: readonly Evidence[], scene: Scene): FailedRoute[] {
  const passing = endpointsIn(evidence).flatMap((check) => (check.data.ok ? `GET ${mask(pathOf(check))}` : []));
  const routes = ofKind(evidence, 'logs').flatMap((log) =>
    (log.data.routes ?? []).flatMap(({ failures, ...route }, index) => {
      if (!failures || failures.count - failures.before < ENOUGH_ERRORS) return [];
      const { count, healthy } = failures.run ?? { count: failures.count, healthy: 0 };
      const share = count / (count + healthy + failures.healthyAfter);
      const checks = passing.includes(route.route) ? 'retried' : scene.checks;
      // No check of another route is among this one's requests.
      const seen = standingOf(failures, { ...scene, checks, checksLogged: 0 });
      const standing = seen === 'chronic' && share >= OUTAGE_SHARE ? recencyOf(failures, scene) : seen;
      if (share < LEAST_SHARE && standing !== 'ended') return [];
      return { ...route, failures, standing, share, log, path: `data.routes.${index}` };
    }),
  );
  return routes.sort((a, b) => b.failures.count - a.failures.count);
}

/** How far apart an error and the answer that it caused may be logged. */
const TOGETHER_MS = 5000;

/**
 * An error that came with a route's failures stands or falls with them: healthy lines of other routes do not end it,
 * and a log that holds only errors would never show that it had ended.
 */
export function standingBeside(error: Recurrence, routes: readonly FailedRoute[], scene: Scene): Standing | undefined {
  const at = (time: string | undefined) => (time ? Date.parse(time) : Number.NaN);
  const last = at(error.lastAt);
  // Noise that was there long before is not what makes a route fail now.
  const isOlder = ({ failures }: FailedRoute) => error.before > 0 && error.before > 10 * failures.before;
  const failing = routes.filter((route) => goesOn(route.standing) && !isOlder(route));
  if (error.before === error.count) return undefined;
  if (failing.some(({ failures }) => !(last < at(failures.lastAt) - TOGETHER_MS))) return recencyOf(error, scene);
  const during = routes.filter(
    ({ failures }) => last >= at(failures.firstAt) - TOGETHER_MS && last <= at(failures.lastAt) + TOGETHER_MS,
  );
  return during.length > 0 && during.every(({ standing }) => standing === 'ended') ? 'ended' : undefined;
}

/** Requests failed in the last two minutes, on a route that has not worked since. No alarm's clearing outweighs that. */
export function requestsStillFail(evidence: readonly Evidence[], since: Date, now: Date): boolean {
  return failedRoutesIn(evidence, sceneOf(evidence, since, now)).some(({ standing }) => standing === 'live');
}
