import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { editorSchema } from '../../../cli/config/editor-schema.ts';
import { starterFor } from '../../../cli/config/starter.ts';
import { warningsAbout } from '../../../cli/config/warnings.ts';
import { loadConfig, parseConfig } from '../../../config-file/load.ts';
import { configSchema } from '../../../shared/config/config.ts';
import { listening } from '../../support/looks.ts';
import { pizarra, scratchFolder } from '../../support/pizarra.ts';

describe('init', () => {
  it.each(['pizarra.yaml', 'ops/pizarra.json'])('writes a valid %s that points editors at the schema', async (name) => {
    const cwd = scratchFolder();
    expect((await pizarra(['init', '--config', name, '--json'], { cwd })).json()).toEqual({ file: name });
    const file = join(cwd, name);
    expect(Object.keys(loadConfig(file, {}).config.services)).toEqual(['my-service']);
    const [schema] = /[^="]*pizarra\.schema\.json/.exec(readFileSync(file, 'utf8'));
    expect(readFileSync(join(file, '..', schema), 'utf8')).toContain('Pizarra configuration');
  });

  it('overwrites nothing', async () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'pizarra.yaml'), 'mine');
    expect(await pizarra(['init'], { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('already exists'),
    });
    expect(readFileSync(join(cwd, 'pizarra.yaml'), 'utf8')).toBe('mine');
  });

  it('says so when a file stands in the place of its folder', async () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'ops'), 'mine');
    expect(await pizarra(['init', '--config', 'ops/pizarra.yaml'], { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('not a directory'),
    });
  });

  it('has comments that are valid once they are switched on', () => {
    const environment = { DATABASE_URL: 'postgres://db/shop', SLACK_WEBHOOK_URL: 'http://127.0.0.1/hook' };
    const { config } = parseConfig(
      starterFor('pizarra.yaml').replace(/(?<=\n)( *)# /g, '$1'),
      'pizarra.yaml',
      environment,
    );
    expect(config).toMatchObject({ notify: [{ type: 'slack' }], services: { 'my-service': { runbook: [{}, {}] } } });
  });
});

