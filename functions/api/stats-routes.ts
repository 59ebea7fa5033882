import { Hono } from 'hono';
import { DEFAULT_WINDOW, startOfWindow, WINDOW_HINT } from '../../shared/contract/stats.ts';
import { InputError } from '../../shared/errors.ts';
import { clip } from '../../shared/text.ts';
import type { Runtime } from '../runtime.ts';
import { readStats } from '../track-record/stats.ts';
import { type ApiEnv, callerWho } from './caller.ts';

/** `/api/stats` */
export function statsRoutes(runtime: Runtime): Hono<ApiEnv> {
  return new Hono<ApiEnv>().get('/', async (c) => {
    callerWho(c, 'read');
    const given = c.req.query('since') ?? DEFAULT_WINDOW;
    const now = runtime.now();
    const since = startOfWindow(given, now);
    if (!since) throw new InputError(`"since" must be ${WINDOW_HINT}; got "${clip(given, 80)}".`);
    if (since > now) throw new InputError(`"since" is yet to come: ${since.toISOString()}.`);
    return c.json(await readStats(runtime, { since, service: c.req.query('service') || undefined }));
  });
}
