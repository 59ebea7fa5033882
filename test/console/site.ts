import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Hono } from 'hono';
import { afterAll, beforeAll, expect } from 'vitest';
import { startServer } from '../../local/engine/server.ts';
import { connectionTo } from '../../local/engine/server-file.ts';
import { configSchema } from '../../shared/config/config.ts';
import { createClient } from '../../shared/contract/client.ts';
import { newIncidentId } from '../../shared/incident/id.ts';
import { isFinal } from '../../shared/incident/records.ts';
import { alarmEvent } from '../support/alarm-event.ts';
import { eventually } from '../support/pizarra.ts';
import { removeFolder } from '../support/remove-folder.ts';
import { listen } from './listen.ts';

/**
 * The real engine and the built console, for one suite. Each service has a dependency that answers 503 until its action
 * has run. `sharesWith` gives a service another's dependency, `log` is its log's text, and `tryFirst` is an action, `flush`, that the
 * runbook tries before the one that helps.
 */
export function useSite(services, moreConfig = {}) {
  const stops = [];
  let folder = '';
  const marker = (service) => join(folder, `${service}.runs`);

  async function configure(name, { sharesWith, log = '', tryFirst, ...overrides }, earlier) {
    const app = new Hono().get('/', (c) => c.body(null, existsSync(marker(name)) ? 200 : 503));
    const payments = await listen(app);
    stops.push(payments.stop);
    const file = join(folder, `${name}.log`);
    writeFileSync(file, log);
    return {
      logs: [{ file }],
      dependencies: earlier[sharesWith]?.dependencies ?? { payments: { type: 'http', url: payments.url } },
      actions: {
        restart: { type: 'command', command: ['sh', '-c', 'printf x >> "$0"', marker(name)], cwd: folder },
        ...(tryFirst && { flush: { cwd: folder, ...tryFirst } }),
      },
      runbook: [
        ...(tryFirst ? [{ cause: 'dependency-down', action: 'flush' }] : []),
        { cause: 'dependency-down', action: 'restart', notes: 'Tell the payments team.' },
      ],
      verify: { passes: 2, every: '1s' },
      ...overrides,
    };
  }

  const site = {
    /** How many times a service's action has run. */
    runsOf: (service) => (existsSync(marker(service)) ? readFileSync(marker(service)).length : 0),

    async alarm(name) {
      return (await site.api.deliverAlarm(alarmEvent(name))).alerts[0].incident;
    },

    /** The incident, once it has that status and, if that is an ending, has been closed. */
    reaches: (id, status) =>
      eventually(async () => {
        const incident = await site.api.incident(id);
        expect([incident.status, incident.closed], incident.ending?.reason).toEqual([status, isFinal(status)]);
        return incident;
      }),

    /** Raises a service's alarm, and gives the incident once it awaits approval. */
    async propose(service, alarmName = service) {
      const id = await site.alarm(alarmName);
      return eventually(async () => {
        const incident = await site.api.incident(id);
        expect(incident.proposal, incident.ending?.reason).not.toBeNull();
        return incident;
      });
    },

    /** Appends to a blackboard as any of Pizarra's roles could. */
    async write(id, writer, fields) {
      const board = await site.server.engine.runtime.boards.open(id);
      for (const [field, value] of Object.entries(fields)) await board.write(writer, { [field]: value });
    },

    /** Stores a story under a new id. */
    async tell(story) {
      const id = newIncidentId(new Date());
      await site.write(id, 'story', story(id));
      return id;
    },
  };

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'pizarra-test-'));
    const configured = {};
    for (const [name, service] of Object.entries(services))
      configured[name] = await configure(name, service, configured);
    const config = configSchema.parse({ services: configured, ...moreConfig });
    const log = { info() {}, error() {}, count() {} };
    site.server = await startServer({ config, dataFolder: join(folder, 'data'), log, port: 0 });
    site.api = createClient(connectionTo(site.server));
    stops.unshift(site.server.stop);
  });
  afterAll(async () => {
    for (const stop of stops) await stop();
    await removeFolder(folder);
  });
  return site;
}
