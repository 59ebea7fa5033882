/** In UTC and to the microsecond, so that two roles with different time zones print one moment alike. */
export const exactTime = (column: string) => `to_char(${column} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"')`;

const secondsSince = (moment: string) =>
  `round(greatest(0, extract(epoch FROM now() - ${moment}))::numeric, 1)::float8`;

export const STATE = `
  SELECT pg_is_in_recovery() AS "inRecovery", setting = 'on' AS "readOnlyByDefault", source,
         pg_has_role('pg_read_all_stats', 'USAGE') AS "seesAll"
  FROM pg_settings WHERE name = 'default_transaction_read_only'`;

// A quiet primary sends nothing, so the age of the last replayed commit is lag only if there is more to replay, or
// if the standby is cut off.
export const STANDBY_LAG = `
  SELECT CASE
    WHEN pg_last_wal_receive_lsn() <= pg_last_wal_replay_lsn() AND EXISTS (SELECT FROM pg_stat_wal_receiver) THEN 0
    ELSE ${secondsSince('coalesce(pg_last_xact_replay_timestamp(), pg_postmaster_start_time())')}
  END AS seconds`;

export const PRIMARY_LAG = `
  SELECT round(extract(epoch FROM max(replay_lag))::numeric, 1)::float8 AS seconds FROM pg_stat_replication`;

export const CONNECTION_LIMIT = `
  SELECT sum(CASE name WHEN 'max_connections' THEN setting::int ELSE -setting::int END)::int AS "limit"
  FROM pg_settings
  WHERE name IN ('max_connections', 'superuser_reserved_connections', 'reserved_connections',
                 'rds.rds_superuser_reserved_connections', 'rds.rds_reserved_connections')`;

// Without pg_monitor, another user's backend_type is hidden; having a database and a user marks a client well enough.
export const CONNECTION_HOLDERS = `
  SELECT usename AS "user", application_name AS application, coalesce(state, 'unknown') AS state,
         count(*)::int AS count, (sum(count(*)) OVER ())::int AS total
  FROM pg_stat_activity
  WHERE datid IS NOT NULL AND usename IS NOT NULL AND coalesce(backend_type, 'client backend') = 'client backend'
  GROUP BY 1, 2, 3 ORDER BY 4 DESC, 1, 2, 3 LIMIT 8`;

const SESSION = `
  a.pid, coalesce(a.usename, '') AS "user", coalesce(a.application_name, '') AS application,
  coalesce(a.state, 'unknown') AS state, coalesce(a.query, '') AS query,
  coalesce(${exactTime('a.backend_start')}, '') AS "backendStart", ${exactTime('a.xact_start')} AS "transactionStart",
  ${secondsSince('coalesce(a.xact_start, a.state_change, now())')} AS "ageSeconds"`;

/** $1: whether to look beyond the connection's own database. */
const IN_SCOPE = '($1 OR a.datname = current_database())';

export const LONG_TRANSACTIONS = `
  SELECT ${SESSION} FROM pg_stat_activity a
  WHERE ${IN_SCOPE} AND a.backend_type = 'client backend' AND a.pid <> pg_backend_pid()
    AND a.xact_start < now() - CASE a.state WHEN 'active' THEN interval '5 s' ELSE interval '2 s' END
  ORDER BY a.xact_start LIMIT 5`;

/** Each call of pg_blocking_pids briefly holds up the server's lock manager, so their number is bounded. */
export const MAX_WAITERS = 300;

// pg_locks has waitstart only from PostgreSQL 14, hence the detour through JSON.
export const WAITERS = `
  SELECT pid, query, "waitSeconds", pg_blocking_pids(pid) AS "blockedBy" FROM (
    SELECT a.pid, coalesce(a.query, '') AS query,
           ${secondsSince("coalesce((to_jsonb(l) ->> 'waitstart')::timestamptz, a.query_start, now())")} AS "waitSeconds"
    FROM pg_locks l JOIN pg_stat_activity a USING (pid)
    WHERE NOT l.granted AND ${IN_SCOPE}
    ORDER BY 3 DESC LIMIT ${MAX_WAITERS}
  ) waiting`;

// A session shows only its last statement, and LOCK TABLE takes the same lock as ALTER TABLE. What gives earlier DDL
// away is the catalogue: under a strong lock, a relation that nobody else can see yet, or a row that this transaction
// is replacing.
const CHANGED_SCHEMA = `
  EXISTS (
    SELECT FROM pg_locks l LEFT JOIN pg_class c ON c.oid = l.relation
    WHERE l.pid = a.pid AND l.granted AND l.locktype = 'relation' AND a.backend_xid IS NOT NULL
      AND l.mode NOT IN ('AccessShareLock', 'RowShareLock', 'RowExclusiveLock', 'SIReadLock')
      AND (c.oid IS NULL OR a.datname <> current_database() OR age(c.xmax) <= age(a.backend_xid)
           OR EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND age(xmax) <= age(a.backend_xid))
           OR l.mode = 'ShareRowExclusiveLock' AND a.query !~* '\\mlock\\M'))`;

/** $1: the pids. */
export const LOCK_HOLDERS = `
  SELECT ${SESSION}, ${CHANGED_SCHEMA} AS "changedSchema" FROM pg_stat_activity a WHERE a.pid = ANY ($1)`;
