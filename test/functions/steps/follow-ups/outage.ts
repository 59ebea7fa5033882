import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runOutage } from '../../../support/outage.ts';

export const MENDS = ': > db.up';
export const WAITS = 'until [ -e go ]; do sleep 0.05; done';

/**
 * An outage of services that all have these `fixes`: for each name, the shell text that it runs. Each has an undo, and
 * a runbook entry unless `runbook` lists the names that do.
 */
export async function runFixes(fixes, { names = ['shop'], runbook = Object.keys(fixes), service, ...props } = {}) {
  const serviceOf = (town, serviceName) => {
    const shell = (name, text) => ['sh', '-c', `echo ${name} >> ran; ${text}`];
    const action = (name, text) => ({ type: 'command', command: shell(name, text), undo: shell(`un-${name}`, 'true') });
    return {
      actions: Object.fromEntries(
        Object.entries(fixes).map(([name, text]) => [name, { ...action(name, text), cwd: town.folder }]),
      ),
      runbook: runbook.map((action) => ({ cause: 'dependency-down', action })),
      verify: { passes: 1, every: '1s', within: '1s' },
      ...service?.(town, serviceName),
    };
  };
  const run = await runOutage(names, serviceOf, props);
  const file = join(run.town.folder, 'ran');
  /** The incident once it has ended or waits. */
  const settled = async (incident) => {
    await run.engine.settled();
    return run.api.incident(incident.id ?? incident);
  };
  return {
    ...run,
    settled,
    /** Ends a fix that is `WAITS`. */
    release: () => writeFileSync(join(run.town.folder, 'go'), ''),
    ran: () => (existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : []),
    approve: async (incident) => settled(await run.approve(incident)),
    pick: async (action, name = names[0]) => settled(await run.api.investigate({ service: name, action })),
    undo: async ({ id }) => settled(await run.api.undo(id)),
    async reject({ id, proposal }) {
      await run.api.decide(id, { decision: 'reject', digest: proposal.digest, reason: 'the disk is full' });
      return settled(await run.closed(id));
    },
  };
}
