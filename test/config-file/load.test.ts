// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the configuration has variables of its own
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse, stringify } from 'yaml';
import { loadConfig, parseConfig } from '../../config-file/load.ts';
import { configSchema } from '../../shared/config/config.ts';
import { InputError } from '../../shared/errors.ts';
import { createRedactor } from '../../shared/redaction/redactor.ts';
import { scratchFolder } from '../support/pizarra.ts';

const CLEAN = `services:
  checkout:
    alarms: [café-*]
    endpoints:
      - url: http://127.0.0.1:8000/health
        expect: { status: 200 }
    dependencies:
      cache: { type: tcp, host: 127.0.0.1, port: 6379 }
    actions:
      wait: { type: command, command: [sleep, "010"] }
    runbook:
      - { cause: dependency-down, action: wait, allowSuspected: true }
    approval: { expiresAfter: 90m }
mode: observe
`;

const read = (text, environment = {}) => parseConfig(text, '/etc/shop/pizarra.yaml', environment).config;
const shop = (lines) => `services:\n  shop:\n    logs: [{ file: a.log }]\n    ${lines}`;

function problemsIn(text, environment = {}) {
  try {
    parseConfig(text, 'p.yaml', environment);
  } catch (error) {
    if (error instanceof InputError) return error.message;
    throw error;
  }
  return undefined;
}

it("keeps an alarm's name and labels as text, however they look", () => {
  const { services } = read(shop('alarms: [503, { name: 1.10, labels: { code: 007, paged: true } }]'));
  expect(services.shop.alarms).toEqual(['503', { name: '1.10', labels: { code: '007', paged: 'true' } }]);
});

it("keeps a document's parameters as they are written", () => {
  const given = '{ Account: 012345678901, Versions: [1.10], Tags: { tries: 2 } }';
  const { services } = read(shop(`actions: { go: { type: ssm-automation, document: Fix, parameters: ${given} } }`));
  expect(services.shop.actions.go.parameters).toEqual({
    Account: '012345678901',
    Versions: ['1.10'],
    Tags: { tries: 2 },
  });
});

it.each([
  ['schedule: nightly', 'schedule-enable', 'schedule must be either { rule: NAME }'],
  ['runsOn: { lambda: {} }', 'sqs-enable-consumer, dependency: jobs', 'runsOn.lambda.function is missing'],
  ['mode: observe', 'dynamodb-raise-capacity, dependency: jobs, max: 0', 'max must be more than 0'],
])('says what is wrong with "%s" and an action of type %s', (line, type, problem) => {
  const rest = `dependencies: { jobs: { type: sqs, queue: jobs } }\n    actions: { go: { type: ${type} } }`;
  expect(problemsIn(shop(`${line}\n    ${rest}`))).toContain(problem);
});

