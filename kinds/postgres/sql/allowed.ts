const listed = (names: string): ReadonlySet<string> => new Set(names.trim().split(/\s+/));

/** Not `pg_stats`, which holds samples of every table's values, nor `pg_settings`, which can hold passwords. */
export const STATISTICS_VIEWS = listed(`
  pg_stat_activity pg_locks pg_stat_database pg_stat_database_conflicts pg_stat_user_tables pg_stat_user_indexes
  pg_stat_all_tables pg_stat_all_indexes pg_statio_user_tables pg_statio_user_indexes pg_stat_replication
  pg_replication_slots pg_prepared_xacts pg_stat_archiver pg_stat_bgwriter pg_stat_checkpointer pg_stat_wal pg_stat_io
  pg_stat_ssl pg_stat_progress_vacuum pg_stat_progress_create_index
`);

/** None of these changes anything, waits, reads a file or runs a query that it is given as text. */
export const FUNCTIONS = listed(`
  count sum min max avg stddev bool_and bool_or every array_agg string_agg percentile_cont percentile_disc
  row_number rank dense_rank lag lead first_value last_value
  abs ceil ceiling floor round trunc mod div
  length char_length octet_length lower upper left right substr substring btrim ltrim rtrim position strpos
  split_part starts_with concat concat_ws replace regexp_replace like_escape similar_to_escape
  now clock_timestamp statement_timestamp age extract date_part date_trunc timezone to_char to_timestamp make_interval
  array_length array_to_string cardinality unnest generate_series jsonb_typeof jsonb_array_length
  version current_database current_setting pg_backend_pid pg_blocking_pids pg_postmaster_start_time
  pg_is_in_recovery pg_current_wal_lsn pg_last_wal_receive_lsn pg_last_wal_replay_lsn pg_last_xact_replay_timestamp
  pg_wal_lsn_diff pg_size_pretty pg_database_size pg_relation_size pg_table_size pg_indexes_size pg_total_relation_size
`);

/** What `current_setting` may read. Other settings can hold commands and keys. */
export const SETTINGS = listed(`
  max_connections superuser_reserved_connections shared_buffers work_mem maintenance_work_mem max_wal_size autovacuum
  default_transaction_read_only idle_in_transaction_session_timeout deadlock_timeout server_version
`);

/** As the parser names them. Any other type could be a domain, whose checks run its owner's functions. */
export const TYPES = listed(`
  bool int2 int4 int8 float4 float8 numeric text varchar bpchar name date time timetz timestamp timestamptz interval
  json jsonb uuid inet oid regclass pg_lsn
`);

/** The parser's nodes that a plain query is made of. Syntax that is not here, now or in a later version, is refused. */
export const NODES = listed(`
  SelectStmt ResTarget CommonTableExpr RangeVar RangeSubselect RangeFunction JoinExpr SortBy WindowDef GroupingSet
  ColumnRef A_Star A_Const A_Expr A_ArrayExpr A_Indirection A_Indices FuncCall NamedArgExpr TypeCast CollateClause
  BoolExpr NullTest BooleanTest CaseExpr CaseWhen CoalesceExpr MinMaxExpr RowExpr SubLink SQLValueFunction GroupingFunc
  List String Integer
`);
