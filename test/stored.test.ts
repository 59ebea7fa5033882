import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { alarmEvent } from './support/alarm-event.ts';
import { runEngine } from './support/engine.ts';
import { pizarra, scratchFolder } from './support/pizarra.ts';

// Each folder was written by a released version. Later ones may show more of it, and never less.
describe.each(readdirSync('test/stored'))('what %s stored', (version) => {
  const path = (file) => join('test/stored', version, file);
  const read = (file) => JSON.parse(readFileSync(path(file), 'utf8'));
  const { config, writtenAt, incidents, agent } = read('expected.json');

  function open() {
    const dataFolder = scratchFolder();
    cpSync(path('data'), dataFolder, { recursive: true });
    return runEngine(config, { dataFolder, now: () => new Date(writtenAt) });
  }

  it('opens whole', async () => {
    const { api } = await open();
    expect((await api.list()).incidents).toMatchObject(
      incidents.map(({ id, status, diagnosis }) => ({ id, status, diagnosis })),
    );
    for (const incident of incidents) {
      expect(await api.incident(incident.id)).toMatchObject(incident);
      expect((await api.audit(incident.id)).ok).toBe(true);
    }
    const log = read('log.json');
    expect(await api.log(log[0].value.id)).toEqual(log);
    expect(await api.get(`/api/agents/${agent.name}`, { parse: (value) => value })).toMatchObject(agent);
  });

  it('still takes a decision on the proposal that was waiting', async () => {
    const { api, closed } = await open();
    const { id, proposal } = incidents.find((incident) => incident.status === 'awaiting-approval');
    await api.decide(id, { decision: 'reject', digest: proposal.digest });
    expect((await closed(id)).status).toBe('rejected');
  });

  it('still knows the alarms that it had seen', async () => {
    const { api } = await open();
    for (const { id, alerts } of incidents) {
      const again = alerts.map(({ name, at }) => alarmEvent(name, 'ALARM', new Date(at)));
      expect((await api.deliverAlarm(again)).alerts).toMatchObject([{ result: 'repeat', incident: id }]);
    }
  });

  it('passes the audit as an export', async () => {
    expect((await pizarra(['audit', '--file', path('log.json'), '--json'])).json().ok).toBe(true);
  });
});
