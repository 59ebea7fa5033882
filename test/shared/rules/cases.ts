import { expect } from 'vitest';
import { serviceSchema } from '../../../shared/config/service.ts';
import { evidenceSchema } from '../../../shared/evidence/evidence.ts';
import { diagnosisSchema } from '../../../shared/incident/diagnosis.ts';
import { makeSeries } from '../../../shared/metrics/series.ts';
import { diagnose } from '../../../shared/rules/diagnose.ts';
import { ago, NOW, SINCE, summarised, times } from '../logs/summarised.ts';

export { ago, times };

function evidence(tool, probe, subject, observation) {
  const look = { id: probe, probe, tool, subject, round: 'first', at: NOW.toISOString() };
  return evidenceSchema.parse({ ...look, status: 'found', summary: `${probe} was checked`, ...observation });
}

function http(url, outcome) {
  if (typeof outcome === 'string') {
    const [kind, code] = outcome.split(':');
    return {
      ok: false,
      data: { kind: 'http', url, reachable: false, ok: false, unmet: [], error: { kind, code, message: outcome } },
    };
  }
  const { statusCode = 200, ...rest } = typeof outcome === 'number' ? { statusCode: outcome } : outcome;
  const unmet = rest.unmet ?? (statusCode === 200 ? [] : ['status']);
  const ok = unmet.length === 0;
  return { ok, data: { kind: 'http', url, reachable: true, ok, statusCode, latencyMs: 5, ...rest, unmet } };
}

/** `outcome` is a status, a network error as `kind:CODE`, or fields of the answer. */
export const endpoint = (path, outcome = 200) =>
  evidence('check_service', `endpoint:${path}`, 'checkout', http(`http://api${path}`, outcome));
export const api = (outcome = 200) =>
  evidence('check_dependency', 'dependency:auth', 'auth', http('https://auth:9000/', outcome));

export function cache(kind) {
  const data = { kind: 'tcp', address: 'cache:6379', reachable: !kind, error: kind && { kind, message: kind } };
  return evidence('check_dependency', 'dependency:cache', 'cache', { ok: !kind, data });
}

/** A dependency of which only the port is checked, and is open. */
export const openPort = (subject, port, more = {}) =>
  evidence('check_dependency', `dependency:${subject}`, subject, {
    ok: true,
    data: { kind: 'tcp', address: `127.0.0.1:${port}`, reachable: true, ...more },
  });

export function postgres(result = 'ok', details = {}, subject = 'db') {
  const healthy = { latencyMs: 1, readOnly: false, blockers: [], connections: { used: 5, limit: 97, holders: [] } };
  const data = {
    kind: 'postgres',
    address: 'db:5432',
    result,
    ...(result === 'ok' ? healthy : { error: { message: result } }),
    ...details,
  };
  return evidence('check_dependency', `dependency:${subject}`, subject, { ok: result === 'ok', data });
}

export const session = {
  pid: 7,
  user: 'app',
  application: 'psql',
  state: 'active',
  query: 'SELECT 1',
  backendStart: '',
  transactionStart: '',
  ageSeconds: 40,
};
export const blocker = {
  ...session,
  state: 'idle in transaction',
  waiters: 3,
  longestWaitSeconds: 9,
  migration: false,
  waiting: [],
};

const system = (probe, data, ok) => evidence('get_system_metrics', probe, 'checkout', { ok, data });
export const process = (state = 'running', cpuPercent = 2) =>
  system('process', { kind: 'process', scope: 'process', pid: 9, state, cpuPercent }, state === 'running');
export const busyHost = () =>
  system('host', { kind: 'host', scope: 'host', cores: 2, loadAverage: 40, memoryPercent: 99 });
export const ecs = (running, stoppedTasks = []) =>
  system('ecs', { kind: 'ecs', desired: 2, running, pending: 0, taskDefinition: 'a:2', stoppedTasks }, running === 2);
export const lambda = (fields) =>
  system('lambda', { kind: 'lambda', function: 'f', version: '2', timeoutSeconds: 3, ...fields });
export const alarm = (state) =>
  system('alarm', { kind: 'alarm', name: 'checkout-5xx', state, windowSeconds: 60 }, state === 'resolved');

