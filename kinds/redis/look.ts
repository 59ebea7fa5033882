import { addressOf, describeNetworkError, networkErrorOf } from '../../functions/probes/network-error.ts';
import type { DependencyOf } from '../../shared/config/sources.ts';
import { codeOf } from '../../shared/errors.ts';
import type { Observation } from '../../shared/evidence/evidence.ts';
import type { RedisData } from './evidence.ts';
import { type Examination, examine } from './examine.ts';
import { resolveLogin } from './login.ts';
import { inSession } from './session.ts';
import { troublesOf } from './troubles.ts';

export async function lookAt(dependency: DependencyOf<'redis'>, signal: AbortSignal): Promise<Observation> {
  const login = await resolveLogin(dependency);
  const place = { kind: 'redis', address: addressOf(login.host, login.port), tls: login.tls } as const;
  const query = `redis-cli -h ${login.host} -p ${login.port}${login.tls ? ' --tls' : ''} INFO`;
  try {
    const { withheld, ...seen } = await inSession(login, signal, (ask) => examine(ask, login));
    return { ...observe({ ...place, ...seen }, withheld), query };
  } catch (thrown) {
    if (!codeOf(thrown)) throw thrown;
    const error = networkErrorOf(thrown);
    const summary = `${place.address} ${describeNetworkError(error)}`;
    return { status: 'found', summary, ok: false, query, data: { ...place, result: 'unreachable', error } };
  }
}

function observe(data: RedisData, { PING, INFO }: Examination['withheld'] = {}): Observation {
  const { address, result, reply, latencyMs, inside } = data;
  const server = `${inside?.version ?? 'The cache'} at ${address}`;
  // It may be the probe's password alone that is wrong, and no fix of the service would make this check pass.
  if (result === 'login-refused') {
    return { status: 'failed', summary: `${server} refused the probe's own login: ${reply}`, data };
  }

  const unseen = [
    PING && `PING was refused (${PING}), which hides a failed save and a replica that will not serve`,
    INFO && `INFO was refused (${INFO}), which hides its memory, clients, role and pauses`,
    inside && !(inside.memory && inside.clients) && 'its INFO leaves out its memory or its clients',
    inside?.clustered && 'it is one node of a cluster, and the others were not seen',
  ];
  const partial = unseen.filter(Boolean).join('; ') || undefined;
  const troubles = troublesOf(data).map(({ words }) => words);
  if (troubles.length > 0) {
    return { status: 'found', summary: `${server} ${troubles.join(', and ')}`, ok: false, partial, data };
  }
  const ungranted = PING || INFO;
  return {
    status: 'found',
    summary: `${server} answered in ${latencyMs} ms${inside?.role === 'replica' ? ', as a replica' : ''}`,
    ok: ungranted ? undefined : true,
    partial,
    warning: ungranted && `The check of ${address} cannot pass until its user is granted +info +ping`,
    data,
  };
}
