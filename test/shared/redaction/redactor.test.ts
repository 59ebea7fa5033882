import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { configSchema } from '../../../shared/config/config.ts';
import { createRedactor } from '../../../shared/redaction/redactor.ts';

const plain = createRedactor();
const SEEDED = { seed: 8, numRuns: 500 };

const withPassword = (password, more = {}) =>
  createRedactor(
    configSchema.parse({
      services: {
        checkout: { dependencies: { db: { type: 'postgres', url: `postgres://app:${password}@db.internal/orders` } } },
      },
      ...more,
    }),
  );

/** `§` stands for the secret. */
const FORMS = [
  'connect to postgres://app:§@db.internal:5432/orders failed',
  'redis://:§@cache:6379',
  'app:§@tcp(db:3306)/orders',
  'host=db password=§ sslmode=require',
  "host=db password='§' sslmode=require",
  'PGPASSWORD=§ psql',
  'Server=db;Pwd=§;Database=orders',
  'GET /orders?id=7&access_token=§&page=2 HTTP/1.1',
  'GET /maps?key=§ HTTP/1.1',
  'AWS_SECRET_ACCESS_KEY=§',
  'login failed (user=ana, password=§), retrying',
  '{"user":"ana","password":"§","tries":3}',
  '{"clientSecret": "§"}',
  'body={\\"apiKey\\":\\"§\\",\\"id\\":7}',
  "{ user: 'ana', password: '§' }",
  "{'token': '§'}",
  '{:password=>"§"}',
  'password: §',
  'db.password:§ rejected',
  'X-Api-Key: §',
  'API key: §',
  'Authorization: Basic §',
  'authorization: Bearer §',
  '{"Authorization":"Token §"}',
  'sent Bearer § to auth',
  'Cookie: §',
  "ALTER ROLE app WITH ENCRYPTED PASSWORD '§' VALID UNTIL 'infinity'",
  "CREATE USER app IDENTIFIED BY '§';",
  "UPDATE users SET password = '§' WHERE id = 7",
  'Run deploy --password § --force',
  "Run deploy --db-password '§'",
  'Run deploy --token=§',
  'curl -s -u admin:§ http://127.0.0.1/restart',
  'mysql -h db -p§ orders',
  'redis-cli -h cache -a § flushdb',
];

