import type { Alert } from '../alarms/alert.ts';
import type { Config } from '../config/config.ts';
import type { Service } from '../config/service.ts';
import { type Evidence, ofKind } from '../evidence/evidence.ts';
import type { Series } from '../evidence/metrics.ts';
import type { Cause } from '../incident/causes.ts';
import type { Citation } from '../incident/diagnosis.ts';
import { typeThatSays } from '../logs/signatures.ts';
import { cite } from './citations.ts';
import { type Hint, hintsOf } from './hints.ts';
import type { EndpointCheck } from './outcomes.ts';
import { endpointsIn } from './outcomes.ts';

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
}

export interface Measured {
  readonly series: Series;
  /** Cites the value of one of its points. */
  cite(index: number, note: string): Citation[];
}

/** The evidence, sorted the ways that several rules need. */
export interface Facts extends DiagnosisInput {
  /** The checks of the service's own endpoints, and those of them that failed. */
  readonly endpoints: readonly EndpointCheck[];
  readonly failing: readonly EndpointCheck[];
  /** It has endpoints, and all of them pass. */
  readonly answering: boolean;
  /** The names of the alarms that are firing. */
  readonly firing: readonly string[];
  readonly hints: readonly Hint[];
  readonly metrics: readonly Measured[];
}

export function factsOf(input: DiagnosisInput): Facts {
  const endpoints = endpointsIn(input.evidence);
  const failing = endpoints.filter(({ data }) => !data.ok);
  return {
    ...input,
    endpoints,
    failing,
    answering: endpoints.length > 0 && failing.length === 0,
    firing: firingIn(input),
    hints: hintsOf(input),
    metrics: ofKind(input.evidence, 'metrics').flatMap((item) =>
      item.data.series.map((series, position) => ({
        series,
        cite: (index: number, note: string) => cite(item, `data.series.${position}.points.${index}.1`, note),
      })),
    ),
  };
}

function firingIn({ alerts, evidence }: DiagnosisInput): string[] {
  const read = ofKind(evidence, 'alarm').map(({ data }) => data);
  // An alarm that has run out of data has not cleared.
  const isSettled = (name: string) => read.some((alarm) => alarm.name === name && alarm.state !== 'insufficient-data');
  const alarms = [...read, ...alerts.filter(({ name }) => !isSettled(name))];
  return [
    ...new Set(alarms.filter(({ state, suppressed }) => state === 'firing' && !suppressed).map(({ name }) => name)),
  ];
}

/** The weightiest hint of a cause that has not gone away, about this subject or about none in particular. */
export function hintOf({ hints, service }: Facts, cause: Cause, subject = service.name): Hint | undefined {
  // One kind's own words for a store's trouble are never about a store of another kind.
  const isForeign = ({ signature, text }: Hint) =>
    signature?.ofDependency &&
    cause.startsWith('database-') &&
    typeThatSays(text) !== service.dependencies[subject]?.type;
  return hints.find(
    (hint) =>
      hint.cause === cause &&
      (hint.subject === subject || (hint.subject === service.name && !isForeign(hint))) &&
      (hint.standing === 'live' || hint.standing === 'chronic'),
  );
}

/** It was still being said in the last two minutes. */
export function isFresh({ pattern }: Hint, now: Date): boolean {
  return !pattern?.lastAt || now.getTime() - Date.parse(pattern.lastAt) <= 120_000;
}

export function isDuring({ since }: Facts, at: string): boolean {
  return Date.parse(at) >= since.getTime();
}

export function metricsOf({ metrics }: Facts, component: string): Measured[] {
  return metrics.filter(({ series }) => series.component === component && series.points.length > 0);
}
