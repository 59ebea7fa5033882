import type { Alert } from '../alarms/alert.ts';
import type { Config } from '../config/config.ts';
import type { Service } from '../config/service.ts';
import { type Evidence, ofKind } from '../evidence/evidence.ts';
import type { Series } from '../evidence/metrics.ts';
import { asSeen } from '../evidence/own-fault.ts';
import type { Cause } from '../incident/causes.ts';
import type { Citation } from '../incident/diagnosis.ts';
import { goesOn } from '../logs/standing.ts';
import { callGraphOf } from '../metrics/call-graph.ts';
import { unitOf } from '../metrics/unit-of.ts';
import type { Unit } from '../metrics/units.ts';
import { cite } from './citations.ts';
import type { RuledOut } from './finding.ts';
import { type Hint, hintsOf } from './hints.ts';
import type { EndpointCheck } from './outcomes.ts';
import { endpointsIn } from './outcomes.ts';
import { type FailedRoute, failedRoutesIn, sceneOf } from './routes.ts';
import { exclusionsOf, isTwin } from './ruled-out.ts';
import { type Suspect, suspectsOf } from './suspects.ts';

export interface DiagnosisInput {
  readonly service: Service;
  /** For the services that it calls, and those that they call. */
  readonly config?: Config;
  /** The newest look of each probe. */
  readonly evidence: readonly Evidence[];
  /** Each alarm's newest state. */
  readonly alerts: readonly Alert[];
  /** The earliest that the trouble may have begun. */
  readonly since: Date;
  readonly now: Date;
  /** `now` has long gone, as in a backtest, so nothing can be checked again. */
  readonly past?: boolean;
}

export interface Measured {
  readonly series: Series;
  /** It was read only in part, or in a form that can hide a fault. */
  readonly partial: boolean;
  readonly unit: Unit;
  /** Cites the value of one of its points. */
  cite(index: number, note: string): Citation[];
}

/** The evidence, sorted the ways that several rules need. */
export interface Facts extends DiagnosisInput {
  /** The states and changes of the services that it calls. They are not in `evidence`, lest they pass for its own. */
  readonly called: readonly Evidence[];
  /** The checks of the service's own endpoints, and those of them that failed. */
  readonly endpoints: readonly EndpointCheck[];
  readonly failing: readonly EndpointCheck[];
  /** The routes on which its access logs show that requests still fail. */
  readonly failingRoutes: readonly FailedRoute[];
  /** It has endpoints, all of them pass, and no route fails. */
  readonly answering: boolean;
  /** The names of the alarms that are firing. */
  readonly firing: readonly string[];
  /** An alarm fires, or requests fail. */
  readonly troubled: boolean;
  /** Its dependencies, as an error or a metric could speak of them. */
  readonly suspects: readonly Suspect[];
  /** The causes that a direct check has shown not to hold. */
  readonly exclusions: readonly RuledOut[];
  readonly hints: readonly Hint[];
  readonly metrics: readonly Measured[];
}

export function factsOf(given: DiagnosisInput): Facts {
  const graph = callGraphOf(given.service, given.config);
  const isOfCallee = ({ subject, tool, data }: Evidence) =>
    subject !== given.service.name && graph.has(subject) && tool !== 'check_dependency' && data?.kind !== 'metrics';
  const evidence = given.evidence.map(asSeen);
  const input = { ...given, evidence: evidence.filter((item) => !isOfCallee(item)) };
  const endpoints = endpointsIn(input.evidence);
  const failing = endpoints.filter(({ data }) => !data.ok);
  const scene = sceneOf(input.evidence, input.since, input.now);
  const routes = failedRoutesIn(input.evidence, scene);
  const failingRoutes = routes.filter(({ standing }) => goesOn(standing));
  const requestsFail = failing.length > 0 || failingRoutes.length > 0;
  const firing = firingIn(input);
  const checked = { ...input, suspects: suspectsOf(input.service, input.evidence), exclusions: exclusionsOf(input) };
  return {
    ...checked,
    called: evidence.filter(isOfCallee),
    endpoints,
    failing,
    failingRoutes,
    answering: endpoints.length > 0 && !requestsFail,
    firing,
    troubled: firing.length > 0 || requestsFail,
    hints: hintsOf(checked, routes, scene),
    metrics: ofKind(input.evidence, 'metrics').flatMap((item) =>
      item.data.series.map((series, position) => ({
        series,
        partial: item.partial !== undefined,
        unit: unitOf(series, item.query),
        cite: (index: number, note: string) => cite(item, `data.series.${position}.points.${index}.1`, note),
      })),
    ),
  };
}

function firingIn({ alerts, evidence }: DiagnosisInput): string[] {
  // One can pass on its data in any state.
  const read = ofKind(evidence, 'alarm').map(({ ok, data }) => (ok ? { ...data, state: 'resolved' } : data));
  // An alarm that has run out of data has not cleared.
  const isSettled = (name: string) => read.some((alarm) => alarm.name === name && alarm.state !== 'insufficient-data');
  const alarms = [...read, ...alerts.filter(({ name }) => !isSettled(name))];
  return [
    ...new Set(alarms.filter(({ state, suppressed }) => state === 'firing' && !suppressed).map(({ name }) => name)),
  ];
}

/** The most telling error with this cause that has not ended, and that may be about this subject. */
export function hintOf({ hints, service }: Facts, cause: Cause, subject = service.name): Hint | undefined {
  return hints.find(
    (hint) =>
      isTwin(hint.cause, cause) &&
      (hint.subject === subject || hint.candidates.includes(subject)) &&
      (goesOn(hint.standing) || hint.standing === 'chronic'),
  );
}

/** The errors that the incident is about, the most telling first. */
export function currentErrors({ hints }: Facts): Hint[] {
  return hints.filter(({ standing, stray }) => goesOn(standing) && !stray);
}

export function isDuring({ since }: Facts, at: string): boolean {
  return Date.parse(at) >= since.getTime();
}

export function metricsOf({ metrics }: Facts, component: string): Measured[] {
  return metrics.filter(({ series }) => series.component === component && series.points.length > 0);
}
