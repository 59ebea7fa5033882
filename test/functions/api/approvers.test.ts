import { describe, expect, it } from 'vitest';
import { callerOf } from '../../../functions/api/gateway-caller.ts';
import { gatewayEventSchema } from '../../../functions/api/gateway-event.ts';
import { slackCaller } from '../../../functions/approvers/people.ts';
import { wake } from '../../../functions/executions.ts';
import { recordApproval } from '../../../functions/storage/approvals.ts';
import { machineUser } from '../../../local/engine/local-callers.ts';
import { alarmEvent } from '../../support/alarm-event.ts';
import { runEngine } from '../../support/engine.ts';
import { signed, signedIn } from '../../support/gateway-events.ts';
import { startTown } from '../../support/town.ts';

const SETTINGS = { console: { approversGroup: 'approvers', viewersGroup: 'staff' }, secrets: {} };
const IAM = 'arn:aws:iam::123456789012';
const STS = 'arn:aws:sts::123456789012:assumed-role';
const PEOPLE = {
  'Ana@example.com': { slack: 'U0ANA', iam: [`${IAM}:user/ana`, `${IAM}:role/staff/ana-admin`], cognito: 'Okta_ana' },
  'ben@example.com': { slack: 'U0BEN', groups: ['payments'] },
};
const MINUTE = 60_000;

/** `shop` has a proposal waiting. `approvals` gives each service's rule; all but `blog` share one backend. */
async function waiting(approvals, people = PEOPLE) {
  const town = await startTown(['db', 'other']);
  const configWith = (rules) => {
    const services = Object.entries(rules).map(([name, approval]) => {
      const backend = name === 'blog' ? 'other' : 'db';
      return [name, town.service({ approval, backend, verify: { passes: 1, every: '1s' } })];
    });
    return { services: Object.fromEntries(services), people };
  };
  let run = await runEngine(configWith(approvals));
  const { id, proposal } = await run.proposed((await run.api.deliverAlarm(alarmEvent('shop'))).alerts[0].incident);
  const { digest } = proposal;
  const runtime = () => run.engine.runtime;
  const callerIn = (event) => callerOf(gatewayEventSchema.parse(event), SETTINGS, runtime().config);
  const as = async (caller) => run.as(await caller);
  const decide = (decision) => async (caller) =>
    (await as(caller)).decide(id, { decision, digest }).then(
      (incident) => ({ code: 200, ...incident }),
      (error) => ({ code: error.status, message: error.message }),
    );
  return {
    id,
    town,
    proposal,
    runtime,
    as,
    approve: decide('approve'),
    reject: decide('reject'),
    closed: () => run.closed(id),
    user(name, groups = 'approvers', claims = {}) {
      const own = { email: `${name}@example.com`, sub: name, 'cognito:username': name };
      return callerIn(signedIn({ ...own, 'cognito:groups': `[${groups}]`, ...claims }, 'GET /api/session'));
    },
    iam(userArn) {
      const event = signed('GET /api/session');
      event.requestContext.authorizer.iam.userArn = userArn;
      return callerIn(event);
    },
    slack: (member) => slackCaller(runtime().config, member),
    addRow: (name, msAgo = 0) =>
      recordApproval(
        runtime().approvals,
        { incident: id, digest, by: `${name}@example.com`, person: `${name}@example.com` },
        new Date(Date.now() - msAgo),
      ),
    async restartWith(rules) {
      await run.engine.settled();
      await run.engine.stop();
      run = await runEngine(configWith(rules), { dataFolder: run.dataFolder });
    },
  };
}

const STILL_WAITING = { code: 200, status: 'awaiting-approval', outcome: null };

