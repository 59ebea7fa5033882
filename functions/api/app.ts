import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import * as z from 'zod';
import { MAX_ALARM_BYTES, parseAlarmBody, readAlarms } from '../../shared/alarms/read.ts';
import { probeTrialSchema, type Session } from '../../shared/contract/routes.ts';
import { InputError, messageOf, Refusal } from '../../shared/errors.ts';
import { MANDATORY_TOOLS, type MandatoryTool } from '../../shared/evidence/evidence.ts';
import { agentNames } from '../agents/agents.ts';
import { servicesLedBy } from '../approvers/rights.ts';
import { listUnread } from '../intake/passed-over.ts';
import { takeAlarms } from '../intake/take-alarms.ts';
import { servicesWithNoChannel } from '../notices/destinations.ts';
import type { Runtime } from '../runtime.ts';
import { agentRoutes, isRunReport } from './agent-routes.ts';
import { type ApiEnv, callerWho } from './caller.ts';
import { decisionRoutes } from './decision-routes.ts';
import { incidentRoutes } from './incident-routes.ts';
import { noticeRoutes } from './notice-routes.ts';
import { openingRoutes } from './opening-routes.ts';
import { serviceNamed } from './request.ts';
import { statsRoutes } from './stats-routes.ts';

export interface ApiParts {
  readonly runtime: Runtime;
  /** Calls a tool's function with an event, and returns its result. */
  readonly invokeTool: (tool: MandatoryTool, event: { trial: string }) => Promise<unknown>;
}

/** The one API, locally and deployed. Call it as `api.fetch(request, { caller })`. */
export function createApi({ runtime, invokeTool }: ApiParts): Hono<ApiEnv> {
  const api = new Hono<ApiEnv>();
  const tooLarge = () => {
    throw new Refusal(413, 'The body is larger than 1 MiB.');
  };
  api.use('/api/*', async (c, next) => {
    c.header('Cache-Control', 'no-store');
    c.header('X-Content-Type-Options', 'nosniff');
    callerWho(c, 'read', 'decide', 'alarm', 'report');
    await next();
  });
  const limitBody = bodyLimit({ maxSize: MAX_ALARM_BYTES, onError: tooLarge });
  // A declared length is judged unopened: opening a body as a stream is slow, and the server cannot then discard it.
  api.post('/api/*', (c, next) => {
    if (isRunReport(c.req.path)) return next();
    const length = c.req.header('Content-Length');
    if (length === undefined) return limitBody(c, next);
    return Number(length) > MAX_ALARM_BYTES ? tooLarge() : next();
  });

  api.get('/api/session', (c) => {
    const caller = callerWho(c, 'read');
    const onlyFor = caller.may.has('decide') ? undefined : servicesLedBy(runtime.config, caller);
    const { services } = runtime.config;
    const session: Session = {
      name: caller.name,
      mayDecide: !onlyFor || onlyFor.length > 0,
      onlyFor: onlyFor?.length ? onlyFor : undefined,
      services: Object.keys(services),
      agents: agentNames(runtime.config),
      actions: Object.fromEntries(
        Object.entries(services).map(([service, { actions }]) => [
          service,
          Object.entries(actions).map(([action, { type }]) => ({ name: action, type })),
        ]),
      ),
      servicesWithNoChannel: servicesWithNoChannel(runtime.config),
      stack: runtime.deployment.stack,
      region: runtime.deployment.region,
    };
    return c.json(session);
  });

  api.post('/api/alarms', async (c) => {
    callerWho(c, 'alarm');
    const payload = parseAlarmBody(new Uint8Array(await c.req.arrayBuffer()));
    return c.json(await takeAlarms(runtime, readAlarms(payload, runtime.now())));
  });

  api.post('/api/services/:name/check', async (c) => {
    callerWho(c, 'read');
    const trial = serviceNamed(runtime.config, c.req.param('name')).name;
    const tryTool = (tool: MandatoryTool) =>
      invokeTool(tool, { trial })
        .then((trials) => z.array(probeTrialSchema).parse(trials))
        .catch((error: unknown) => [
          { tool, probe: tool, status: 'failed', summary: runtime.redactor.text(messageOf(error)) },
        ]);
    return c.json((await Promise.all(MANDATORY_TOOLS.map(tryTool))).flat());
  });

  api.route('/api', noticeRoutes(runtime));
  api.route('/api/incidents', incidentRoutes(runtime));
  api.route('/api/incidents', openingRoutes(runtime));
  api.route('/api/incidents', decisionRoutes(runtime));
  api.route('/api/stats', statsRoutes(runtime));
  api.route('/api/agents', agentRoutes(runtime));

  api.all('/api/*', (c) => c.json({ error: `There is no route ${c.req.method} ${c.req.path}.` }, 404));
  api.onError(async (error, c) => {
    const message = runtime.redactor.text(messageOf(error));
    // The sender of an alarm is a program, and nobody reads what it is answered.
    const isTooLarge = error instanceof Refusal && error.status === 413;
    if (c.req.path === '/api/alarms' && c.env.caller?.may.has('alarm') && (isTooLarge || error instanceof InputError)) {
      const advice = isTooLarge
        ? " Its alerts were not taken: lower the sender's max_alerts, or group them by more labels."
        : '';
      await listUnread(runtime, isTooLarge ? 'too-large' : 'unreadable', message + advice).catch(() => {});
    }
    if (error instanceof InputError) return c.json({ error: message }, 400);
    if (error instanceof Refusal) return c.json({ error: message }, error.status);
    runtime.log.error('A request failed.', { method: c.req.method, path: c.req.path, error: message });
    return c.json({ error: `Pizarra could not do that: ${message}` }, 503);
  });
  return api;
}