describe('a file as people save it', () => {
  const windows = CLEAN.replaceAll('\n', '\r\n');

  it.each([
    ['a byte order mark', `\ufeff${CLEAN}`],
    ['two byte order marks', `\ufeff\ufeff${CLEAN}`],
    ['CRLF', windows],
    ['CR alone', CLEAN.replaceAll('\n', '\r')],
    ['UTF-16', Buffer.from(`\ufeff${windows}`, 'utf16le')],
    ['JSON indented with tabs', JSON.stringify({ $schema: 'x', ...parse(CLEAN) }, null, '\t')],
    ['document markers', `%YAML 1.1\n---\n${CLEAN}...\n`],
    ['numbers in quotes', CLEAN.replace('200', '"200"').replace('6379', "' 6379 '")],
    ['a number for text', CLEAN.replace('"010"', '010')],
    ['yes for true', CLEAN.replace('true', 'Yes')],
    [
      'enums in other cases',
      CLEAN.replace('tcp', 'TCP').replace('dependency-down', 'Dependency_Down').replace('observe', 'OBSERVE'),
    ],
    ['a duration in words', CLEAN.replace('90m', '90 min')],
    ['a duration in parts', CLEAN.replace('90m', '1H 30M')],
    ['one value for a list', CLEAN.replace('[café-*]', 'café-*')],
    [
      'keys left empty',
      `${CLEAN.replace('    approval', '    logs:\n    verify: ~\n    approval')}notify:\nmodel: ""\n`,
    ],
    ['anchors under x-', `x-tcp: &tcp { type: tcp, port: 1 }\n${CLEAN.replace('type: tcp', '<<: *tcp')}`],
    [
      'a merge of several anchors',
      `defaults:\n  a: &a { port: 6379 }\n  b: &b { type: tcp, port: 2 }\n${CLEAN.replace('type: tcp', '<<: [*a, *b]').replace(', port: 6379', '')}`,
    ],
  ])('means the same with %s', (_form, content) => {
    const file = join(scratchFolder(), 'pizarra.yaml');
    writeFileSync(file, CLEAN);
    const clean = loadConfig(file, {});
    expect(clean.config.services.checkout.approval.expiresAfter).toBe(5_400_000);
    writeFileSync(file, content);
    expect(loadConfig(file, {}).config).toEqual(clean.config);
  });

  it.each(['', '\n# nothing yet\n', '---\n', '{}', 'services:\n'])(
    'is an empty configuration when it is %j',
    (text) => {
      expect(read(text)).toEqual(configSchema.parse({}));
    },
  );

  it("begins its paths, and a command's folder, at the file", () => {
    const { services } = read(`services:
      shop:
        logs: [{ file: ./api.log }, { group: /ecs/shop }]
        changes: [{ file: ../deploys.jsonl }]
        runsOn: { pidFile: /run/shop.pid }
        actions: { a: { type: command, command: [./mend] }, b: { type: command, command: [x], cwd: bin } }`);
    expect(services.shop).toMatchObject({
      logs: [{ file: '/etc/shop/api.log' }, { group: '/ecs/shop' }],
      changes: [{ file: '/etc/deploys.jsonl' }],
      runsOn: { pidFile: '/run/shop.pid' },
      actions: { a: { command: ['./mend'], cwd: '/etc/shop' }, b: { cwd: '/etc/shop/bin' } },
    });
  });

  it('resolves aliases and merge keys as YAML does, when anchors share names too', () => {
    const name = fc.constantFrom('a', 'b');
    const port = fc.integer({ min: 1, max: 99 });
    const dependency = fc.oneof(
      fc.tuple(name, port).map(([anchor, n]) => `&${anchor} { type: tcp, host: h${n}, port: ${n} }`),
      name.map((anchor) => `*${anchor}`),
      fc.tuple(port, name, name).map(([n, first, second]) => `{ port: ${n}, <<: [*${first}, *${second}] }`),
    );
    const property = fc.property(fc.array(dependency), (more) => {
      const all = ['&a { type: tcp, host: a, port: 1 }', '&b { type: tcp, host: b, port: 2 }', ...more];
      const text = `services:\n  shop:\n    dependencies:${all.map((value, n) => `\n      d${n}: ${value}`).join('')}`;
      expect(read(text)).toEqual(configSchema.parse(parse(text, { merge: true })));
    });
    fc.assert(property, { seed: 4, numRuns: 50 });
  });

  it('keeps any text and any number, in any style of YAML', () => {
    const words = fc.string({ unit: 'grapheme', minLength: 1 }).filter((text) => !text.includes('${'));
    const styles = fc.record({
      collectionStyle: fc.constantFrom('block', 'flow'),
      defaultStringType: fc.constantFrom('QUOTE_DOUBLE', 'QUOTE_SINGLE'),
    });
    const property = fc.property(
      fc.array(words),
      fc.integer({ min: 1, max: 65_535 }),
      styles,
      (alarms, port, style) => {
        const input = { services: { a: { alarms, dependencies: { b: { type: 'tcp', host: 'h', port } } } } };
        expect(read(stringify(input, style))).toEqual(configSchema.parse(input));
      },
    );
    fc.assert(property, { seed: 4, numRuns: 100 });
  });
});