export const logs = (...lines) => evidence('read_logs', 'logs:api.log', 'checkout', summarised(lines.flat()));
export const logsOf = (file, ...lines) => ({ ...logs(...lines), id: `logs:${file}`, probe: `logs:${file}` });
export const access = (...lines) => logsOf('access.log', lines.flat().sort());
/** Lines of an access log, once a second until `until` seconds ago. */
export const requests = (route, status, count = 10, until = 1) =>
  times(count, (n) => `${ago(until + count - n)} 10.0.0.7 "${route} HTTP/1.1" ${status} 512`);
/** The same error, once a second until `until` seconds ago. */
export const errors = (text, count = 10, until = 1) => times(count, (n) => `${ago(until + count - n)} ERROR ${text}`);
export const healthy = (count = 30) => times(count, () => `${ago(1)} INFO GET /orders 200`);
export const unseen = (tool, probe) =>
  evidence(tool, probe, 'checkout', { status: 'failed', summary: 'the probe crashed' });

export function deployed(secondsAgo, more = {}) {
  const changes = [{ at: ago(secondsAgo), type: 'deployment', description: 'release', version: 'v2', ...more }];
  return evidence('list_changes', 'changes', 'checkout', { data: { kind: 'changes', changes } });
}

export function queue(fields, ok = false) {
  const data = { kind: 'queue', depth: 900, inFlight: 10, oldestAgeSeconds: 700, consumer: 'on', ...fields };
  return evidence('check_dependency', 'dependency:jobs', 'jobs', { ok, data });
}

export function rds(status = 'available', events = [], fields = {}) {
  const dated = events.map(([seconds, message]) => ({ at: ago(seconds), message, categories: [] }));
  const data = { kind: 'rds', identifier: 'orders', cluster: false, status, events: dated, ...fields };
  return evidence('check_dependency', 'rds:db', 'db', { ok: status === 'available', data });
}

/** An hour at `normal`, then `latest`, a point a minute until now. */
export function series(component, name, signal, normal, latest, more = {}) {
  const values = [...times(60, () => normal), ...latest];
  const points = values.map((value, index) => [NOW.getTime() / 1000 - (values.length - index) * 60, value]);
  const statistic = ['errors', 'throttles', 'requests'].includes(signal) ? 'Sum' : 'Average';
  return makeSeries({ component, namespace: 'Test', name, statistic, signal, ...more }, points, SINCE);
}

export const metrics = (...all) =>
  system(`metrics:${all.map(({ component, name }) => component + name)}`, { kind: 'metrics', series: all });

const DEPENDENCIES = {
  db: { type: 'postgres', url: 'postgres://db/app' },
  replica: { type: 'postgres', url: 'postgres://replica/app' },
  cache: { type: 'tcp', host: 'cache', port: 6379 },
  auth: { type: 'http', url: 'https://auth:9000/' },
  jobs: { type: 'sqs', queue: 'jobs' },
};

/** A service with the dependencies that the evidence speaks of. */
export function serviceFor(all, fields = {}) {
  const dependencies = Object.entries(DEPENDENCIES).filter(([name]) => all.some(({ subject }) => subject === name));
  return { ...serviceSchema.parse({ dependencies: Object.fromEntries(dependencies), ...fields }), name: 'checkout' };
}

/** Diagnoses, and holds every diagnosis to its schema, its size and the truth of its citations. */
export function diagnosed(all, { firing = true, service = serviceFor(all), config, since = SINCE } = {}) {
  const alerts = [
    { key: 'k', source: 'cloudwatch', name: 'checkout-5xx', state: firing ? 'firing' : 'resolved', at: ago(0) },
  ];
  const diagnosis = diagnosisSchema.parse(diagnose({ service, config, evidence: all, alerts, since, now: NOW }));
  for (const { evidence: id, path, value } of diagnosis.citations) {
    expect(all.find((item) => item.id === id)).toHaveProperty(path, value);
  }
  if (diagnosis.cause !== 'inconclusive') expect(diagnosis.citations).not.toEqual([]);
  expect(Buffer.byteLength(JSON.stringify(diagnosis))).toBeLessThan(12_000);
  return diagnosis;
}

export const verdict = (...input) => {
  const { cause, subject, confidence } = diagnosed(...input);
  return `${cause} ${subject} ${confidence}`;
};
