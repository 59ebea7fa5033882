import fc from 'fast-check';
import { expect, it } from 'vitest';
import { hasDdl, locksWantedBy } from '../../../kinds/mysql/statement-text.ts';

const SEEDED = { seed: 3306, numRuns: 500 };

it.each([
  ['ALTER TABLE stock ADD note text', true],
  ["# it's a migration\n/* v2 */ create index i on stock (units)", true],
  ['/*!40000 ALTER TABLE `stock` DISABLE KEYS */', true],
  ['SET STATEMENT lock_wait_timeout=5 FOR RENAME TABLE a TO b', true],
  ['SET foreign_key_checks = 0; DROP TABLE stock', true],
  ['CREATE OR REPLACE VIEW v AS SELECT 1', true],
  ['CREATE OR REPLACE TEMPORARY TABLE t (id int)', false],
  ['DROP TEMPORARY TABLE t', false],
  ["UPDATE notes SET text = 'it\\'s; DROP TABLE stock'", false],
  ['LOCK TABLES stock WRITE', false],
])('%j is DDL: %s', (query, expected) => expect(hasDdl(query)).toBe(expected));

it.each([
  ['ALTER TABLE `a b`.`c` ADD FOREIGN KEY (x) REFERENCES sales (id) ON DELETE CASCADE', ['a b.c EXCLUSIVE']],
  ['DROP TABLE IF EXISTS stock', ['shop.stock EXCLUSIVE']],
  ['TRUNCATE TABLE stock', ['shop.stock EXCLUSIVE']],
  ['CREATE INDEX sales ON stock (units)', ['shop.stock EXCLUSIVE']],
  ['INSERT INTO sales SELECT id FROM stock', ['shop.sales SHARED_WRITE', 'shop.stock SHARED_READ']],
  ["SELECT 'from sales', sales FROM stock FOR UPDATE", ['shop.stock SHARED_WRITE']],
  ['LOCK TABLES stock WRITE', ['shop.stock SHARED_NO_READ_WRITE']],
  ['CALL restock()', []],
])('%j wants %j', (query, expected) => {
  expect(locksWantedBy(query, 'shop').map(({ schema, table, mode }) => `${schema}.${table} ${mode}`)).toEqual(expected);
});

it('reads nothing out of a string, wherever the server cuts it', () => {
  const pieces = fc.array(
    fc.constantFrom(';', ' DROP TABLE sales', ' FROM sales', "'", '"', '`', '\\', '*/', '/*', '#', '\n'),
  );
  const ignored = fc.property(pieces, fc.nat(200), (parts, kept) => {
    const rest = `${parts.join('').replace(/['\\]/g, '\\$&')}'`.slice(0, kept);
    const query = `UPDATE stock SET note = '${rest}`;
    expect([hasDdl(query), locksWantedBy(query, 'shop').map(({ table }) => table)]).toEqual([false, ['stock']]);
  });
  fc.assert(ignored, SEEDED);
});
