import { type Evidence, type EvidenceOf, ofKind } from '../evidence/evidence.ts';
import type { LogPattern, Recurrence, RouteTraffic } from '../evidence/logs.ts';
import { isWork } from '../logs/requests.ts';
import { signatureNamed } from '../logs/signatures.ts';
import { recencyOf, type Scene, type Standing, standingOf } from '../logs/standing.ts';
import { endpointsIn, pathOf } from './outcomes.ts';
import { TOGETHER_MS, timeOf } from './times.ts';

/** Fewer errors than this can be an accident. */
export const ENOUGH_ERRORS = 3;
/** Busy routes always lose a few requests. */
const LEAST_SHARE = 0.02;
/** From this share, failures are an outage even if they have gone on for hours. */
const OUTAGE_SHARE = 0.2;
const MENDED_AFTER_MS = 30_000;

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
  const passing = endpointsIn(evidence).flatMap((check) => (check.data.ok ? `GET ${pathOf(check)}` : []));
  const routes = ofKind(evidence, 'logs').flatMap((log) =>
    (log.data.routes ?? []).flatMap(({ failures, ...route }, index) => {
      if (!failures || failures.count - failures.before < ENOUGH_ERRORS) return [];
      const { count, healthy } = failures.run ?? { count: failures.count, healthy: 0 };
      const share = count / (count + healthy + failures.healthyAfter);
      const path = `data.routes.${index}`;
      const retried = passing.includes(route.route) && !route.varied;
      const standing = standingOfRoute({ ...route, failures, share }, retried, scene);
      if (share < LEAST_SHARE && standing !== 'ended') return [];
      return { ...route, failures, standing, share, log, path };
    }),
  );
  return routes
    .map((route) => (isMended(route, routes, evidence, scene) ? { ...route, standing: 'ended' as const } : route))
    .sort((a, b) => b.failures.count - a.failures.count);
}

function standingOfRoute(
  { route, failures, share }: Pick<FailedRoute, 'route' | 'failures' | 'share'>,
  retried: boolean,
  scene: Scene,
): Standing {
  // The checks themselves are most of a health check's traffic, so the newest one decides.
  if (retried && !isWork(route)) return 'ended';
  // No check of another route is among this one's requests.
  const seen = standingOf(failures, { ...scene, checks: retried ? 'retried' : scene.checks, checksLogged: 0 });
  return seen === 'chronic' && share >= OUTAGE_SHARE ? recencyOf(failures, scene) : seen;
}

/** A route that has had little traffic since is taken as mended where its fault is seen to be over elsewhere. */
function isMended(route: FailedRoute, routes: readonly FailedRoute[], evidence: readonly Evidence[], scene: Scene) {
  const { status, firstAt, lastAt } = route.failures;
  if (scene.checks !== 'pass' || (scene.now?.getTime() ?? 0) - timeOf(lastAt) < MENDED_AFTER_MS) return false;
  const wasDuring = (other: Recurrence) =>
    timeOf(firstAt) >= timeOf(other.firstAt) - TOGETHER_MS && timeOf(lastAt) <= timeOf(other.lastAt) + TOGETHER_MS;
  const withOthers = routes.some(
    (other) => other.standing === 'ended' && other.failures.status === status && wasDuring(other.failures),
  );
  // A restart: the proxy could not reach the service then, and it answers now.
  const restarted = ofKind(evidence, 'logs').some(({ data }) =>
    data.patterns.some((pattern) => isConnectFailure(pattern) && wasDuring(pattern)),
  );
  return withOthers || (status === 502 && restarted);
}

/** A proxy could not connect to the service. One that was hung up on did reach it. */
export function isConnectFailure({ signature: id, example }: Pick<LogPattern, 'signature' | 'example'>): boolean {
  const { proxy, cause } = signatureNamed(id) ?? {};
  return Boolean(proxy) && cause === 'service-down' && !/prematurely|reset by peer|broken pipe|\bEOF\b/i.test(example);
}

/** Requests failed in the last two minutes, on a route that has not worked since. No alarm's clearing outweighs that. */
export function requestsStillFail(evidence: readonly Evidence[], since: Date, now: Date): boolean {
  return failedRoutesIn(evidence, sceneOf(evidence, since, now)).some(({ standing }) => standing === 'live');
}
