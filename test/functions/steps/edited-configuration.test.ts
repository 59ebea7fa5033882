import { describe, expect, it } from 'vitest';
import { renderIncident } from '../../../cli/render/incident.ts';
import { wake } from '../../../functions/executions.ts';
import { approvalsOf, recordApproval } from '../../../functions/storage/approvals.ts';
import { Partition } from '../../../functions/storage/control.ts';
import { fingerprintKeys } from '../../../functions/storage/partitions.ts';
import { hashOf } from '../../../shared/hash.ts';
import { digestOf } from '../../../shared/incident/digest.ts';
import { alarmEvent } from '../../support/alarm-event.ts';
import { runEngine } from '../../support/engine.ts';
import { startTown } from '../../support/town.ts';

const SCRIPT = 'echo >> db.runs; : > db.up';

/** Proposes a command with these further arguments, and starts again once `edit` has changed the configuration. */
async function restartAfter(edit, args = ['--credentials', 'staging.json'], meddle = () => {}) {
  const town = await startTown(['db', 'other']);
  const service = town.service({ verify: { passes: 1, every: '1s' } });
  service.actions.restart.command = ['sh', '-c', SCRIPT, 'sh', ...args];
  const first = await runEngine({ services: { shop: service } });
  const { id } = await first.proposed((await first.api.deliverAlarm(alarmEvent('shop'))).alerts[0].incident);
  await first.engine.settled();
  await meddle(first.engine.runtime, id, service);
  await first.engine.stop();

  const config = { services: { shop: service }, notify: town.notify };
  edit(service, town, config);
  return { run: await runEngine(config, { dataFolder: first.dataFolder }), id, town };
}

async function approveAfter(...given) {
  const { run, id, town } = await restartAfter(...given);
  const { outdated, proposal } = await run.api.incident(id);
  const refusal = await run.api.decide(id, { decision: 'approve', digest: proposal.digest }).then(
    () => undefined,
    (error) => error,
  );
  const { status, ending, outcome } = await run.closed(id);
  return { status, ending, outcome, proposal, outdated, refusal, runs: town.runs(), run, id };
}

const setLast = (value) => (service) => service.actions.restart.command.splice(-1, 1, value);
const EDITS = [
  ['its runbook entry is removed', (service) => service.runbook.pop()],
  ['its runbook entry is for another cause', (service) => Object.assign(service.runbook[0], { cause: 'service-down' })],
  [
    'its dependency has moved',
    (service, town) => Object.assign(service, { dependencies: town.service({ backend: 'other' }).dependencies }),
  ],
  ['its script is edited', (service) => service.actions.restart.command.splice(2, 1, `${SCRIPT}; true`)],
];
const notRun = {
  status: 'escalated',
  runs: 0,
  outdated: expect.stringContaining('configuration has changed'),
  refusal: { status: 409 },
  outcome: { result: 'withdrawn' },
  ending: { reason: expect.stringContaining('configuration has changed') },
};

describe.each([
  ['the service only observes', (service) => Object.assign(service, { mode: 'observe' }), 'only observes shop'],
  [
    'everything only observes',
    (_service, _town, config) => Object.assign(config, { mode: 'observe' }),
    'only observes',
  ],
  [
    'the action is removed',
    (service) => Object.assign(service, { actions: {}, runbook: [] }),
    'no longer has that action',
  ],
  [
    'the service is renamed',
    (service, _town, config) => Object.assign(config, { services: { store: service } }),
    'shop is no longer in the configuration',
  ],
])('a waiting proposal, once %s,', (_what, edit, why) => {
  const ended = {
    status: 'escalated',
    outcome: { result: 'withdrawn' },
    ending: { reason: expect.stringContaining(why) },
  };

  it('says so, offers no command, and takes no approval', async () => {
    const { run, id, town } = await restartAfter(edit);
    const incident = await run.api.incident(id);
    expect(renderIncident(incident)).toContain(why);
    expect(renderIncident(incident)).not.toContain('pizarra approve');
    const { digest } = incident.proposal;
    await expect(run.api.decide(id, { decision: 'approve', digest })).rejects.toThrow(why);
    expect(await run.closed(id)).toMatchObject(ended);
    expect(await approvalsOf(run.engine.runtime.approvals, { incident: id, digest })).toEqual([]);
    expect(town.runs()).toBe(0);
  });

  it('is withdrawn when the workflow next wakes, and a person is paged', async () => {
    const { run, id, town } = await restartAfter(edit);
    await wake(run.engine.runtime, id);
    expect(await run.closed(id)).toMatchObject(ended);
    expect(town.delivered).toMatchObject([{ kind: 'closed', urgency: 'page' }]);
  });
});

