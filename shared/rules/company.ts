import type { LogPattern } from '../evidence/logs.ts';
import { signatureNamed } from '../logs/signatures.ts';
import { goesOn, recencyOf, type Scene, type Standing, standingOf } from '../logs/standing.ts';
import { TELLS, tellingOf } from '../logs/telling.ts';
import { ENOUGH_ERRORS, type FailedRoute } from './routes.ts';
import { ROUNDING_MS, TOGETHER_MS, timeOf } from './times.ts';

/**
 * An error's standing, in the company that it keeps. One that came with a route's failures stands or falls with them:
 * healthy lines of other routes do not end it, and a log that holds only errors would never show that it had ended.
 * `log` is every pattern of its own log.
 */
export function standingAmong(
  error: LogPattern,
  log: readonly LogPattern[],
  routes: readonly FailedRoute[],
  scene: Scene,
): Standing {
  const alone = standingOf(error, scene);
  if (alone === 'earlier') return alone;
  if (scene.checks && log.some((other) => tookOver(other, error))) return 'ended';
  // Noise that was there long before is not what makes a route fail now.
  const failing = routes.filter(({ standing, failures }) => goesOn(standing) && error.before <= 10 * failures.before);
  const together = error.lastAt ? datedWith(error, routes, failing) : undatedWith(error, log, routes, failing);
  if (together === 'failing') return recencyOf(error, scene);
  return together === 'mended' ? 'ended' : alone;
}

/** One fault came and went, and then another began that says at least as much, or is a bug. */
function tookOver(later: LogPattern, error: LogPattern): boolean {
  // A reason may well be given only once. That a connection was cut is no reason for another fault.
  const recurred = error.count >= ENOUGH_ERRORS || signatureNamed(error.signature)?.bare;
  const follows = later.places && error.places && later.places[0] > error.places[1];
  if (!follows || later.count < ENOUGH_ERRORS || !recurred || later.level === 'warn') return false;
  const telling = tellingOf(later);
  const isOther = later.signature !== error.signature && telling >= TELLS.place;
  return isOther && (telling >= tellingOf(error) || signatureNamed(later.signature)?.inCode === true);
}

function datedWith({ lastAt }: LogPattern, routes: readonly FailedRoute[], failing: readonly FailedRoute[]) {
  const last = timeOf(lastAt);
  const isOfEarlierRun = ({ failures: { run, firstAt } }: FailedRoute) =>
    run?.startedAt !== firstAt && last < timeOf(run?.startedAt) - ROUNDING_MS;
  const during = routes.filter(
    ({ failures }) => last >= timeOf(failures.firstAt) - TOGETHER_MS && last <= timeOf(failures.lastAt) + TOGETHER_MS,
  );
  const current = failing.filter((route) => !isOfEarlierRun(route));
  if (current.some(({ failures }) => last >= timeOf(failures.lastAt) - TOGETHER_MS / 2)) return 'failing';
  const over = (route: FailedRoute) => route.standing === 'ended' || isOfEarlierRun(route);
  return during.length > 0 && during.every(over) ? 'mended' : undefined;
}

/** With no time to go by, it came with a failed request where their last lines stand side by side. */
function undatedWith(
  error: LogPattern,
  log: readonly LogPattern[],
  routes: readonly FailedRoute[],
  failing: readonly FailedRoute[],
) {
  const isBeside = ({ status, places }: LogPattern) =>
    status !== undefined && places && error.places && Math.abs(places[1] - error.places[1]) <= 3;
  if (failing.length > 0) return log.some(isBeside) ? 'failing' : undefined;
  return routes.length > 0 && routes.every(({ standing }) => standing === 'ended') ? 'mended' : undefined;
}
