import { clip, oneLine } from '../../shared/text.ts';
import type { Inside } from './evidence.ts';

/** The fields of one answer to INFO. */
export type Info = ReadonlyMap<string, string>;

export function parseInfo(text: string): Info {
  const fields = text.split(/\r?\n/).map((line) => /^(\w+):(.*)$/.exec(line));
  return new Map(fields.flatMap((field) => (field ? [[field[1] ?? '', field[2] ?? ''] as const] : [])));
}

const toCount = (text = '') => (/^\d{1,20}$/.test(text) ? Number(text) : undefined);
const countIn = (info: Info, name: string) => toCount(info.get(name));
/** One figure of a field such as `keys=9,expires=2`. */
const partOf = (field = '', name: string) => toCount(new RegExp(`(?:^|,)${name}=(\\d+)`).exec(field)?.[1]) ?? 0;
const wordIn = (info: Info, name: string) => clip(oneLine(info.get(name) ?? ''), 40) || undefined;

/** Totals since the server started. Only their rise says anything of the present. */
function totalsOf(info: Info): NonNullable<Inside['recent']> {
  const errors = (code: string) => partOf(info.get(`errorstat_${code}`), 'count');
  return {
    writes: countIn(info, 'rdb_changes_since_last_save') ?? 0,
    evictions: countIn(info, 'evicted_keys') ?? 0,
    connectionsRejected: countIn(info, 'rejected_connections') ?? 0,
    refusedForMemory: errors('OOM'),
    refusedAsReplica: errors('READONLY'),
    refusedForReplicas: errors('NOREPLICAS'),
  };
}

/** Something has been refused or evicted at some time, or waits now, and only a second sample can say if it goes on. */
export function needsSecondSample(info: Info): boolean {
  const { writes, ...signs } = totalsOf(info);
  const { connected = 0, limit = Infinity, held = 0 } = clientsOf(info) ?? {};
  // With the last free connection, the probe would itself be the reason for what it counted.
  return connected < limit && (held > 0 || Object.values(signs).some((total) => total > 0));
}

export function insideOf(info: Info, earlier?: Info): Inside {
  // Valkey also gives a redis_version, of the release that it is compatible with.
  const [valkey, redis] = [wordIn(info, 'valkey_version'), wordIn(info, 'redis_version')];
  const [role, link, paused] = ['role', 'master_link_status', 'paused_actions'].map((name) => info.get(name));
  return {
    version: valkey ? `Valkey ${valkey}` : redis && `Redis ${redis}`,
    role: role === 'master' ? 'primary' : role === 'slave' ? 'replica' : undefined,
    clustered: info.get('cluster_enabled') === '1',
    memory: memoryOf(info),
    clients: clientsOf(info),
    paused: paused === undefined ? undefined : paused !== 'none',
    linkUp: link === undefined ? undefined : link === 'up',
    goodReplicas: countIn(info, 'min_slaves_good_slaves'),
    recent: earlier && riseOf(earlier, info),
  };
}

function memoryOf(info: Info): Inside['memory'] {
  const [used, limitBytes] = [countIn(info, 'used_memory'), countIn(info, 'maxmemory')];
  const policy = wordIn(info, 'maxmemory_policy');
  if (used === undefined || limitBytes === undefined || !policy) return undefined;
  const databases = [...info].filter(([name]) => /^db\d+$/.test(name));
  const total = (part: string) => databases.reduce((sum, [, field]) => sum + partOf(field, part), 0);
  return {
    // The server leaves the buffers of its replicas and its log out of what it holds against the limit.
    usedBytes: Math.max(0, used - (countIn(info, 'mem_not_counted_for_evict') ?? 0)),
    limitBytes,
    policy,
    evictable: policy === 'noeviction' ? 0 : total(policy.startsWith('volatile-') ? 'expires' : 'keys'),
  };
}

function clientsOf(info: Info): Inside['clients'] {
  const connected = countIn(info, 'connected_clients');
  if (connected === undefined) return undefined;
  const held = (countIn(info, 'blocked_clients') ?? 0) - (countIn(info, 'clients_in_timeout_table') ?? 0);
  return { connected, limit: countIn(info, 'maxclients') || undefined, held: Math.max(0, held) };
}

function riseOf(earlier: Info, later: Info): Inside['recent'] {
  const [before, after] = [totalsOf(earlier), totalsOf(later)];
  // CONFIG RESETSTAT can make a total fall.
  const rise = (name: keyof typeof before) => Math.max(0, after[name] - before[name]);
  return {
    // A save takes the count of changes back, so any difference is a write.
    writes: Math.abs(after.writes - before.writes),
    evictions: rise('evictions'),
    connectionsRejected: rise('connectionsRejected'),
    refusedForMemory: rise('refusedForMemory'),
    refusedAsReplica: rise('refusedAsReplica'),
    refusedForReplicas: rise('refusedForReplicas'),
  };
}
