import { type Context, Hono } from 'hono';
import {
  listQuerySchema,
  noteRequestSchema,
  releaseRequestSchema,
  takeoverRequestSchema,
} from '../../shared/contract/routes.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { standingOf } from '../approvers/standing.ts';
import type { Runtime } from '../runtime.ts';
import { obstacleToApproval } from '../steps/outdated-proposal.ts';
import { listIncidents } from '../storage/incident-lists.ts';
import { seals } from '../storage/partitions.ts';
import { addNote } from './add-note.ts';
import { type ApiEnv, callerWho } from './caller.ts';
import { fullView, withHolds } from './full-view.ts';
import { idIn, incidentIn } from './incident-in.ts';
import { jsonBody, parseInput } from './request.ts';
import { release, takeOver } from './take-over.ts';

const LARGEST_PAGE = 200;

/** `/api/incidents` */
export function incidentRoutes(runtime: Runtime): Hono<ApiEnv> {
  /** The table as it is now, whatever was read before, and even if its first entry is gone. */
  async function openAfresh(c: Context<ApiEnv>) {
    callerWho(c, 'read');
    // The seal first: it must not be newer than the entries that are held against it.
    const seal = await seals(runtime.control).get(idIn(c));
    const board = await runtime.boards.unread(idIn(c)).refresh();
    if (!seal && board.entries.length === 0) openingOf(board);
    return { board, seal };
  }

  return new Hono<ApiEnv>()
    .get('/', async (c) => {
      callerWho(c, 'read');
      const asked = c.req.query();
      const limit = Number(asked.limit) > LARGEST_PAGE ? LARGEST_PAGE : asked.limit;
      const query = parseInput(listQuerySchema, { ...asked, limit });
      const found = await listIncidents(runtime, { ...query, limit: query.limit + 1 });
      const page = found.slice(0, query.limit);
      const last = page.at(-1);
      if (last && found.length > page.length) {
        c.header('Link', `</api/incidents?${new URLSearchParams({ ...asked, before: last.id })}>; rel="next"`);
      }
      return c.json(query.needs ? await withHolds(runtime, page) : page);
    })
    .get('/:id', async (c) => {
      const { board, caller } = await incidentIn(runtime, c, 'read');
      // A local command can read without any configuration, which then says nothing of the proposal.
      const isConfigured = runtime.deployment.deployed || Object.keys(runtime.config.services).length > 0;
      const outdated = isConfigured ? await obstacleToApproval(runtime, board) : undefined;
      const standing = isConfigured ? standingOf(runtime, board, caller) : {};
      return c.json({ ...(await fullView(runtime, board)), ...standing, outdated });
    })
    .get('/:id/log', async (c) => {
      const { entries } = (await openAfresh(c)).board;
      const field = c.req.query('field');
      return c.json(entries.filter((entry) => field === undefined || entry.field === field));
    })
    .get('/:id/audit', async (c) => {
      const { board, seal } = await openAfresh(c);
      return c.json(board.audit(seal));
    })
    .get('/:id/report', async (c) => {
      const { board } = await incidentIn(runtime, c, 'read');
      const { reportOf } = await import('../../shared/report/report.ts');
      return c.body(reportOf(await fullView(runtime, board), [...board.entries]), 200, {
        'Content-Type': 'text/markdown; charset=utf-8',
      });
    })
    .post('/:id/takeover', async (c) => {
      const { board, caller } = await incidentIn(runtime, c, 'decide');
      await takeOver(runtime, board, caller.name, (await jsonBody(c, takeoverRequestSchema)).holdFor);
      return c.json(await fullView(runtime, board));
    })
    .post('/:id/release', async (c) => {
      const { board, caller } = await incidentIn(runtime, c, 'decide');
      await release(runtime, board, caller.name, (await jsonBody(c, releaseRequestSchema)).holder ?? caller.name);
      return c.json(await fullView(runtime, board));
    })
    .post('/:id/notes', async (c) => {
      const { board, caller } = await incidentIn(runtime, c, 'decide');
      await addNote(runtime, board, caller.name, await jsonBody(c, noteRequestSchema));
      return c.json(await fullView(runtime, board));
    });
}
