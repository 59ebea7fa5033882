import { readdirSync, readFileSync } from 'node:fs';
import { parse } from 'node:path';
import { marked } from 'marked';
import { describe, expect, it } from 'vitest';
import { inHindsight } from '../../../shared/evidence/in-hindsight.ts';
import { quotation } from '../../../shared/report/markdown.ts';
import { timelineOf } from '../../../shared/report/timeline.ts';
import { remedyFor } from '../../../shared/rules/mending.ts';
import { citationLine, citationWords } from '../../../shared/views/citation.ts';
import { RECORDINGS, recordingFile, replay } from '../../recorded/recording.ts';

const recorded = (name) => JSON.parse(readFileSync(recordingFile(name), 'utf8'));
const stateOf = (evidence, diagnosis) => ({
  diagnosis,
  ...Object.fromEntries(evidence.map((item) => [`evidence:${item.id}`, item])),
});

describe('of every recorded outage', () => {
  const all = readdirSync(RECORDINGS).map((file) => {
    const recording = recorded(parse(file).name);
    return { name: parse(file).name, recording, diagnosis: replay(recording).diagnosis };
  });

  it('no citation shows a path or a bare code', () => {
    const lines = all.flatMap(({ recording, diagnosis }) =>
      ['rules', 'model'].flatMap((by) =>
        diagnosis.citations.map((citation) => citationLine(citationWords(citation, recording.evidence, by))),
      ),
    );
    expect(lines.length).toBeGreaterThan(400);
    expect(
      lines.filter((line) => /data\.\w|: "?(full|tls|auth|refused|timeout|body|true|false)"? \[/.test(line)),
    ).toEqual([]);
  });

  it("only the probe's own faults become gaps, and that changes no diagnosis", () => {
    const changed = all.flatMap(({ name, recording, diagnosis }) => {
      const evidence = recording.evidence.map((item) => inHindsight(item, stateOf(recording.evidence, diagnosis)));
      if (evidence.every((item, index) => item.status === recording.evidence[index].status)) return [];
      expect(replay({ ...recording, evidence }).diagnosis).toEqual(diagnosis);
      return name;
    });
    expect(changed).toEqual(['blind-probe']);
  });
});

it('a login that worked before the fix, and is refused after it, is a failure', () => {
  const { evidence } = recorded('blind-probe');
  const refused = evidence.find(({ probe }) => probe === 'dependency:db');
  const later = { ...refused, id: 'verify-9/dependency:db', round: 'verify-9' };
  const diagnosis = { citations: [], gaps: [] };
  expect(inHindsight(later, stateOf([{ ...refused, ok: true }], diagnosis)).ok).toBe(false);
});

it('a log that the release read after a fix is dated from the fix', () => {
  const item = {
    round: 'verify-9',
    summary: 'No errors during the incident, in 45 lines read',
    data: { kind: 'logs' },
  };
  expect(inHindsight(item, {}).summary).toBe('No errors since the fix');
});

it.each([
  ['logs:login.log', 'The log file /var/log/login.log does not exist', /path or name under services\.shop\.logs/],
  ['logs:a.log', 'The log file /a.log may not be read by this user', /access to what services\.shop\.logs names/],
  ['process', 'Could not look: /run/a.pid does not exist', /services\.shop\.runsOn\.pidFile/],
  ['changes:deploys', 'Could not look: /srv/deploys does not exist', /services\.shop\.changes/],
  ['ecs', 'User: arn:aws:iam::1:role/X is not authorized to perform: ecs:ListTasks on it', /^Allow ecs:ListTasks to/],
  ['prometheus:errors', 'Prometheus answered HTTP 401.', /token or the secret under services\.shop\.metrics/],
  [
    'dependency:db',
    "PostgreSQL refused the probe's credentials: role x does not exist",
    /credentials .*dependencies\.db/,
  ],
  ['dependency:db', "Could not look: ENOENT: no such file, open 'ca.pem'", /path or name .*dependencies\.db/],
  ['dependency:db', "sessions are hidden: GRANT pg_monitor to the probe's user", /GRANT pg_monitor to the user of/],
  ['prometheus:memory', 'the query reaches 5,370,000,000, but', /^Correct the query under services\.shop\.metrics/],
  ['dependency:db', 'Something new', /^Check services\.shop\.dependencies\.db/],
])('the gap of %s, "%s", says what to mend', (probe, summary, remedy) => {
  const service = { name: 'shop', dependencies: { db: {} }, changes: [{ file: '/srv/deploys' }] };
  const subject = probe.startsWith('dependency') ? 'db' : 'shop';
  expect(remedyFor({ probe, subject, summary, status: 'failed' }, service)).toMatch(remedy);
});

it('the timeline folds rows that alternate, or differ in a number, but not across a step', () => {
  const check = (ms) => ['verification:v', { passed: false, streak: 0, needed: 3, waitingFor: [`503 in ${ms} ms`] }];
  const alarm = (state, name) => ['alert:k', { key: 'k', source: 'cloudwatch', name, state }];
  const events = [
    ...[alarm('firing', 'pod-1'), alarm('firing', 'pod-2'), ['actionStarted', {}]],
    ...[check(9), alarm('resolved', 'pod-1'), check('1,200'), alarm('firing', 'pod-1'), check(7)],
    ...[alarm('resolved', 'pod-1'), check(12)],
  ];
  const entries = events.map(([field, value], seq) => {
    const at = `2026-03-01T12:00:0${seq}.000Z`;
    return { seq, at, field, value: { round: 'v', at, ...value } };
  });
  const rows = String(timelineOf(entries)).split('\n').slice(2);
  expect(rows.map((row) => row.split(' | ')[1])).toEqual([
    'Alarm `pod-1` fired (2 times, the last at 12:00:01, with `pod-2`)',
    'The action started',
    'Alarm `pod-1` cleared (2 times, the last at 12:00:08)',
    'Alarm `pod-1` fired',
    'Checks did not pass: 503 in 12 ms (4 times, the first at 12:00:03)',
  ]);
});

it('a quotation keeps its line breaks, and stays text', () => {
  const html = marked.parse(String(quotation('one\r\n# two\n---\n\n    <b>three</b>\n1. four')));
  expect(html.replaceAll('\n', '')).toBe(
    '<blockquote><p>one<br># two<br>---</p><p>&lt;b&gt;three&lt;/b&gt;<br>1. four</p></blockquote>',
  );
});
