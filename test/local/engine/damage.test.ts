import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ClassicLevel } from 'classic-level';
import { describe, expect, it } from 'vitest';
import { alarmEvent } from '../../support/alarm-event.ts';
import { runEngine } from '../../support/engine.ts';
import { pizarra, scratchFolder } from '../../support/pizarra.ts';
import { runShop } from '../../support/shop.ts';

const RELEASED = 'test/stored/format-1';
const { config, writtenAt } = JSON.parse(readFileSync(join(RELEASED, 'expected.json'), 'utf8'));

const open = (dataFolder) => runEngine(config, { dataFolder, now: () => new Date(writtenAt) });
const said = ({ errors }) => errors.map(({ message }) => message).join('\n');

function released(folder = scratchFolder()) {
  cpSync(join(RELEASED, 'data'), folder, { recursive: true });
  return folder;
}

/** The path of the one file in the database whose name has this in it. */
function file(folder, part) {
  const name = readdirSync(join(folder, 'database')).find((candidate) => candidate.includes(part));
  return join(folder, 'database', name);
}

function flip(path, at = (bytes) => bytes.length >> 1) {
  const bytes = readFileSync(path);
  bytes[at(bytes)] ^= 0x40;
  writeFileSync(path, bytes);
}

const halve = (path) => truncateSync(path, statSync(path).size >> 1);

function contentsOf(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  return paths.map((path) => [path, statSync(path).isFile() && readFileSync(path, 'base64')]);
}

describe('a folder that cannot be opened whole', () => {
  const emptied = (folder) => {
    rmSync(join(folder, 'database'), { recursive: true });
    mkdirSync(join(folder, 'database'));
  };

  it.each([
    [/CURRENT is missing.*echo MANIFEST-\d+ >/s, (folder) => rmSync(file(folder, 'CURRENT'))],
    [/CURRENT is empty/, (folder) => truncateSync(file(folder, 'CURRENT'))],
    [/CURRENT names no manifest/, (folder) => flip(file(folder, 'CURRENT'))],
    [/MANIFEST-\d+ is missing/, (folder) => rmSync(file(folder, 'MANIFEST'))],
    [/MANIFEST-\d+ is damaged/, (folder) => flip(file(folder, 'MANIFEST'))],
    [/MANIFEST-\d+ is damaged or cut short/, (folder) => halve(file(folder, 'MANIFEST'))],
    [/ldb is missing/, (folder) => rmSync(file(folder, '.ldb'))],
    [/ldb is cut short/, (folder) => halve(file(folder, '.ldb'))],
    [/ldb is damaged/, (folder) => flip(file(folder, '.ldb'))],
    [/ldb is damaged/, (folder) => flip(file(folder, '.ldb'), ({ length }) => length - 47)],
    [/log is missing.*make an empty file/s, (folder) => rmSync(file(folder, '.log'))],
    [/database is missing/, (folder) => rmSync(join(folder, 'database'), { recursive: true })],
    [/database has lost its files/, emptied],
  ])('is refused, and no byte of it changes: %s', async (message, spoil) => {
    const folder = released();
    // Opening it moves the log's writes into a table.
    await (await open(folder)).engine.stop();
    spoil(folder);
    const before = contentsOf(folder);
    await expect(open(folder)).rejects.toThrow(message);
    expect(contentsOf(folder)).toEqual(before);
  });

  it('is refused by every command, and opens whole once the advice is followed', async () => {
    const cwd = scratchFolder();
    const folder = released(join(cwd, '.pizarra'));
    writeFileSync(join(cwd, 'pizarra.yaml'), JSON.stringify(config));
    rmSync(file(folder, 'CURRENT'));
    const before = contentsOf(folder);
    const [served, listed] = await Promise.all([
      pizarra(['serve', '--port', '0'], { cwd }),
      pizarra(['list'], { cwd }),
    ]);
    expect([served.code, listed.code, listed.stderr]).toEqual([1, 1, served.stderr]);
    expect(contentsOf(folder)).toEqual(before);

    const [, manifest, current] = /echo (\S+) > "(.+)"/.exec(served.stderr);
    writeFileSync(current, `${manifest}\n`);
    const mended = await open(folder);
    expect([(await mended.api.list()).incidents.length > 0, said(mended)]).toEqual([true, '']);
  });
});

describe('a folder that a crash left', () => {
  function halfMade(files) {
    const folder = scratchFolder();
    for (const name of ['database', 'executions', 'actions']) mkdirSync(join(folder, name));
    writeFileSync(join(folder, 'format.json'), '{"version":1}');
    for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, 'database', name), text);
    return folder;
  }

  it.each([
    [{}],
    [{ LOCK: '', 'MANIFEST-000001': '', '000001.dbtmp': '' }],
    [{ CURRENT: 'MANIFEST-000001\n', 'MANIFEST-000001': '' }],
  ])('opens without a word after a first start that was killed (%#)', async (files) => {
    expect(said(await open(halfMade(files)))).toBe('');
  });

  it('finishes a table that was still being created', async () => {
    const folder = halfMade({});
    const level = new ClassicLevel(join(folder, 'database'), { valueEncoding: 'json' });
    await level.put('table~Blackboard', { TableName: 'Blackboard', TableStatus: 'CREATING' });
    await level.close();
    expect((await (await open(folder)).api.list()).incidents).toEqual([]);
  });

  it('opens without a word when the last write is torn', async () => {
    const folder = released();
    truncateSync(file(folder, '.log'), statSync(file(folder, '.log')).size - 20);
    expect(said(await open(folder))).toBe('');
  });

  it('makes a damaged lock again', async () => {
    const folder = released();
    await (await open(folder)).engine.stop();
    truncateSync(join(folder, 'lock', 'CURRENT'));
    expect(said(await open(folder))).toBe('');
  });

  it('takes neither a folder in use nor a compacted one for damaged', async () => {
    const folder = released();
    const first = await open(folder);
    await expect(open(folder)).rejects.toThrow(/Another Pizarra is using/);
    await first.engine.stop();
    const level = new ClassicLevel(join(folder, 'database'), { writeBufferSize: 65_536 });
    for (let n = 0; n < 300; n++) await level.put(`filler-${n % 150}`, crypto.randomUUID().repeat(100));
    await level.compactRange('', '~');
    await level.close();
    expect(said(await open(folder))).toBe('');
  });
});