describe('variables', () => {
  it('fill in text and numbers, and are never read as YAML', () => {
    const text = shop(`dependencies: { c: { type: "\${TYPE}", host: "\${HOST:-cache}", port: "\${PORT}" } }
    actions: { a: { type: command, command: [echo, "\${ODD}", "$\${HOME}", "a\${EMPTY}b"] } }`);
    const { services } = read(text, { TYPE: 'tcp', PORT: '6379\r', ODD: 'a: #b ${PORT} $&', EMPTY: '' });
    expect(services.shop.dependencies.c).toEqual({ type: 'tcp', host: 'cache', port: 6379 });
    expect(services.shop.actions.a.command).toEqual(['echo', 'a: #b ${PORT} $&', '${HOME}', 'ab']);
  });

  it.each([
    [{}, 'not set'],
    [{ HOOK: '' }, 'empty'],
  ])('give one clear error with the environment %j', (environment, state) => {
    expect(problemsIn('notify:\n  - type: slack\n    url: ${HOOK}', environment)).toBe(
      `p.yaml:3: notify[0].url reads the environment variable HOOK, which is ${state}. Set it, or give a default as in \${HOOK:-value}.`,
    );
  });

  it('are redacted when named like a secret, without entering what is deployed', () => {
    const text = shop('actions: { a: { type: command, command: [deploy, "${DEPLOY_TOKEN}", "${STAGE}"] } }');
    const { config, input } = parseConfig(text, 'p.yaml', { DEPLOY_TOKEN: 'Zq81xKp0', STAGE: 'Stage2026' });
    expect(createRedactor(config).text('deploy Zq81xKp0 Stage2026')).toBe('deploy [redacted] Stage2026');
    expect(input.redact).toBeUndefined();
  });

  it('are redacted under short names too, and when a command only inherits them', () => {
    const text = shop('actions: { a: { type: command, command: ["${PWD}/fix", "${PGPASS}", "${DEPLOY_PW}"] } }');
    const secrets = { PGPASS: 'first', DEPLOY_PW: 'second', OTHER_TOKEN: 'Zq81xKp0' };
    const open = { PWD: '/srv/Shop2', SSH_KEY: '/keys/Id2', TEST_SECRET: 'testing' };
    const { text: redact } = createRedactor(parseConfig(text, 'p.yaml', { ...secrets, ...open }).config);
    expect(Object.values(secrets).map(redact)).toEqual(['[redacted]', '[redacted]', '[redacted]']);
    expect(Object.values(open).map(redact)).toEqual(Object.values(open));
  });
});