describe('check', () => {
  it('tries each probe once, changes nothing, and fails only for a probe that cannot look', async () => {
    const requests = [];
    const port = await listening(
      createServer((request, response) => {
        requests.push(`${request.method} ${request.url}`);
        response.writeHead(503).end();
      }),
    );
    const cwd = scratchFolder();
    const shop = {
      endpoints: [{ url: `http://127.0.0.1:${port}/health` }],
      actions: { fix: { type: 'command', command: ['touch', 'ran'] } },
      runbook: [{ cause: 'application-error', action: 'fix' }],
    };
    const notify = [{ type: 'webhook', url: `http://127.0.0.1:${port}/hook` }];
    const config = { services: { shop, worker: { logs: [{ file: 'gone.log' }] } }, notify };
    writeFileSync(join(cwd, 'pizarra.yaml'), JSON.stringify(config));

    const all = await pizarra(['check', '--json'], { cwd });
    expect(all.code).toBe(1);
    expect(all.json()).toMatchObject({ ok: false, warnings: [], services: [{ name: 'shop' }, { name: 'worker' }] });
    expect(all.json().services[1].probes).toContainEqual(
      expect.objectContaining({ tool: 'read_logs', status: 'failed' }),
    );
    expect(requests).toEqual(['GET /health']);

    const one = await pizarra(['check', 'shop'], { cwd });
    expect(one).toMatchObject({ code: 0, stdout: expect.stringMatching(/✗ endpoint:\/health .*503/) });
    expect(readdirSync(cwd)).toEqual(['pizarra.yaml']);
  });

  it('warns of a service that no channel covers, and tries each channel when asked to', async () => {
    const heard = [];
    const port = await listening(
      createServer(async (request, response) => {
        heard.push([request.url, (await json(request)).kind]);
        response.writeHead(request.url === '/gone' ? 404 : 200).end();
      }),
    );
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'app.log'), 'INFO ready\n');
    const hook = (path, more) => ({ type: 'webhook', url: `http://127.0.0.1:${port}/${path}`, ...more });
    const service = (notify) => ({ logs: [{ file: 'app.log' }], notify });
    const services = { shop: service(), cart: service([hook('gone')]), mail: service() };
    writeFileSync(
      join(cwd, 'pizarra.yaml'),
      JSON.stringify({ services, notify: [hook('ok', { services: ['shop'] })] }),
    );

    const all = await pizarra(['check', '--notify', '--json'], { cwd });
    expect([all.code, all.json().warnings]).toEqual([
      1,
      [expect.stringContaining('no channel under notify for mail,')],
    ]);
    expect(all.json().channels).toEqual([
      { channel: 'webhook (notify[0])', ok: true },
      { channel: 'webhook (services.cart.notify[0])', ok: false, detail: 'HTTP 404' },
    ]);
    expect(heard.toSorted()).toEqual([
      ['/gone', 'test'],
      ['/ok', 'test'],
    ]);
    expect(await pizarra(['check', 'shop', '--notify'], { cwd })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('✓ webhook (notify[0]) took it'),
    });
  });

  it('refuses a wrong file with status 2 and no stack trace', async () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'pizarra.yaml'), '\nservcies: {}');
    expect(await pizarra(['check'], { cwd })).toMatchObject({
      code: 2,
      stdout: '',
      stderr: 'pizarra.yaml:2: Unknown key "servcies". Did you mean "services"?\n',
    });
  });

  it.each([
    [{ alarms: [{ labels: { a: '1', b: '2' } }] }, { alarms: [{ labels: { b: '2', a: '1' } }] }, [/only for one/]],
    [{ alarms: ['Pod'] }, { alarms: [{ name: 'Pod' }] }, [/only for one/]],
    [{ alarms: [{ name: 'Pod', labels: { a: '1' } }] }, { alarms: [{ name: 'Pod', labels: { a: '2' } }] }, []],
    [{ alarms: ['*'], ignoreAlarms: ['Pod'] }, { alarms: ['*'] }, []],
    [{ alarms: ['Pod*'], ignoreAlarms: ['P*'] }, { alarms: ['Pod*'] }, [/one ignores all of its alarm "Pod\*"/]],
  ])('warns of the alarms of %j and %j with %s', (one, two, warnings) => {
    const services = { one: { readAlarms: true, ...one }, two: { readAlarms: true, ...two } };
    const config = configSchema.parse({ services, notify: [{ type: 'slack', secret: 'hook' }] });
    expect(warningsAbout(config, '')).toEqual(warnings.map((warning) => expect.stringMatching(warning)));
  });

  it('warns of what is valid but would fail in an incident', () => {
    const command = (program, cwd) => ({ type: 'command', command: [program], cwd });
    const actions = {
      a: command('no-such-program'),
      b: command('sh -c x'),
      c: command('sh', '/no/folder'),
      d: { ...command('sh'), undo: ['no-way-back'] },
    };
    const runbook = ['a', 'b', 'c'].map((action) => ({ cause: 'service-down', action }));
    const service = { alarms: ['db-cpu'], readAlarms: true };
    const config = configSchema.parse({ services: { one: { ...service, actions, runbook }, two: service } });
    expect(warningsAbout(config, process.env.PATH)).toEqual(
      [
        /nobody is told/,
        /"db-cpu".*only for one/,
        /action a .*no program no-such-program/,
        /action b .*separate items/,
        /action c .*does not exist/,
        /action d .*never be proposed/,
        /action d .*undo .*no program no-way-back/,
      ].map((warning) => expect.stringMatching(warning)),
    );
  });
});

it('ships the current JSON Schema (write it with: npm run generate)', () => {
  expect(JSON.parse(readFileSync('pizarra.schema.json', 'utf8'))).toEqual(editorSchema());
});
