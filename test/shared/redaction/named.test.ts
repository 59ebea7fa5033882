import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { configSchema } from '../../../shared/config/config.ts';
import { createRedactor } from '../../../shared/redaction/redactor.ts';
import { WITH_ANY_PASSWORD, WITH_TOKEN, WITHOUT_SECRET } from './lines.ts';

const { text: redact, value: redactValue } = createRedactor();
const SEEDED = { seed: 8, numRuns: 300 };
const ALL = [...WITH_ANY_PASSWORD, ...WITH_TOKEN];
const filled = (form, secret) => form.replaceAll('§', () => secret);
const inJson = (message) => JSON.stringify({ message, level: 'error' });

describe('a line that names its secret', () => {
  it.each(ALL)('loses it in %j', (form) => {
    const line = filled(form, 'Zq81xKp0');
    for (const text of [line, inJson(line), inJson(inJson(line)), encodeURIComponent(line)]) {
      expect(redact(text)).not.toMatch(/Zq81|xKp0/);
      expect(redact(text)).not.toBe('[redacted]');
    }
  });

  it.each(WITH_ANY_PASSWORD)('loses a password of plain words in %j', (form) => {
    const line = filled(form, 'horse battery staple');
    for (const text of [line, inJson(line)]) expect(redact(text)).not.toMatch(/horse|battery|staple/);
  });

  it.each([
    ["password=b'x' user=ana", "password=b'[redacted]' user=ana"],
    ['password=Some("a) b") refused by db', 'password=[redacted] refused by db'],
    ['{"Authorization":["Basic x"],"Host":["db"]}', '{"Authorization":[redacted],"Host":["db"]}'],
    ["password='it's mine' user=ana", "password='[redacted]' user=ana"],
    ['password=a"b user=ana', 'password=[redacted] user=ana'],
    ['Pwd=a b;User Id=sa', 'Pwd=[redacted];User Id=sa'],
    ['{"msg":"password=a b c","level":50}', '{"msg":"password=[redacted]","level":50}'],
    ['token=Zq81xKp0 was refused by db', 'token=[redacted] was refused by db'],
    ['PGPASSWORD=x psql -h db', 'PGPASSWORD=[redacted] psql -h db'],
    ['<Password>x</Password><Host>db</Host>', '<Password>[redacted]</Password><Host>db</Host>'],
    ['db:\n  password:\n    x\n  host: db', 'db:\n  password:\n    [redacted]\n  host: db'],
    ['u=postgres%3A%2F%2Fapp%3Ap%2540x%40db', 'u=postgres%3A%2F%2Fapp%3A[redacted]%40db'],
    ['postgres:\\/\\/app:x@db\\/orders', 'postgres:\\/\\/app:[redacted]@db\\/orders'],
    ['postgres://app:a@b/c@db/orders', 'postgres://app:[redacted]@db/orders'],
    ['&quot;password&quot;:&quot;x&quot;,', '&quot;password&quot;:&quot;[redacted]&quot;,'],
  ])('keeps what stands around the secret in %j', (text, redacted) => {
    expect(redact(text)).toBe(redacted);
  });

  it('loses it under any mix of wrappers and escapes', () => {
    const wrapper = fc.constantFrom('Some(§)', '[§]', '[1, §]', 'Box { inner: § }', 'Optional[§]', '#<Secret §>');
    const joined = fc.constantFrom('password=§', 'SECRET_KEY_BASE: §', '"apiKey":§', "'db_pass' => §");
    const escaped = fc.constantFrom(inJson, encodeURIComponent);
    const secret = fc.string({ maxLength: 6 }).map((middle) => JSON.stringify(`Zq81${middle}xKp0`));
    const forms = fc.tuple(joined, fc.array(wrapper, { maxLength: 3 }), secret);
    const property = fc.property(forms, fc.array(escaped, { maxLength: 3 }), ([form, wrappers, value], escapes) => {
      const line = [form, ...wrappers, value].reduce(filled);
      expect(redact(escapes.reduce((text, encode) => encode(text), line))).not.toMatch(/Zq81|xKp0/);
    });
    fc.assert(property, SEEDED);
  });

  it('settles at once, however lines are cut and joined', () => {
    const cut = fc.tuple(fc.constantFrom(...ALL), fc.nat(20), fc.nat(80)).map(([form, a, b]) => form.slice(a, a + b));
    const property = fc.property(fc.array(cut, { maxLength: 5 }), (parts) => {
      const once = redact(filled(`kept\n${parts.join(' ')}`, 'Zq81xKp0'));
      expect(redact(once)).toBe(once);
      expect(once).toContain('kept');
    });
    fc.assert(property, SEEDED);
  });

  // Anything quadratic would take minutes at this size, and so outlast the test.
  it.each([
    'password=(',
    'password=a "',
    'a_key=[',
    'x a_key:\n ',
    '<password> ',
    '<password>',
    'name=token ',
    '("token",',
    'key',
    '%2525',
    'a:a ',
    'a/a=',
    'insert into a (secret',
  ])('gets through 500,000 characters of %j', (unit) => {
    expect(redact(`${unit.repeat(500_000 / unit.length)}\npassword=Zq81xKp0`)).not.toContain('Zq81xKp0');
  });
});

