import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { conclude, readLogs, watchShop } from './shop.ts';

const UNSURE = conclude({ cause: 'inconclusive', citations: [] });

it('spends tokens in a line over 20 turns, not on a curve, and stops at maxSteps', async () => {
  const shop = await watchShop('bedrock', { limits: { maxSteps: 20, runTokens: 1_000_000, deadline: '10m' } });
  const requests = shop.model.play((_request, number) => {
    const line = `INFO news of kind ${String.fromCharCode(96 + number)} ${'and a good deal of detail '.repeat(4)}\n`;
    writeFileSync(join(shop.folder, 'api.log'), line.repeat(20));
    return { calls: [readLogs()] };
  });
  const { investigation } = await shop.alarm();
  expect(investigation.end).toMatchObject({ guard: 'stuck', reason: expect.stringMatching(/in 20 steps/) });

  const tokens = requests.map((request) => request.tokens);
  const total = (from, to) => tokens.slice(from, to).reduce((sum, count) => sum + count);
  const perTurn = tokens[2] - tokens[1];
  expect(perTurn).toBeGreaterThan(500);
  // With the whole history in each prompt, every five turns would cost 25 * perTurn more than the five before.
  expect(total(15, 20) - total(10, 15)).toBeLessThan(perTurn);
  expect(total(10, 15) - total(5, 10)).toBeLessThan(perTurn);
  for (let turn = 1; turn < 20; turn++) expect(requests[19].prompt).toContain(`model-${turn}-1/logs:api.log`);
  expect(requests[19].last.at(-1)).toMatch(/last step/);
});

it('ends one investigation that would pass runTokens, and pauses nothing', async () => {
  const shop = await watchShop('ollama', { limits: { runTokens: 20_000 } });
  const requests = shop.model.play({ calls: [readLogs()], tokens: 19_000 });
  expect((await shop.alarm()).investigation.end).toMatchObject({ result: 'stopped', guard: 'budget' });
  expect(requests).toHaveLength(1);
  expect((await shop.investigator()).paused).toBe(false);
});

it('is paused by lasting growth and not by one large incident, and the rules work on', async () => {
  const shop = await watchShop('ollama');
  const investigate = async (tokens) => {
    shop.model.play({ calls: [UNSURE], tokens: tokens - 20 });
    return (await shop.alarm()).investigation.end;
  };
  for (const tokens of [1000, 1000, 1000, 1000, 1000, 50_000, 1000, 2000, 2000]) {
    expect((await investigate(tokens)).guard).toBeUndefined();
  }
  expect(await investigate(2000)).toMatchObject({ result: 'accepted', guard: 'growth' });
  expect(shop.notices.at(-1).lines.join()).toMatch(/100% over its baseline of 1,000/);
  expect(await shop.investigator()).toMatchObject({ paused: true, baseline: 1000 });

  const requests = shop.model.play({ calls: [UNSURE] });
  expect(await shop.alarm()).toMatchObject({
    diagnosis: { by: 'rules' },
    investigation: { end: { result: 'stopped' } },
  });
  expect(requests).toEqual([]);
  await shop.agents.resume('investigator');
  expect((await investigate(1000)).result).toBe('accepted');
});

it.each([
  ['one more log line each turn', (turn) => 10 + turn],
  ['twenty more each turn', (turn) => 30 + 20 * turn],
  ['a line more or less', (turn) => [20, 22, 21, 23, 19, 24][turn % 6]],
])('stops a model that asks for %s', async (_what, linesIn) => {
  const word = (n) => [...String(n)].map((digit) => 'abcdefghij'[digit]).join('');
  const shop = await watchShop('ollama', { logLines: Array.from({ length: 200 }, (_, n) => `sold ${word(n)}`) });
  const requests = shop.model.play((_request, turn) => ({ calls: [readLogs(linesIn(turn))] }));
  expect((await shop.alarm()).investigation.end).toMatchObject({ result: 'stopped', guard: 'stuck' });
  expect(requests).toHaveLength(4);
});
