import fc from 'fast-check';
import { expect, it } from 'vitest';
import { resolveTarget } from '../../../kinds/mysql/target.ts';
import { readMysqlUrl } from '../../../kinds/mysql/url.ts';
import { configSchema } from '../../../shared/config/config.ts';
import { createRedactor } from '../../../shared/redaction/redactor.ts';

const SEEDED = { seed: 3306, numRuns: 300 };
const configWith = (url, more = {}) => ({
  services: { checkout: { dependencies: { catalog: { type: 'mysql', url } }, ...more } },
});

it.each([
  'mysql://app:p%40ss@db/shop',
  'mariadb://app:p%40ss@db:3306/shop?charset=utf8mb4',
  'mysql2://app:p%40ss@db/shop?pool=5',
  'mysql+pymysql://app:p%40ss@db/shop',
  'jdbc:mysql://db/shop?user=app&password=p%40ss',
])('reads %s', async (url) => {
  const target = { host: 'db', port: 3306, database: 'shop', user: 'app', password: 'p@ss' };
  expect(await resolveTarget({ url })).toMatchObject(target);
});

it.each([
  ['db', '', 'PREFERRED'],
  ['db', 'ssl-mode=REQUIRED', 'REQUIRED'],
  ['db', 'sslMode=verify-full', 'VERIFY_IDENTITY'],
  ['db', 'ssl_ca=/ca.pem', 'VERIFY_CA'],
  ['db', 'ssl_ca=/ca.pem&ssl_verify_identity=true', 'VERIFY_IDENTITY'],
  ['db', 'ssl=true', 'VERIFY_IDENTITY'],
  ['db', 'ssl=Amazon RDS', 'VERIFY_IDENTITY'],
  ['db', 'ssl={"rejectUnauthorized":true}', 'VERIFY_IDENTITY'],
  ['db', 'ssl={"rejectUnauthorized":false}', 'REQUIRED'],
  ['db', 'tls=skip-verify', 'REQUIRED'],
  ['db', 'sslaccept=strict', 'VERIFY_IDENTITY'],
  ['db', 'useSSL=false', 'DISABLED'],
  ['db', 'useSSL=false&verifyServerCertificate=false', 'DISABLED'],
  ['db', 'useSSL=true&verifyServerCertificate=false', 'REQUIRED'],
  ['shop.abc.eu-west-1.rds.amazonaws.com', '', 'VERIFY_IDENTITY'],
])('at %s, takes "%s" for %s', async (host, options, mode) => {
  expect((await resolveTarget({ url: `mysql://app@${host}/shop?${options}` })).tls.mode).toBe(mode);
});

it('takes a certificate with no key for the authority', async () => {
  const tlsOf = async (options) => (await resolveTarget({ url: `mysql://db?${options}` })).tls;
  expect(await tlsOf('sslcert=/a')).toEqual({ mode: 'VERIFY_CA', ca: '/a' });
  expect(await tlsOf('ssl-cert=/a&ssl-key=/b')).toEqual({ mode: 'PREFERRED', cert: '/a', key: '/b' });
});

it('refuses a TLS mode that it does not know, sooner than go without', async () => {
  await expect(resolveTarget({ url: 'mysql://db?ssl-mode=verfy' })).rejects.toThrow('must be one of DISABLED');
});

it.each(['postgres://app:hunter2@db/shop', 'mysql://app:hunter2/x@db/shop', 'app:hunter2@tcp(db)/shop'])(
  'refuses %s without quoting it',
  (url) => {
    const { error } = configSchema.safeParse(configWith(url));
    expect(error.message).toContain('must be like mysql://');
    expect(error.message).not.toContain('hunter2');
  },
);

it('gives back any login that was percent-encoded', () => {
  const word = fc.string({ unit: 'grapheme', minLength: 1 });
  const roundTrip = fc.property(word, word, (user, password) => {
    const url = `mysql://${encodeURIComponent(user)}:${encodeURIComponent(password)}@db/shop`;
    expect(readMysqlUrl(url)).toMatchObject({ user, password, host: 'db' });
  });
  fc.assert(roundTrip, SEEDED);
});

it.each([
  'mysql://app:c0rrect%2Fhorse@db/shop',
  'mariadb+pymysql://app:c0rrect%2Fhorse@db/shop',
  'jdbc:mysql://db/shop?user=app&password=c0rrect%2Fhorse',
])('redacts the password of %s, in the URL and on its own', (url) => {
  expect(createRedactor().text(`cannot open ${url}`)).not.toContain('horse');
  expect(createRedactor(configSchema.parse(configWith(url))).text('tried c0rrect/horse')).toBe('tried [redacted]');
});

it.each(['mysql', 'shop'])('does not blank the word %s where it is also the password', (word) => {
  const redactor = createRedactor(configSchema.parse(configWith(`mysql://app:${word}@db/shop`)));
  expect(redactor.text(`${word} is slow`)).toBe(`${word} is slow`);
});

it("refuses another engine's action", () => {
  const actions = { unblock: { type: 'postgres-terminate-blockers', dependency: 'catalog' } };
  expect(configSchema.safeParse(configWith('mysql://db', { actions })).error.message).toContain('is of type mysql');
});