describe('a loss', () => {
  /** A stopped engine with one waiting incident, all of it in the log. */
  async function waiting() {
    const shop = await runShop();
    const alarm = alarmEvent('shop');
    const incident = await shop.proposed((await shop.api.deliverAlarm(alarm)).alerts[0].incident);
    await shop.engine.settled();
    await shop.engine.stop();
    const { dataFolder, input } = shop;
    async function restart() {
      const run = await runEngine(input, { dataFolder });
      for (const id of run.engine.unfinished()) run.engine.resume(id);
      await run.engine.settled();
      return run;
    }
    const checkpoint = join(dataFolder, 'executions', `${incident.id}.json`);
    return { ...shop, alarm, incident, restart, checkpoint, log: file(dataFolder, '.log') };
  }
  const at = (text) => (bytes) => bytes.indexOf(text);
  const cutBefore = (path, text) => truncateSync(path, readFileSync(path).indexOf(text));

  it.each([
    ['its opening is damaged', /lost the start of its blackboard/, (log) => flip(log, at('opened'))],
    ['its proposal is damaged', /of shop has lost entry #\d+/, (log) => flip(log, at('expiresAt'))],
    ['the log is cut', /cut short.*of shop has lost its blackboard after/s, (log) => cutBefore(log, 'expiresAt')],
    ['the log is empty', /cut short.*lost its whole blackboard/s, (log) => truncateSync(log)],
  ])('is told, ends the incident and frees its service when %s', async (_name, message, spoil) => {
    const { log, incident, restart, town, dataFolder } = await waiting();
    spoil(log);
    const found = readFileSync(log);
    const run = await restart();
    expect(said(run)).toMatch(message);
    expect(said(run)).toContain(`Incident ${incident.id}`);
    expect(readFileSync(/kept at (\S+)\./.exec(said(run))[1]).equals(found)).toBe(true);
    expect(await run.api.incident(incident.id)).toMatchObject({ status: 'failed', closed: true });
    expect(town.notices.at(-1)).toMatchObject({ kind: 'closed', urgency: 'page', thread: incident.id });

    await run.proposed((await run.api.investigate({ service: 'shop' })).id);
    await run.engine.settled();
    await run.engine.stop();
    expect([said(await restart()), readdirSync(join(dataFolder, 'damaged')).length]).toEqual(['', 1]);
  });

  it('takes the same alarm as new once the incident has lost it', async () => {
    const { log, restart, alarm } = await waiting();
    flip(log, at('opened'));
    expect((await (await restart()).api.deliverAlarm(alarm)).alerts[0].result).toBe('opened');
  });

  it('keeps a waiting incident whose writes follow the damage in the same block', async () => {
    const { log, incident, restart } = await waiting();
    flip(log, at('CREATING'));
    const run = await restart();
    expect(said(run)).toMatch(/has lost \d+ bytes/);
    expect((await run.api.incident(incident.id)).status).toBe('awaiting-approval');
  });

  it('does not run an action again when the record of its start is lost', async () => {
    const { incident, input, dataFolder, restart, town } = await waiting();
    const first = await runEngine(input, { dataFolder, skipWaits: false });
    await first.api.decide(incident.id, { decision: 'approve', digest: incident.proposal.digest });
    await first.until(incident.id, ({ status }) => status === 'verifying');
    await first.engine.stop();
    town.spoil();
    // A command keeps its own record of having run, which an action on AWS does not.
    for (const name of ['actions', 'executions']) rmSync(join(dataFolder, name), { recursive: true });
    cutBefore(file(dataFolder, '.log'), 'actionStarted');

    expect((await (await restart()).api.incident(incident.id)).status).toBe('failed');
    expect(town.runs()).toBe(1);
  });

  it('is told for a released folder whose log is cut, which has no note of its length', async () => {
    const folder = released();
    truncateSync(file(folder, '.log'), readFileSync(file(folder, '.log')).lastIndexOf('expiresAt'));
    expect(said(await open(folder))).toMatch(/Incident 20261225-073019-aqv5ggl .*has lost/);
  });

  it.each([
    ['empty', truncateSync, /checkpoint of incident .* was damaged/],
    ["another incident's", (path) => flip(path, at('-')), /checkpoint of incident .* was damaged/],
    ['gone', rmSync, /^$/],
  ])('of a checkpoint, which is %s, costs the incident nothing', async (_name, spoil, message) => {
    const { checkpoint, incident, input, dataFolder, town } = await waiting();
    spoil(checkpoint);
    const run = await runEngine(input, { dataFolder });
    await run.api.decide(incident.id, { decision: 'reject', digest: incident.proposal.digest });
    run.engine.resume(incident.id);
    expect([(await run.closed(incident.id)).status, town.runs()]).toEqual(['rejected', 0]);
    expect(said(run)).toMatch(message);
  });
});
