import { expect, it } from 'vitest';
import { alarmEvent } from '../support/alarm-event.ts';
import { shopFolder } from '../support/shop-folder.ts';

it('with no serve, shows what observe mode would have proposed, and how people judged it', async () => {
  const { run, write } = await shopFolder({}, { mode: 'observe' });
  const [{ incident: id }] = (await run('alarm', write('alarm.json', alarmEvent('shop')), '--json')).json().alerts;

  expect(
    (await run('note', id, 'It was \u001b[2Jthe disk', '--real-cause', 'disk-full', '--json')).json(),
  ).toMatchObject({
    id,
    notes: [{ text: expect.stringContaining('the disk') }],
    judgement: { verdict: 'wrong', realCause: 'disk-full' },
  });
  expect((await run('note', id, '--right', '--fixed')).stdout).toMatch(
    /judged the diagnosis \(dependency-down\) right\.\n.*marked it fixed/,
  );
  const { stdout } = await run('stats', '--since', '1h');
  expect(stdout).toMatch(/Judged +1: 1 right, 0 wrong, 0 false alarms/);
  expect(stdout).toMatch(/Would have been proposed.*\n.*\n +shop +\S+ +1 +1 of 1\n/);

  const refusals = {
    'Say what to record': ['note', id],
    'Did you mean "disk-full"': ['note', id, '--real-cause', 'disk-ful'],
    'cannot be used with': ['note', id, '--right', '--wrong'],
    'a duration such as 30d': ['stats', '--since', 'lately'],
  };
  for (const [words, args] of Object.entries(refusals))
    expect(await run(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
});