describe('text', () => {
  it.each(FORMS)('takes out the secret, and only it, in %s', (form) => {
    const secret = form.startsWith('Cookie') ? 'sid=Zq81xKp0; theme=dark' : 'Zq81xKp0';
    expect(plain.text(form.replace('§', secret))).toBe(form.replace('§', '[redacted]'));
  });

  // Put together here, so that no scanner takes this file for a leak.
  it.each([
    ['a JSON web token', ['eyJhbGciOiJIUzI1NiJ9', 'eyJzdWIiOiIxIn0', 'c2lnbmF0dXJl'].join('.')],
    ['an AWS key', `AKIA${'Q7'.repeat(8)}`],
    ['a GitHub token', `ghp_${'a1'.repeat(18)}`],
    ['a Slack token', `xoxb-${'12-a'.repeat(6)}`],
    [
      'a private key',
      ['-----BEGIN RSA PRIVATE', 'KEY-----\nMIIEow\nIBAAKC\n-----END RSA PRIVATE', 'KEY-----'].join(' '),
    ],
  ])('knows %s by its shape', (_kind, secret) => {
    expect(plain.text(`saw ${secret} here`)).toBe('saw [redacted] here');
  });

  it.each([
    ['postgres://app:p@ss:w0rd@db/orders', 'postgres://app:[redacted]@db/orders'],
    ['postgres://app:ab/cd@db/orders', 'postgres://app:[redacted]@db/orders'],
    ['postgres://app:123456@db/orders', 'postgres://app:[redacted]@db/orders'],
    ['password=a&b,c;d next', 'password=[redacted] next'],
    ['{"password":"a \\" b","id":1}', '{"password":"[redacted]","id":1}'],
    ["PASSWORD 'it''s mine' LOGIN", "PASSWORD '[redacted]' LOGIN"],
    ['password="cut short\nnext line', 'password="[redacted]\nnext line'],
    ['https://hooks.slack.com/services/T0/B0/abc failed', 'https://hooks.slack.com/services/[redacted] failed'],
    [['-----BEGIN PRIVATE', 'KEY-----\nMIIEow…'].join(' '), '[redacted]'],
  ])('finds where the secret ends in %j', (text, redacted) => {
    expect(plain.text(text)).toBe(redacted);
  });

  it.each([
    'FATAL: password authentication failed for user "app"',
    'pq: password: authentication failed',
    "Access denied for user 'app'@'db' (using password: YES)",
    'fe_sendauth: no password supplied',
    'SASL: SCRAM-SERVER-FIRST-MESSAGE: client password must be a string',
    "SyntaxError: Unexpected token '<' in JSON",
    'invalid token: expired',
    'Could not read the secret: AccessDeniedException',
    'The security token included in the request is expired',
    'Bearer token missing',
    'Authorization: failed',
    'tokens=1234 max_tokens: 4096 token_count=17 bypass=on',
    'arn:aws:secretsmanager:us-east-1:123456789012:secret:prod/db-Ab12Cd',
    'secret=arn:aws:secretsmanager:us-east-1:123456789012:secret:db-Ab12Cd',
    'SELECT id FROM users WHERE password = $1',
    '{"password":null,"token":"","credentials":{"user":"ana"}}',
    'psql --no-password orders --password-file /run/pw',
    'http://127.0.0.1:8000/users/ana@example.com',
    'http://[::1]:8000/users/ana@example.com',
    'connect ECONNREFUSED token:6379',
    'duplicate key value violates unique constraint "orders_pkey"',
    'PWD=/srv/app',
  ])('leaves %s readable', (text) => {
    expect(plain.text(text)).toBe(text);
  });

  it('never lets a secret through, whatever stands around it', () => {
    const secret = fc.stringMatching(/^[A-Z][a-z]{3}[0-9][A-Za-z0-9]{7,30}$/);
    const forms = fc.constantFrom(...FORMS.filter((form) => !form.startsWith('Cookie')));
    const property = fc.property(fc.string(), forms, secret, fc.string(), (before, form, value, after) => {
      expect(plain.text(`${before}\n${form.replace('§', value)}\n${after}`)).not.toContain(value);
    });
    fc.assert(property, SEEDED);
  });

  it('changes nothing the second time', () => {
    const redactor = withPassword('hunter2', { redact: ['redacted', 'a]b[c'] });
    const pieces = `password token = : " ' \\ @ / :// [redacted] [ ] Bearer --password hunter2 a]b[c x1 & , ; -p mysql`;
    const piece = fc.constantFrom(...pieces.split(' '), ' ', '\n');
    const property = fc.property(fc.array(piece, { maxLength: 30, size: 'max' }), (parts) => {
      const once = redactor.text(parts.join(''));
      expect(redactor.text(once)).toBe(once);
      const value = redactor.value(parts);
      expect(redactor.value(value)).toEqual(value);
    });
    fc.assert(property, { ...SEEDED, numRuns: 1500 });
  });

  // Anything quadratic would take minutes at this size, and so outlast the test.
  it.each([
    '://a:',
    ':a',
    'a@',
    'token:',
    'password="',
    "password '",
    'password ',
    'eyJ',
    '-eyJaaaaaaaaaa',
    'Bearer ',
    'sk-',
    'curl ',
    '\\',
    ' ',
    '.',
  ])('gets through 500,000 characters of %j', (unit) => {
    expect(plain.text(`password=Zq81xKp0\npassword=${unit.repeat(500_000 / unit.length)}`)).not.toContain('Zq81xKp0');
    expect(plain.text(`${unit.repeat(500_000 / unit.length)}\npassword=Zq81xKp0`)).not.toContain('Zq81xKp0');
  });

  it('gets through a token of 10 MB', () => {
    expect(plain.text(`Bearer eyJ-ghp_-sk-A1${'a'.repeat(10_000_000)}`)).toBe('Bearer [redacted]');
  });
});

