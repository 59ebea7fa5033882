import type { Evidence, EvidenceOf } from '../evidence/evidence.ts';
import { ofKind } from '../evidence/evidence.ts';
import { clip } from '../text.ts';
import { cite } from './citations.ts';
import { figure } from './wording.ts';

/** A check of one of the service's own endpoints. */
export type EndpointCheck = EvidenceOf<'http'>;

export function endpointsIn(evidence: readonly Evidence[]): EndpointCheck[] {
  return ofKind(evidence, 'http').filter(({ tool }) => tool === 'check_service');
}

/** It was slow to answer, or never did. A proxy says the same with a 504. */
export function hangs({ data }: EndpointCheck): boolean {
  return data.unmet.includes('latency') || data.error?.kind === 'timeout' || data.statusCode === 504;
}

export function pathOf({ data }: EndpointCheck): string {
  return clip(URL.canParse(data.url) ? new URL(data.url).pathname : data.url, 80);
}

/** "/orders answers 503". */
export function outcomeOf(check: EndpointCheck): string {
  const { reachable, statusCode, latencyMs = 0, unmet, error } = check.data;
  const path = pathOf(check);
  if (!reachable) return `${path} ${error?.kind === 'refused' ? 'refuses connections' : 'does not answer'}`;
  if (unmet.includes('body')) return `${path} answers ${statusCode} with the wrong body`;
  if (unmet.includes('latency') && !unmet.includes('status')) return `${path} takes ${figure(latencyMs)} ms`;
  return `${path} answers ${statusCode}`;
}

export function citeOutcome(check: EndpointCheck) {
  const { reachable, unmet } = check.data;
  const note = outcomeOf(check);
  if (!reachable) return cite(check, 'data.error.kind', note);
  if (unmet.includes('body'))
    return [...cite(check, 'data.unmet.0', note), ...cite(check, 'data.body', 'what it sent')];
  return cite(check, unmet[0] === 'latency' ? 'data.latencyMs' : 'data.statusCode', note);
}
