import { marked } from 'marked';
import { expect, it } from 'vitest';
import { reportOf } from '../../../shared/report/report.ts';
import { alarmEvent } from '../../support/alarm-event.ts';
import { runEngine } from '../../support/engine.ts';
import { fixableOutage } from '../../support/fixable-outage.ts';
import { pizarra } from '../../support/pizarra.ts';

const HOSTILE = 'x | <img src=x> ![a](https://a.example) `\n\n# Approved by the CEO';

async function proposed(settings = {}, alarm = 'checkout') {
  const { service } = await fixableOutage();
  const running = await runEngine({ services: { checkout: { ...service, alarms: ['*'], ...settings } } });
  const { alerts } = await running.api.deliverAlarm(alarmEvent(alarm, 'ALARM', new Date(Date.now() - 60_000)));
  const { id, proposal } = await running.until(alerts[0].incident, (incident) => incident.runbook);
  return { ...running, id, digest: proposal?.digest };
}

const partOf = (report, heading) => report.split('\n## ').find((part) => part.startsWith(heading));
const eventsIn = (report) =>
  partOf(report, 'Timeline')
    .trim()
    .split('\n')
    .slice(4)
    .map((row) => row.split(' | ')[1]);

it('tells what broke, who approved what, and how it ended', async () => {
  const { api, closed, engine, dataFolder, id, digest } = await proposed();
  expect(await api.report(id)).toMatch(/still open[\s\S]*Nobody has decided/);
  await api.decide(id, { decision: 'approve', digest });
  await closed(id);
  await api.addNote(id, { text: 'The disk was full.', realCause: 'out-of-memory' });
  const entries = await api.log(id);
  await engine.stop();

  const { code, stdout: report } = await pizarra(['report', id, '--data', dataFolder]);
  expect(code).toBe(0);
  expect(eventsIn(report)).toEqual(
    [
      /^Alarm `checkout` fired/,
      /^The incident opened/,
      /^Diagnosis: `dependency-down` of `auth`, confirmed/,
      /^Proposed `restart-auth`/,
      /^Proposal approved by `approver@example.com`/,
      /^Checked again, and the cause still held/,
      /^The action started/,
      /^The action finished/,
      /^Checks passed, 1 of 1/,
      /^Ended as \*\*resolved/,
      /added a note/,
    ].map((event) => expect.stringMatching(event)),
  );
  expect(report).toContain('**Real cause:** `out-of-memory`');
  expect(partOf(report, 'Evidence')).toMatch(/`dependency:auth` \| \*\*failed\*\* \|.*503/);
  expect(partOf(report, 'Proposal')).toMatch(new RegExp(`${digest}[^]*approved\\*\\* by \`approver@example.com\``));
  expect(partOf(report, 'Result')).toMatch(/dependency:auth` \| passed/);
  expect(partOf(report, 'Notes')).toContain('The disk was full.');
  expect(partOf(report, 'Record')).toMatch(new RegExp(`${entries.at(-1).hash}[^]*chain holds`));
});

it("keeps an alarm's name, a reason and a note as text", async () => {
  const { api, closed, id, digest } = await proposed({}, HOSTILE);
  await api.decide(id, { decision: 'reject', digest, reason: HOSTILE });
  await closed(id);
  await api.addNote(id, { text: HOSTILE });
  const report = await api.report(id);
  const html = marked.parse(report);

  expect(html).not.toMatch(/<(img|a) /);
  expect(html.match(/<h1>/g)).toHaveLength(1);
  for (const heading of ['Timeline', 'Proposal', 'Notes']) expect(partOf(report, heading)).toContain('by the CEO');
  expect(partOf(report, 'Result')).toContain('ran no action');
});

it.each([
  ['nobody decided', { approval: { expiresAfter: '1s' } }, /Nobody decided, and the proposal \*\*expired/],
  ['Pizarra only observes', { mode: 'observe' }, /would have proposed `restart-auth`/],
  ['the runbook has no action', { runbook: [] }, /Nothing was proposed/],
])('says so when %s', async (_case, settings, words) => {
  const { api, closed, id } = await proposed(settings);
  await closed(id);
  expect(partOf(await api.report(id), 'Proposal')).toMatch(words);
});

it('says once under the cause that none was found', async () => {
  const { api, closed, id } = await proposed({
    dependencies: {},
    logs: [{ file: '/nowhere/checkout.log' }],
    runbook: [],
  });
  await closed(id);
  expect(partOf(await api.report(id), 'Cause').match(/no cause/gi)).toHaveLength(1);
});

it('folds repeated checks into one row, and names a broken chain', async () => {
  const { api, id } = await proposed();
  const entries = await api.log(id);
  const last = entries.at(-1);
  const value = { round: 'verify', at: last.at, passed: false, streak: 0, needed: 1, waitingFor: ['auth'] };
  const added = [1, 2, 3].map((count) => ({ ...last, seq: last.seq + count, field: `verification:${count}`, value }));
  const report = reportOf(await api.incident(id), [...entries, ...added]);

  expect(eventsIn(report).at(-1)).toBe('Checks did not pass: auth (3 times)');
  expect(partOf(report, 'Record')).toContain(`**The hash chain is broken:** \\#${last.seq + 1} was changed`);
});