describe('a count of two', () => {
  it('takes one person once, however they come, and runs with the second', async () => {
    const { approve, user, iam, slack, town, closed } = await waiting({ shop: { count: 2 } });
    expect(await approve(user('ana'))).toMatchObject({
      ...STILL_WAITING,
      cannotApprove: expect.stringContaining('has approved this'),
    });

    const again = [
      user('ANA'),
      user('ana', 'approvers', { email: 'ana+2@example.com' }),
      user('Okta_ana', 'approvers', { email_verified: 'false' }),
      slack('U0ANA'),
      iam(`${IAM}:user/people/ana`),
      iam(`${STS}/ana-admin/ben@example.com`),
    ];
    for (const caller of again) {
      expect(await approve(caller)).toEqual({ code: 409, message: expect.stringMatching(/counts once.*1 of 2/) });
    }
    const unknown = [
      user('cy', 'approvers', { email_verified: 'false' }),
      user('cy@example.com', 'approvers', { email: undefined }),
      iam(`${STS}/OnCall/ben@example.com`),
      iam(`${IAM}:user/cy`),
    ];
    for (const caller of unknown) {
      expect(await approve(caller)).toEqual({
        code: 403,
        message: expect.stringMatching(/which person.*under people/),
      });
    }
    expect(town.runs()).toBe(0);

    await approve(user('ben'));
    const { status, approvals } = await closed();
    expect([status, town.runs()]).toEqual(['resolved', 1]);
    expect(approvals.map(({ by }) => by)).toEqual(['ana@example.com', 'ben@example.com']);
  });

  it('counts both of two who approve at once, and writes one outcome', async () => {
    const { approve, user, town, closed, runtime, id } = await waiting({ shop: { count: 2 } });
    const answers = await Promise.all([approve(user('ana')), approve(user('ben'))]);
    expect(answers.map(({ code }) => code)).toEqual([200, 200]);
    expect((await closed()).approvals).toHaveLength(2);
    expect([(await runtime().boards.open(id)).historyOf('outcome').length, town.runs()]).toEqual([1, 1]);
  });

  it('ends with one rejection, even by an identity that could not approve', async () => {
    const { approve, reject, user, iam, town, closed } = await waiting({ shop: { count: 2 } });
    await approve(user('ana'));
    await reject(iam(`${STS}/OnCall/laptop`));
    expect(await approve(user('ben'))).toMatchObject({ code: 409 });
    expect([(await closed()).status, town.runs()]).toEqual(['rejected', 0]);
  });

  it.each([
    ['the next approver', ['ana']],
    ['a repeat', ['ana', 'ben']],
  ])('lets %s take up rows that a crash kept off the blackboard twenty minutes ago', async (_who, names) => {
    const { approve, user, addRow, closed } = await waiting({ shop: { count: 2 } });
    for (const name of names) await addRow(name, 20 * MINUTE);
    await approve(user('ben'));
    expect(await closed()).toMatchObject({
      status: 'resolved',
      approvals: [{ by: 'ana@example.com' }, { by: 'ben@example.com' }],
    });
  });

  it('does not run on a second approval that is only on the blackboard', async () => {
    const { approve, user, runtime, id, proposal, town, closed } = await waiting({ shop: { count: 2 } });
    await approve(user('ana'));
    const at = new Date().toISOString();
    await (await runtime().boards.open(id)).write('api', {
      'approval:ben': { by: 'ben@example.com', person: 'ben@example.com', at },
      outcome: { result: 'approved', by: 'ana@example.com', digest: proposal.digest, at },
    });
    await wake(runtime(), id);
    expect((await closed()).ending.reason).toContain('2 different people, and has 1 of 2');
    expect(town.runs()).toBe(0);
  });

  it('applies once it is set while a proposal waits', async () => {
    const { approve, user, restartWith, closed } = await waiting({ shop: {} });
    await restartWith({ shop: { count: 2 } });
    expect(await approve(user('ana'))).toMatchObject({ ...STILL_WAITING, approvalRule: { count: 2 } });
    await approve(user('ben'));
    expect((await closed()).status).toBe('resolved');
  });

  it('still applies to a waiting proposal once it is lowered', async () => {
    const { approve, user, restartWith } = await waiting({ shop: { count: 2 } });
    await restartWith({ shop: {} });
    expect(await approve(user('ana'))).toMatchObject(STILL_WAITING);
  });

  it('adds nobody to a local user who is not listed, as they could be the one in Slack', async () => {
    const { approve, slack } = await waiting({ shop: { count: 2 } });
    const { cannotApprove } = await approve(machineUser());
    expect(cannotApprove).toContain('Local mode knows one person');
    expect(await approve(slack('U0ANA'))).toMatchObject(STILL_WAITING);
  });
});

describe("a service's own group", () => {
  it('decides there in place of the general approvers, and makes changes nowhere else', async () => {
    const { approve, reject, user, iam, slack, as, id, closed } = await waiting({
      shop: { group: 'payments' },
      blog: {},
    });
    for (const outsider of [user('ana'), slack('U0ANA'), iam(`${STS}/OnCall/payments`), machineUser()]) {
      const refusal = { code: 403, message: expect.stringContaining('not in the group payments') };
      expect([await approve(outsider), await reject(outsider)]).toEqual([refusal, refusal]);
    }
    expect((await (await as(user('ana'))).incident(id)).cannotApprove).toContain('payments');

    const member = await as(user('cy', 'payments'));
    expect(await member.session()).toMatchObject({ mayDecide: true, onlyFor: ['shop'] });
    await member.addNote(id, { text: 'Looking.' });
    const other = await (await as(user('ana'))).investigate({ service: 'blog' });
    const elsewhere = [
      () => member.investigate({ service: 'blog' }),
      () => member.takeOver(other.id),
      () => member.decide(other.id, { decision: 'reject', digest: '' }),
      () => member.testChannels(),
    ];
    for (const attempt of elsewhere) await expect(attempt()).rejects.toMatchObject({ status: 403 });

    await approve(slack('U0BEN'));
    expect(await closed()).toMatchObject({ status: 'resolved', outcome: { by: 'ben@example.com' } });
  });

  it('has its say on a resource that it shares, though it has no alarm', async () => {
    const rules = { shop: {}, pay: { count: 2, group: 'payments' }, ledger: { group: 'data' }, blog: { count: 9 } };
    const { approve, user, proposal, town, closed } = await waiting(rules);
    expect(proposal.approval).toEqual({
      count: 2,
      groups: ['data', 'payments'],
      shares: [1, 2],
    });
    expect(await approve(user('ana'))).toMatchObject({ code: 403 });
    expect(await approve(user('ben', 'payments'))).toMatchObject(STILL_WAITING);
    expect(await approve(user('cy', 'data'))).toMatchObject(STILL_WAITING);
    // Having joined the group since.
    await approve(user('cy', 'data payments'));
    expect([(await closed()).status, town.runs()]).toEqual(['resolved', 1]);
  });

  it('gains no say from a follower that is only on the blackboard', async () => {
    const { approve, user, runtime, id } = await waiting({ shop: {}, blog: { group: 'payments' } });
    await (await runtime().boards.open(id)).write('api', { 'follower:x': { id, service: 'blog' } });
    expect(await approve(user('ben', 'payments'))).toMatchObject({ code: 403 });
  });

  it("does not keep another service's approvers from rejecting their own proposal", async () => {
    const { reject, user } = await waiting({ shop: {}, pay: { group: 'payments' } });
    expect(await reject(user('ana'))).toMatchObject({ code: 200, status: 'rejected' });
  });
});