describe('a wrong file', () => {
  it('is refused with every problem, each with its line, key and mend', () => {
    const text = CLEAN.replace('alarms', 'alarm')
      .replace('200', '2000')
      .replace('type: tcp', 'tpye: tcp')
      .replace('dependency-down', 'dependency-dwon')
      .replace('action: wait', 'action: wiat')
      .replace('90m }', '90 }\n    calls: [chekout]');
    expect(problemsIn(text).split('\n')).toEqual([
      'p.yaml:3: Unknown key "alarm" in services.checkout. Did you mean "alarms"?',
      'p.yaml:6: services.checkout.endpoints[0].expect.status must be at most 599.',
      'p.yaml:8: Unknown key "tpye" in services.checkout.dependencies.cache. Did you mean "type"?',
      'p.yaml:12: services.checkout.runbook[0].cause cannot be "dependency-dwon". Did you mean "dependency-down"?',
      'p.yaml:12: services.checkout.runbook[0].action names the action "wiat", which this service does not have. Did you mean "wait"?',
      'p.yaml:13: services.checkout.approval.expiresAfter must be a length of time with its unit, such as 30s, 5m or 1h30m.',
      'p.yaml:14: services.checkout.calls[0] names the service "chekout", which the configuration does not have. Did you mean "checkout"?',
    ]);
  });

  it.each([
    ['a missing key', shop('dependencies:\n      c: { type: tcp, host: h }'), /:5: .*c\.port is missing/],
    ['a key given twice', shop('logs: []'), /:4: "logs" is already given on line 3/],
    ['a mistake inside an anchor', `x-a: &a\n  pases: 2\n${shop('verify: { <<: *a }')}`, /:2: .*Did you mean "passes"/],
    ['a misspelt key that has an anchor', 'servcies: &s {}', /Did you mean "services"/],
    [
      'an undo as one line',
      shop('actions: { a: { type: command, command: [x], undo: pg_ctl stop } }'),
      /must be a list/,
    ],
    [
      'an undo with no program',
      shop('actions: { a: { type: command, command: [x], undo: [""] } }'),
      /undo must begin with/,
    ],
    ['a command as one line', shop('actions: { a: { type: command, command: pg_ctl restart } }'), /must be a list/],
    ['a comma in bare text', shop('runbook: [{ cause: no-fault, notes: Look, then wait }]'), /comma/],
    ['a decimal comma', shop('verify: { passes: "1,5" }'), /must be a number/],
    ['a bare glob', shop('alarms: [*-5xx]'), /:4: .*glob.*quotes/],
    ['a bare variable in braces', 'notify:\n  - { type: slack, url: ${HOOK} }', /:2: .*variable in quotes/],
    ['tabs', 'services:\n\tshop: {}', /:2: .*tabs/],
    ['a no-break space', shop('mode:\u00a0act'), /:4: .*no-break space/],
    ['curly quotes around a key', '{ “mode”: act }', /:1: Unknown key "“mode”". Did you mean "mode"/],
    ['curly quotes around a word', shop('mode: “act”'), /:4: .*mode must be one of act, observe/],
    ['a Markdown fence', `\`\`\`yaml\n${CLEAN}\`\`\``, /:1: Text that begins with .*`/],
    ['a comment in JSON', '// ours\n{\n"mode": "act"\n}', /:1: .*comment/],
    ['two documents', `${CLEAN}---\nmode: act`, /:15: .*second YAML document/],
    ['an alias inside itself', 'x-a: &a [*a, *a]', /without end/],
    [
      'aliases that multiply',
      `x-0: &0 a\n${Array.from({ length: 40 }, (_, n) => `x-${n + 1}: &${n + 1} [*${n}, *${n}]`).join('\n')}`,
      /without end/,
    ],
    ['an alias above its anchor', 'mode: *m\nx-m: &m act', /:1: .*no anchor above/],
    ['a list', '- a', /:1: The configuration must be a mapping/],
    ['the name __proto__', 'services: { __proto__: { logs: [{ file: a }] } }', /not a valid name/],
  ])('is refused for %s', (_mistake, text, message) => {
    expect(problemsIn(text)).toMatch(message);
  });

  it.each([
    shop('dependencies: { db: { type: postgres, url: "postgres://app:1/Zq81@db/shop" } }'),
    shop('dependencies: { db: { type: postgres, url:postgres://app:Zq81@db } }'),
    shop('dependencies: { db: { type: postgres, password: Zq81 } }'),
    shop('dependencies: { "postgres://app:Zq81@db": {} }'),
    'notify: [{ type: slack, url: hooks.example.com/Zq81 }]',
    'notify: [{ type: slack, secret: "https://hooks.example.com/Zq81" }]',
    'api: { alarmSecret: a,Zq81 }',
    'mode: ${SECRET}',
    ...['*', '&', '!', '|', '@', '"\\q', '"a" ', '[', 'a: '].map((sign) => `api:\n  alarmSecret: ${sign}Zq81`),
  ])('is refused without its secret being shown: %j', (text) => {
    const problems = problemsIn(text, { SECRET: 'Zqword' });
    expect(problems).toMatch(/^p\.yaml:\d+: /);
    expect(problems).not.toContain('Zq');
  });

  it('never crashes the reader, however it is spoiled', () => {
    const junk = fc.oneof(
      fc.constantFrom(...'{}[]:,-&*!|>#"\'\n\t ', '~', '<<', '${A}', ': []', ': {}', '\n- '),
      fc.string(),
    );
    const edits = fc.array(fc.tuple(fc.nat(CLEAN.length), fc.nat(12), junk), { minLength: 1, maxLength: 3 });
    const property = fc.property(edits, (list) => {
      const text = list.reduce((sofar, [at, cut, put]) => sofar.slice(0, at) + put + sofar.slice(at + cut), CLEAN);
      for (const line of problemsIn(text)?.split('\n') ?? []) expect(line).toMatch(/^p\.yaml:[1-9]\d*: \S/);
    });
    fc.assert(property, { seed: 4, numRuns: 400 });
  });

  it('is named when it is missing, a folder, in a legacy code page, or UTF-16 with no mark', () => {
    const folder = scratchFolder();
    const file = join(folder, 'pizarra.yaml');
    expect(() => loadConfig(file, {})).toThrow(/pizarra\.yaml: .*no such file.*pizarra init/);
    expect(() => loadConfig(folder, {})).toThrow(/is a folder/);
    writeFileSync(file, Buffer.from(CLEAN, 'latin1'));
    expect(() => loadConfig(file, {})).toThrow(/pizarra\.yaml: Line 3 .*UTF-8/);
    writeFileSync(file, Buffer.from(CLEAN, 'utf16le'));
    expect(() => loadConfig(file, {})).toThrow(/pizarra\.yaml: Line 1 .*UTF-16 with a byte order mark/);
  });
});
