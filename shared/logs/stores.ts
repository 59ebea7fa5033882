import { KIND_WORDINGS } from '../../kinds/parts/wordings.ts';
import { holds, type StoreWords } from './signatures/signature.ts';

/** A database, cache or broker, as logs and configurations speak of it. */
export interface Store {
  readonly type: string;
  readonly database: boolean;
  readonly ports: readonly number[];
  /** Words that give it away in a dependency's name or host. */
  readonly names: readonly string[];
}

const store = (type: string, database: boolean, ports: number[], names: string, codes: RegExp, named: RegExp) => ({
  type,
  database,
  ports,
  names: names.split(' '),
  codes,
  named,
});

const WITHOUT_A_KIND: readonly (Store & StoreWords)[] = [
  store(
    'mongodb',
    true,
    [27017, 27018],
    'mongo mongodb docdb documentdb',
    /pymongo|mongo[a-z]{0,30}(?:error|exception)|com\.mongodb|mongo::|serverselectiontimeout|e11000 |replicasetnoprimary/,
    /mongo/,
  ),
  store(
    'sqlite',
    true,
    [],
    'sqlite',
    /sqlite3?(?:[._:]|exception)|database (?:table )?is locked|or disk is full/,
    /sqlite/,
  ),
  store(
    'sqlserver',
    true,
    [1433],
    'mssql sqlserver',
    /sqlclient|sqlserverexception|pymssql|tinytds|\[sql server\]|login failed for user '|as the deadlock victim/,
    /sql ?server|mssql/,
  ),
  store('oracle', true, [1521], 'oracle ora', /\b(?:ora|tns)-\d{5}|cx_oracle|oracledb|oracle\.jdbc/, /oracle database/),
  store('cassandra', true, [9042], 'cassandra scylla keyspaces', /datastax|gocql|nohostavailable/, /cassandra|scylla/),
  store('clickhouse', true, [8123], 'clickhouse', /db::(?:net)?exception/, /clickhouse/),
  store('dynamodb', true, [], 'dynamo dynamodb ddb', /provisionedthroughputexceeded|dynamodbexception/, /dynamodb/),
  store(
    'elasticsearch',
    false,
    [9200, 9300],
    'elasticsearch elastic opensearch es search',
    /elastic_transport|cluster_block_exception|es_rejected_execution|circuit_breaking_exception|nonodeavailable/,
    /elasticsearch|opensearch/,
  ),
  store('memcached', false, [11211], 'memcached memcache cache', /dalli::|pylibmc|pymemcache/, /memcache/),
  store('kafka', false, [9092, 9093, 9094], 'kafka msk broker', /kafkajs|rdkafka|sarama|nobrokersavailable/, /kafka/),
  store(
    'rabbitmq',
    false,
    [5672, 5671],
    'rabbitmq rabbit amqp mq broker',
    /\bpika\.|bunny::|amqp[a-z.]/,
    /rabbitmq|amqp/,
  ),
  store('nats', false, [4222], 'nats', /\bnats: |natserror/, /\bnats\b/),
  store('etcd', false, [2379], 'etcd', /etcdserver: /, /\betcd\b/),
  store('zookeeper', false, [2181], 'zookeeper zk', /keeperexception|kazoo\./, /zookeeper/),
];

const OF_KINDS = KIND_WORDINGS.flatMap(({ type, store, phrases = {}, signatures = [] }) =>
  type && store ? { type, ...store, wordings: [...signatures, { phrases: Object.values(phrases).flat() }] } : [],
);

const ALL: readonly (Store & StoreWords)[] = [...OF_KINDS, ...WITHOUT_A_KIND];

export const STORES: readonly Store[] = ALL;

/** Any of these shows that a line is about a database. */
export const DATABASE_WORDS = [
  'database',
  'jdbc',
  'sequelize',
  'sqlstate',
  ' db ',
  ...ALL.flatMap(({ database, codes, named }) => (database ? [codes, named] : [])),
];

/**
 * The store that an error comes from. The surest sign leads: a driver's class or an error code, then a wording that
 * only one store has, then a store's plain name, which may only be part of a route or a job's name.
 */
export function storeThatSays(text: string): Store | undefined {
  const lower = ` ${text.toLowerCase()}`;
  return (
    ALL.find(({ codes }) => codes.test(lower)) ??
    OF_KINDS.find(({ wordings }) => wordings.some((wording) => holds(lower, wording))) ??
    ALL.find(({ named }) => named.test(lower)) ??
    ALL.find(({ presumed }) => presumed?.test(lower))
  );
}