describe("the configuration's own secrets", () => {
  it('go wherever they appear, in each spelling', () => {
    const redactor = withPassword('p%40ss%22w0rd');
    expect(redactor.text('tried p@ss"w0rd, p%40ss%22w0rd and xp@ss\\"w0rdx')).toBe(
      'tried [redacted], [redacted] and x[redacted]x',
    );
  });

  it('include API secrets, routing keys, the random part of a hook, and what commands are given', () => {
    const command = ['deploy', '--password', 'two words', '--token=t0ken-value'];
    const undo = ['revert', '--password', 'way back'];
    const redactor = createRedactor(
      configSchema.parse({
        api: { alarmSecret: 'swordfish' },
        redact: ['listed-by-hand'],
        notify: [
          { type: 'pagerduty', routingKey: 'R0UT1NGKEY' },
          { type: 'webhook', url: 'http://127.0.0.1:9000/hooks/aB3dE6gH9jK2' },
        ],
        services: {
          shop: {
            endpoints: [{ url: 'http://127.0.0.1:9000/health' }],
            actions: { go: { type: 'command', command, undo } },
          },
        },
      }),
    );
    for (const secret of [
      'way back',
      'swordfish',
      'listed-by-hand',
      'R0UT1NGKEY',
      'aB3dE6gH9jK2',
      'two words',
      't0ken-value',
    ]) {
      expect(redactor.text(`saw ${secret}.`)).toBe('saw [redacted].');
    }
    expect(redactor.text('GET http://127.0.0.1:9000/hooks')).toBe('GET http://127.0.0.1:9000/hooks');
  });

  it.each(['postgres', 'checkout', 'orders', 'password'])('spare the word %s, but not its place in a URL', (word) => {
    const sentence = 'checkout: password authentication failed for user "postgres" on orders';
    expect(withPassword(word).text(`${sentence} postgres://app:${word}@db`)).toBe(
      `${sentence} postgres://app:[redacted]@db`,
    );
  });

  it.each([
    'postgres',
    'checkout',
    'found',
    'running',
    'database-down',
    'dependency',
    'verify-1',
    '2026',
    '5432',
    'beef',
  ])('damage no structure when the password is %s', (password) => {
    const value = {
      id: 'verify-1/dependency:db',
      probe: 'dependency:db',
      round: 'verify-1',
      service: 'checkout',
      services: ['checkout'],
      subjects: ['checkout', 'postgres'],
      replaces: ['20261231-085733-bxpwd88', '20261231-085734-95tp1vt'],
      status: 'found',
      cause: 'database-down',
      resource: 'db.internal:5432',
      at: '2026-01-02T03:04:05.000Z',
      digest: '00beef2026'.repeat(6),
      tokens: { input: 2026, output: 5432 },
      data: { kind: 'postgres', state: 'running' },
    };
    expect(withPassword(password).value(value)).toEqual(value);
  });

  it('go even from an id when they could be nothing else', () => {
    expect(withPassword('Zq81xKp0').value({ id: 'a/Zq81xKp0' })).toEqual({ id: 'a/[redacted]' });
  });

  it('leave the title of a service named like a secret alone', () => {
    const config = configSchema.parse({ services: { 'reset-password': { logs: [{ file: 'a.log' }] } } });
    expect(createRedactor(config).text('reset-password: database-down')).toBe('reset-password: database-down');
  });
});

describe('values', () => {
  it('go by their names and by the flag before them', () => {
    const value = {
      labels: { db_password: 'a', apiKey: 'b', 'postgres://u:c@db': 'up' },
      headers: { authorization: ['d'] },
      password: 123456,
      command: ['psql', '--password', 'e f', '--password-file', '/run/pw', '--password', '-h'],
      secret: 'arn:aws:secretsmanager:us-east-1:123456789012:secret:db',
    };
    expect(plain.value(value)).toEqual({
      labels: { db_password: '[redacted]', apiKey: '[redacted]', 'postgres://u:[redacted]@db': 'up' },
      headers: { authorization: ['[redacted]'] },
      password: '[redacted]',
      command: ['psql', '--password', '[redacted]', '--password-file', '/run/pw', '--password', '-h'],
      secret: value.secret,
    });
  });

  it('come back the same, and as a copy, when they hold no secret', () => {
    const property = fc.property(fc.jsonValue(), (value) => {
      fc.pre(!/pass|pwd|token|secret|:\/\//i.test(JSON.stringify(value)));
      const redacted = plain.value({ value });
      expect(JSON.stringify(redacted.value)).toBe(JSON.stringify(value));
      if (value && typeof value === 'object') expect(redacted.value).not.toBe(value);
    });
    fc.assert(property, SEEDED);
  });
});
