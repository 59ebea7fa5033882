import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkQuery } from '../../../kinds/postgres/sql/check-query.ts';

const check = (sql) => checkQuery(sql, ['orders', 'billing.invoices', '"Users"']);

describe('a query that only reads', () => {
  it.each([
    'SELECT "update", 1 AS delete FROM orders',
    "SELECT 'a; DROP TABLE orders' AS text, $$pg_sleep(9);$$ -- ; pg_sleep(9)",
    'SELECT state, count(*) FILTER (WHERE wait_event IS NULL) FROM pg_catalog.pg_stat_activity GROUP BY 1 ORDER BY 2',
    'SELECT pid, extract(epoch FROM now() - xact_start)::int, (pg_blocking_pids(pid))[1] FROM pg_stat_activity',
    "SELECT l.relation::regclass FROM pg_locks l JOIN pg_stat_activity a USING (pid) WHERE a.query ILIKE '%x%'",
    'WITH a AS (SELECT 1 AS n), b AS (SELECT * FROM a) SELECT * FROM b UNION ALL SELECT n FROM a',
    'WITH RECURSIVE t(n) AS (SELECT 1 UNION SELECT n + 1 FROM t WHERE n < 5) SELECT sum(n) OVER () FROM t',
    'SELECT b.pid, b.* FROM pg_stat_activity a, unnest(pg_blocking_pids(a.pid)) AS b(pid)',
    "SELECT current_setting('max_connections'), current_user, CASE WHEN true THEN interval '1 s' END",
    'SELECT * FROM billing.invoices, public.orders, "Users"',
  ])('is allowed: %s', async (sql) => expect(await check(sql)).toHaveProperty('sql'));

  it('has its tables qualified and its semicolon taken off, whatever the characters before them', async () => {
    expect(await check("; SELECT 'é😀' FROM ONLY orders, Invoices i, pg_locks; -- done")).toEqual({
      sql: expect.stringMatching(
        /^ ?SELECT 'é😀' FROM ONLY "public"\.orders, "billing"\.Invoices i, "pg_catalog"\.pg_locks$/,
      ),
    });
  });

  it('reads the real table where a WITH query of the same name cannot be seen', async () => {
    expect(await check('WITH orders AS (SELECT * FROM orders) SELECT * FROM orders')).toEqual({
      sql: 'WITH orders AS (SELECT * FROM "public".orders) SELECT * FROM orders',
    });
  });
});

describe('anything else is refused', () => {
  it.each([
    ['', /not valid SQL/],
    ['-- nothing', /exactly one/],
    ['SELEC 1', /syntax error/],
    ['SELECT 1\0; DROP TABLE orders', /not valid SQL/],
    [`SELECT ${'1+'.repeat(2000)}1`, /at most 4000/],
    ['SELECT 1; SELECT 2', /exactly one/],
    ['DELETE FROM orders', /exactly one/],
    ['EXPLAIN ANALYZE SELECT 1', /exactly one/],
    ['WITH a AS (SELECT 1) UPDATE orders SET id = 1', /exactly one/],
    ['WITH gone AS (DELETE FROM orders RETURNING *) SELECT * FROM gone', /may only select/],
    ['SELECT * INTO copy FROM orders', /creates a table/],
    ['SELECT 1 INTO copy UNION SELECT 2', /creates a table/],
    ['SELECT * FROM (SELECT * FROM orders FOR KEY SHARE) o', /take locks/],
    ['SELECT pg_terminate_backend(pid) FROM pg_stat_activity', /function pg_terminate_backend/],
    ['SELECT pg_catalog.PG_SLEEP(1)', /function pg_sleep/],
    ['SELECT U&"pg\\005fsleep"(1)', /function pg_sleep/],
    ["SELECT set_config('statement_timeout', '0', true)", /function set_config/],
    ["SELECT * FROM pg_ls_dir('.')", /function pg_ls_dir/],
    ["SELECT query_to_xml('SELECT 1', true, true, '')", /function query_to_xml/],
    ["SELECT public.lower('a')", /function public.lower/],
    ["SELECT current_setting('archive_command')", /may read only/],
    ['SELECT current_setting(item) FROM orders', /may read only/],
    ['SELECT 1 OPERATOR(public.+) 1', /operator public.\+/],
    ['SELECT 1 OPERATOR(public.=) ANY (SELECT 1)', /operator public.=/],
    ['SELECT 1 ORDER BY 1 USING OPERATOR(public.<)', /operator public.</],
    ['SELECT 1::public.checked', /type public.checked/],
    ["SELECT checked '1'", /type checked/],
    ['SELECT (1).pg_sleep', /not \(value\).field/],
    ['SELECT n.pg_sleep FROM generate_series(1, 1) n', /Name the columns/],
    ['SELECT unnest.pg_sleep FROM unnest(ARRAY[1])', /Name the columns/],
    ['SELECT (SELECT n.pg_sleep FROM abs(1) n) FROM abs(1) n(pg_sleep)', /Name the columns/],
    ['SELECT "coalesce".pg_sleep FROM coalesce(1)', /one plain call/],
    ['SELECT * FROM orders TABLESAMPLE system (1)', /RangeTableSample/],
    ["SELECT xmlparse(document '<a/>')", /XmlExpr/],
    ['SELECT $1', /ParamRef/],
    ['SELECT * FROM pg_authid', /pg_authid may not be read/],
    ['SELECT * FROM pg_stats', /pg_stats may not be read/],
    ['TABLE customers', /customers may not be read/],
    ['SELECT * FROM users', /users may not be read/],
    ['SELECT * FROM private.orders', /private.orders may not be read/],
    ['SELECT * FROM public.pg_locks', /public.pg_locks may not be read/],
    ['WITH secrets AS (SELECT * FROM secrets) SELECT * FROM secrets', /secrets may not be read/],
    ['WITH a AS (SELECT * FROM secrets), secrets AS (SELECT 1) SELECT * FROM a', /secrets may not be read/],
    ['WITH secrets AS (SELECT 1) SELECT * FROM public.secrets', /public.secrets may not be read/],
    ['SELECT * FROM (WITH secrets AS (SELECT 1) SELECT 1) a, secrets', /secrets may not be read/],
    ['(WITH secrets AS (SELECT 1) SELECT 1) UNION SELECT * FROM secrets', /secrets may not be read/],
    ['WITH pg_authid AS (SELECT 1) SELECT * FROM pg_authid', /may not begin with pg_/],
  ])('%.80s', async (sql, reason) => expect(await check(sql)).toEqual({ refused: expect.stringMatching(reason) }));
});