describe('an approved action', () => {
  it('does not run if the configuration changes after the approval', async () => {
    const approve = async (runtime, id) => {
      const board = await runtime.boards.open(id);
      const approval = { by: 'someone', digest: board.state.proposal.digest };
      await recordApproval(runtime.approvals, { incident: id, ...approval }, new Date());
      await board.write('api', { outcome: { result: 'approved', at: new Date().toISOString(), ...approval } });
    };
    const { run, id, town } = await restartAfter((service) => Object.assign(service, { mode: 'observe' }), [], approve);
    await wake(run.engine.runtime, id);
    expect((await run.closed(id)).ending.reason).toBe('restart did not run: Pizarra now only observes shop.');
    expect(town.runs()).toBe(0);
  });

  it.each([
    ...EDITS,
    ['an argument that is redacted is edited', setLast('prod.json')],
    [
      'its dependency is another at the same address',
      (service) => Object.assign(service.dependencies.backend, { url: `${service.dependencies.backend.url}2` }),
    ],
  ])('does not run once %s', async (_what, edit) => {
    expect(await approveAfter(edit)).toMatchObject(notRun);
  });

  it('runs after edits that do not concern it, and leaves nothing by which to guess its secret', async () => {
    const edit = (service) => service.runbook.unshift({ cause: 'dependency-down', notes: 'Ask the owners.' });
    const [one, two] = await Promise.all([approveAfter(edit), approveAfter(edit)]);
    expect([one.status, one.runs]).toEqual(['resolved', 1]);
    expect(JSON.stringify(await one.run.api.log(one.id))).not.toContain('staging.json');
    expect(one.proposal.fingerprint).not.toBe(two.proposal.fingerprint);
    expect(await fingerprintKeys(one.run.engine.runtime.control).list()).toEqual([]);
  });

  it('shows the program that follows a secret', async () => {
    const { proposal } = await approveAfter(() => {}, ['PGPASSWORD=hunter2x', 'pg_ctl', 'restart']);
    expect(proposal.target).toContain('PGPASSWORD=[redacted] pg_ctl restart');
  });
});

describe('a proposal that version 0.1 left waiting', () => {
  // That version redacted the first of these, and not the second.
  const ARGS = ['--password', 'hunter2x', 'STRIPE_KEY=abc123def456'];

  async function asReleased({ boards, control }, id, service) {
    const board = await boards.open(id);
    const { fingerprint, ...proposal } = board.state.proposal;
    const command = service.actions.restart.command.with(-2, '[redacted]');
    proposal.definition = hashOf({ ...service.actions.restart, command, timeout: 300_000 }).slice(0, 16);
    await board.write('consult_runbook', { proposal: { ...proposal, digest: digestOf(id, proposal) } });
    const lock = { incident: id, cause: 'dependency-down', actionTimeoutMs: 320_000 };
    await new Partition(control, 'locks').put(proposal.resource, lock);
    await fingerprintKeys(control).delete(id);
  }

  it('runs', async () => {
    expect(await approveAfter(() => {}, ARGS, asReleased)).toMatchObject({ status: 'resolved', runs: 1 });
  });

  const ADDED = ['an argument is added after a secret', (service) => service.actions.restart.command.push('--all')];
  it.each([...EDITS, ADDED])('does not run once %s', async (_what, edit) => {
    expect(await approveAfter(edit, ARGS, asReleased)).toMatchObject(notRun);
  });
});