it.each(WITHOUT_SECRET)('leaves %j readable', (line) => {
  expect(redact(line)).toBe(line);
  expect(redact(inJson(line))).toBe(inJson(line));
});

// Put together here, so that no scanner takes this file for a leak.
it.each(['ya29.', 'SG.', 'hvs.', 'hf_', 'dckr_pat_', 'xapp-', 'shpat_', 'sk-ant-', 'NRAK-', 'glc_'])(
  'knows a token that begins with %s',
  (prefix) => {
    expect(redact(`saw ${prefix}${'aB3'.repeat(12)} here`)).toBe('saw [redacted] here');
  },
);

describe('a value that names its secret', () => {
  it.each([
    { password_confirmation: '§', SECRET_KEY_BASE: '§', STRIPE_KEY: '§' },
    { environment: [{ value: '§', name: 'DB_PASSWORD' }] },
    { ParameterKey: 'DBPassword', ParameterValue: '§' },
    { headers: [{ key: 'Authorization', values: ['§'] }] },
    { headers: [['x-api-key', '§']], cookie: '§' },
    { password: { old: '§', history: [{ was: '§' }] } },
    { token: { value: '§' }, passwords: { db: '§' } },
    { name: 'DB Password', value: '§' },
  ])('loses it in %j', (form) => {
    const value = (secret) => JSON.parse(filled(JSON.stringify(form), secret));
    expect(redactValue(value('plain words'))).toEqual(value('[redacted]'));
  });

  it('loses a random one under a name that only may be a secret', () => {
    expect(
      redactValue({ stripeKey: 'Zq81xKp0', featureKey: 'checkout', raw: ['a', 'b', 'Cookie', 'Zq81xKp0'] }),
    ).toEqual({
      stripeKey: '[redacted]',
      featureKey: 'checkout',
      raw: ['a', 'b', 'Cookie', '[redacted]'],
    });
  });

  it("keeps Pizarra's own fields", () => {
    const dependencies = { db: { type: 'postgres', secret: 'prod/db' } };
    const config = configSchema.parse({ services: { 'reset-password': { dependencies } } });
    const value = {
      'alert:0a1b2c3d': { key: '0a1b2c3d4e5f', name: 'token', labels: { token_type: 'refresh' } },
      'evidence:dependency:token': { status: 'found', count: 3 },
      'reset-password': { status: 'open', count: 3 },
      entry: { field: 'evidence:logs:password', value: { status: 'found' } },
      tokens: { input: 1_200_000, output: 300 },
      tools: ['change_password', 'send_mail'],
      credentials: { user: 'ana' },
      secret: 'prod/db',
    };
    expect(createRedactor(config).value(value)).toEqual(value);
  });

  it('changes nothing the second time', () => {
    const word = fc.constantFrom('name', 'value', 'password', 'token', 'a_key', '--token', 'Zq81xKp0', 'token=a', 'a');
    const { tree } = fc.letrec((tie) => ({
      tree: fc.oneof({ maxDepth: 3 }, word, fc.nat(), fc.array(tie('tree'), { maxLength: 3 }), tie('object')),
      object: fc.dictionary(word, tie('tree'), { maxKeys: 3 }),
    }));
    const property = fc.property(tree, (value) => {
      const once = redactValue(value);
      expect(redactValue(once)).toEqual(once);
    });
    fc.assert(property, SEEDED);
  });
});
