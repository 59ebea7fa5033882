import type { RouteTraffic } from '../evidence/logs.ts';
import { familyOf, isServerFault, isTurnedAway, isWork } from './requests.ts';
import { surgeIn, type Timeline } from './surge.ts';
import { iso, Tally } from './tally.ts';

const MAX_ROUTES = 400;
const LISTED = 8;
/** Traffic is compared with that of the last hour or two. */
const KEPT_SECONDS = 3600;
/** A 4xx is the client's own doing, unless a route that used to work gives nothing else this many times. */
const REFUSALS_IN_A_ROW = 10;

interface Route {
  readonly name: string;
  readonly family: string | undefined;
  readonly isWork: boolean;
  readonly timeline: Timeline;
  readonly failures: Tally;
  /** The 4xx answers since its last success. */
  refusals: Tally | undefined;
  lastFailure: number;
  lastRefusal: number;
  varied: boolean;
  served: number;
  requests: number;
}

const failuresDuring = ({ count, before }: { count: number; before: number }) => count - before;

function countIn({ seconds, counts }: Timeline, second: number): void {
  const last = seconds.length - 1;
  // Workers log a little out of order.
  if (second <= (seconds[last] ?? -1)) counts[last] = (counts[last] ?? 0) + 1;
  else {
    seconds.push(second);
    counts.push(1);
  }
  if (last < 2 * KEPT_SECONDS) return;
  seconds.splice(0, KEPT_SECONDS);
  counts.splice(0, KEPT_SECONDS);
}

/** The requests of an access log, route by route, in bounded memory. */
export class RouteTable {
  #routes = new Map<string, Route>();
  #timeline: Timeline = { seconds: [], counts: [] };
  #servedAt: number | undefined;

  constructor(private readonly since: number) {}

  /** `line` is the whole of what was logged. */
  add(at: number | undefined, { route: name, status }: { route: string; status: number }, line: string): void {
    const route = this.#routes.get(name) ?? this.#open(name);
    if (at !== undefined && at >= this.since - KEPT_SECONDS * 1000) {
      countIn(this.#timeline, Math.floor(at / 1000));
      countIn(route.timeline, this.#timeline.seconds.at(-1) ?? 0);
    }
    if (status < 400 && route.isWork) this.#servedAt = at ?? this.#servedAt;
    if (status >= 400) route.varied ||= line.includes('?');
    this.#count(route, at, status);
    if (!route.family) return;
    const family = this.#routes.get(route.family) ?? (isServerFault(status) ? this.#open(route.family) : undefined);
    if (family) this.#count(family, at, status);
  }

  #count(route: Route, at: number | undefined, status: number): void {
    if (at === undefined || at >= this.since) route.requests++;
    if (isServerFault(status)) {
      route.failures.add(at, this.since, route.served);
      route.lastFailure = status;
    } else if (status < 400) {
      route.served++;
      route.refusals = undefined;
    } else if (status < 500 && isTurnedAway(route.name, status, route.served)) {
      route.refusals ??= new Tally();
      route.refusals.add(at, this.since, route.served);
      route.lastRefusal = status;
    }
  }

  /** How many of a route's requests have succeeded since it last failed. */
  servedSinceFailing(name: string): number | undefined {
    const route = this.#routes.get(name);
    return route?.failures.count ? route.served - route.failures.healthyAtLast : undefined;
  }

  traffic(redact: (text: string) => string): { routes?: RouteTraffic[]; servedAt?: string } {
    const failed = ({ failures }: RouteTraffic) => (failures ? failuresDuring(failures) : 0);
    const all = [...this.#routes.values()];
    // A family speaks only where its failures are spread too thinly for any one path to show them.
    const spokenFor = new Set(all.flatMap(({ family, failures }) => (failures.count >= 3 ? (family ?? []) : [])));
    const routes = all
      .filter(({ name, failures }) => !name.endsWith('/*') || (failures.count >= 3 && !spokenFor.has(name)))
      .filter(({ requests }) => requests > 0)
      .map((route) => this.#trafficOf(route))
      .sort((a, b) => Number(!!b.surge) - Number(!!a.surge) || b.requests - a.requests);
    // One place is kept for a surge, so that many failing routes do not hide it.
    const failing = routes.filter(failed).sort((a, b) => failed(b) - failed(a));
    const listed = [...new Set([...failing.slice(0, LISTED - 1), ...routes])].slice(0, LISTED);
    if (listed.length === 0) return {};
    return { routes: listed.map((each) => ({ ...each, route: redact(each.route) })), servedAt: iso(this.#servedAt) };
  }

  #trafficOf(route: Route): RouteTraffic {
    const { name, requests, served, timeline, failures, refusals, lastFailure, lastRefusal, varied } = route;
    const refused = refusals && refusals.count >= Math.max(REFUSALS_IN_A_ROW, failuresDuring(failures));
    const [tally, status] = refused ? [refusals, lastRefusal] : [failures, lastFailure];
    return {
      route: name,
      requests,
      failures: failuresDuring(tally) > 0 ? { status, ...tally.recurrence(served) } : undefined,
      varied: varied || undefined,
      surge: surgeIn(timeline, this.#timeline),
    };
  }

  #open(name: string): Route {
    if (this.#routes.size >= MAX_ROUTES) this.#forgetHalf();
    const route: Route = {
      // A slice would keep alive the whole chunk of the file that it was cut from.
      name: structuredClone(name),
      family: familyOf(name),
      isWork: isWork(name),
      varied: /[#*]/.test(name),
      timeline: { seconds: [], counts: [] },
      failures: new Tally(),
      refusals: undefined,
      lastFailure: 0,
      lastRefusal: 0,
      served: 0,
      requests: 0,
    };
    this.#routes.set(route.name, route);
    return route;
  }

  /** A scanner asks for thousands of paths, once each. */
  #forgetHalf(): void {
    const routes = [...this.#routes.values()].sort(
      (a, b) => failuresDuring(a.failures) - failuresDuring(b.failures) || a.served - b.served,
    );
    for (const { name } of routes.slice(0, MAX_ROUTES / 2)) this.#routes.delete(name);
  }
}
