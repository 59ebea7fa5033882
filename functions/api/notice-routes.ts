import { randomUUID } from 'node:crypto';
import { Hono } from 'hono';
import { isRecent } from '../../shared/clock.ts';
import type { Notice } from '../../shared/contract/notice.ts';
import { testNoticeRequestSchema, type Unheard } from '../../shared/contract/routes.ts';
import { lastNotice } from '../../shared/incident/told.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { deliverTo, ONE_TRY } from '../notices/deliver.ts';
import { channelsFor } from '../notices/destinations.ts';
import { withUndeliveredNotices } from '../notices/tell-again.ts';
import type { Runtime } from '../runtime.ts';
import type { Partition } from '../storage/control.ts';
import { type CountedAlarm, mutedAlarms, unmatchedAlarms, unreadPayloads } from '../storage/partitions.ts';
import { type ApiEnv, callerWho } from './caller.ts';
import { jsonBody, serviceNamed } from './request.ts';

const MOST_LISTED = 100;
const SHOWN_FOR_MS = 7 * 86_400_000;

/** The routes that show, or try out, whether alarms reach people. */
export function noticeRoutes(runtime: Runtime): Hono<ApiEnv> {
  const { config, control, deployment } = runtime;
  return new Hono<ApiEnv>()
    .get('/alarms/unmatched', async (c) => {
      callerWho(c, 'read');
      return c.json(await latestIn(unmatchedAlarms(control)));
    })
    .get('/unheard', async (c) => {
      callerWho(c, 'read');
      const isShown = ({ lastAt }: { lastAt: string }) => isRecent(lastAt, runtime.now(), SHOWN_FOR_MS);
      const unheard: Unheard = {
        notices: await undeliveredNotices(runtime),
        payloads: (await unreadPayloads(control).list()).filter(isShown),
        muted: (await latestIn(mutedAlarms(control))).filter(isShown),
      };
      return c.json(unheard);
    })
    .post('/notices/test', async (c) => {
      const by = callerWho(c, 'decide').name;
      const asked = (await jsonBody(c, testNoticeRequestSchema)).services;
      const services = asked?.map((name) => serviceNamed(config, name).name) ?? Object.keys(config.services);
      const notice: Notice = {
        kind: 'test',
        thread: `test:${randomUUID()}`,
        urgency: 'settled',
        title: 'A test notice from Pizarra',
        lines: [`${by} sent this to check the channel. Nothing is wrong, and nobody is needed.`],
        services,
        account: deployment.account,
        region: deployment.region,
        link: deployment.consoleUrl,
      };
      return c.json(runtime.redactor.value(await deliverTo(channelsFor(services, config), notice, ONE_TRY)));
    });
}

async function latestIn(list: Partition<CountedAlarm>) {
  const rows = (await list.list()).sort((a, b) => b.lastAt.localeCompare(a.lastAt));
  return rows.slice(0, MOST_LISTED).map(({ name, count, lastAt }) => ({ name, count, lastAt }));
}

async function undeliveredNotices(runtime: Runtime): Promise<Unheard['notices']> {
  return (await withUndeliveredNotices(runtime)).slice(-MOST_LISTED).map((board) => {
    const { detail = '', at = '' } = lastNotice(board) ?? {};
    return { incident: board.id, service: openingOf(board).service, detail, since: at };
  });
}