describe('properties', () => {
  const settings = { seed: 8, numRuns: 200 };
  const places = fc.array(
    fc.constantFrom(
      (x) => `coalesce(${x}, 1)`,
      (x) => `(${x})::text`,
      (x) => `(ARRAY[1])[${x}]`,
      (x) => `CASE WHEN true THEN ${x} END`,
      (x) => `(SELECT 1 WHERE 1 BETWEEN 0 AND (${x}))`,
      (x) => `(SELECT count(*) FILTER (WHERE ${x}))`,
      (x) => `(SELECT rank() OVER (ORDER BY ${x}))`,
      (x) => `(SELECT 1 WINDOW w AS (ROWS (${x}) PRECEDING))`,
      (x) => `(SELECT DISTINCT ON (${x}) 1)`,
      (x) => `(SELECT 1 GROUP BY ROLLUP (${x}))`,
      (x) => `(SELECT 1 UNION SELECT 2 LIMIT ${x})`,
      (x) => `(SELECT 1 EXCEPT (WITH w AS (SELECT ${x}) TABLE w))`,
      (x) => `(SELECT 1 FROM orders a JOIN orders b ON ${x})`,
      (x) => `(SELECT 1 FROM LATERAL unnest(${x}) u)`,
      (x) => `(VALUES (${x}))`,
    ),
    { maxLength: 6 },
  );
  const nested = (wrappers, core) => `SELECT ${wrappers.reduce((inner, wrap) => wrap(inner), core)}`;

  it('finds a forbidden call or table wherever it is nested, in a query that is otherwise allowed', () => {
    const forbidden = fc.constantFrom('pg_sleep(1)', '(TABLE secrets)', '1::checked', '(1).pg_sleep');
    const property = fc.asyncProperty(places, forbidden, async (wrappers, core) => {
      expect(await check(nested(wrappers, 'abs(1)'))).toHaveProperty('sql');
      expect((await check(nested(wrappers, core))).refused).toMatch(/pg_sleep|secrets|checked|field/);
    });
    return fc.assert(property, settings);
  });

  it('takes any text in a string or a quoted name as text, and changes none of it', () => {
    const text = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom("'; DROP TABLE x; --", '\\', '*/ "'));
    const property = fc.asyncProperty(text, async (given) => {
      const columns = `'${given.replaceAll("'", "''")}' AS "c${given.replaceAll('"', '""')}"`;
      expect(await check(`SELECT ${columns} FROM orders;`)).toEqual({ sql: `SELECT ${columns} FROM "public".orders` });
    });
    return fc.assert(property, settings);
  });

  it('never throws, and what it allows it allows again unchanged', () => {
    const word = fc.constantFrom(...`SELECT FROM WITH a AS ( ) 1 * , ; orders . -- \n /* */ ' " é TABLE`.split(' '));
    const soup = fc.array(word, { maxLength: 7 }).map((words) => `SELECT ${words.join(' ')}`);
    let allowed = 0;
    const property = fc.asyncProperty(fc.oneof(soup, fc.string({ unit: 'binary' })), async (sql) => {
      const first = await check(sql);
      if ('refused' in first) return;
      allowed++;
      expect(await check(first.sql)).toEqual(first);
    });
    return fc.assert(property, { ...settings, numRuns: 1000 }).then(() => expect(allowed).toBeGreaterThan(50));
  });

  it('survives the deepest query that its length allows', async () => {
    expect(await check(`SELECT ${'1+'.repeat(1900)}pg_sleep(1)`)).toHaveProperty('refused');
    expect(await check('SELECT 1')).toEqual({ sql: 'SELECT 1' });
  });
});
