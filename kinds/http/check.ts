import { excerpt } from '../../functions/probes/excerpt.ts';
import { describeNetworkError } from '../../functions/probes/network-error.ts';
import type { Probe, ProbesOf } from '../../functions/probes/probe.ts';
import type { Endpoint } from '../../shared/config/endpoint.ts';
import type { Service } from '../../shared/config/service.ts';
import type { DataOf, Observation } from '../../shared/evidence/evidence.ts';
import { dependenciesOfType } from '../../shared/resources/dependencies.ts';
import { clip, printable } from '../../shared/text.ts';
import { type Exchange, exchange, MAX_BODY_BYTES } from './exchange.ts';

const USUAL_TIMEOUT_MS = 6000;
const LONGEST_TIMEOUT_MS = 20_000;

type Expectation = NonNullable<Endpoint['expect']>;
type Miss = { readonly unmet: DataOf<'http'>['unmet'][number]; readonly words: string };

/** The service's own endpoints, each keyed by its path, and by a number too where a path repeats. */
export function endpointProbes(service: Service): Probe[] {
  const seen = new Map<string, number>();
  return service.endpoints.map((endpoint) => {
    // At synth the URL may hold a token that does not parse. The query is left out, as it may hold a secret.
    const path = URL.canParse(endpoint.url) ? clip(new URL(endpoint.url).pathname, 80) : '/';
    const nth = (seen.get(path) ?? 0) + 1;
    seen.set(path, nth);
    return httpProbe(service, endpoint, { key: `endpoint:${path}${nth > 1 ? `#${nth}` : ''}`, subject: service.name });
  });
}

export const checks: ProbesOf = ({ service }) =>
  dependenciesOfType(service, 'http').map(([name, dependency]) =>
    httpProbe(service, dependency, { key: `dependency:${name}`, subject: name }),
  );

function httpProbe(service: Service, endpoint: Endpoint, name: Pick<Probe, 'key' | 'subject'>): Probe {
  const expect = endpoint.expect ?? {};
  return {
    ...name,
    needs: endpoint.inVpc ? { vpc: true } : { internet: true },
    async look({ signal }) {
      const url = new URL(endpoint.url);
      const timeoutMs = Math.min(LONGEST_TIMEOUT_MS, Math.max(USUAL_TIMEOUT_MS, (expect.maxLatencyMs ?? 0) + 1000));
      const origins = configuredOrigins(service);
      const result = await exchange(url, { origins, expectedStatus: expect.status, timeoutMs, signal });
      return observe(url.origin + url.pathname + url.search, result, expect);
    },
  };
}

function configuredOrigins({ endpoints, dependencies }: Service): Set<string> {
  const others = Object.values(dependencies).filter((dependency) => dependency.type === 'http');
  return new Set([...endpoints, ...others].map(({ url }) => new URL(url).origin));
}

function observe(url: string, { answer, error }: Exchange, expect: Expectation): Observation {
  const query = `GET ${url}`;
  const trouble = error ? [describeNetworkError(error)] : [];
  if (!answer) {
    const data: DataOf<'http'> = { kind: 'http', url, reachable: false, ok: false, error, unmet: [] };
    return { status: 'found', summary: `${url} ${trouble.join()}`, ok: false, query, data };
  }

  const { statusCode, latencyMs, body, whole } = answer;
  const misses = missesOf(answer, expect, error?.kind === 'timeout');
  const ok = !error && misses.length === 0;
  // What was not read can neither hold the wanted text nor be free of the unwanted.
  const undecided = !whole && (expect.bodyExcludes !== undefined || !body.includes(expect.bodyIncludes ?? ''));
  const remarks = [...misses.map(({ words }) => words).filter(Boolean), ...trouble];
  const cut = error ? 'the body was cut short' : `only the first ${MAX_BODY_BYTES / 1024} KiB of the body were read`;
  return {
    status: 'found',
    summary: `${url} answered ${statusCode} in ${latencyMs} ms${remarks.length ? `, but ${remarks.join(' and ')}` : ''}`,
    ok: ok && undecided ? undefined : ok,
    partial: whole ? undefined : `${cut}${undecided ? ', so its content could not be checked' : ''}`,
    query,
    data: {
      kind: 'http',
      url,
      reachable: true,
      ok,
      statusCode,
      latencyMs,
      error,
      unmet: misses.map(({ unmet }) => unmet),
      body: ok || !body ? undefined : printable(excerpt(body, 500)),
    },
  };
}

function missesOf(answer: NonNullable<Exchange['answer']>, expect: Expectation, stalled: boolean): Miss[] {
  const { statusCode, latencyMs, body, whole } = answer;
  const { status, maxLatencyMs = Number.POSITIVE_INFINITY, bodyIncludes, bodyExcludes } = expect;
  const misses: Miss[] = [];
  const rightStatus = status === undefined ? statusCode >= 200 && statusCode < 300 : statusCode === status;
  if (!rightStatus) misses.push({ unmet: 'status', words: status === undefined ? '' : `${status} was expected` });

  if (stalled) misses.push({ unmet: 'latency', words: '' });
  else if (latencyMs > maxLatencyMs) misses.push({ unmet: 'latency', words: `the limit is ${maxLatencyMs} ms` });

  // An error page is not bad output.
  if (!rightStatus) return misses;
  if (bodyExcludes !== undefined && body.includes(bodyExcludes)) {
    misses.push({ unmet: 'body', words: `its body has "${clip(bodyExcludes, 80)}"` });
  } else if (bodyIncludes !== undefined && whole && !body.includes(bodyIncludes)) {
    misses.push({ unmet: 'body', words: `its body lacks "${clip(bodyIncludes, 80)}"` });
  }
  return misses;
}
