import { expect, it } from 'vitest';
import { agentClient } from '../../shared/contract/agent-client.ts';
import { checkService, readLogs, startShop } from '../end-to-end/model/shop.ts';
import { alarmEvent } from '../support/alarm-event.ts';
import { runEngine } from '../support/engine.ts';
import { createChaos, RUNS, SEED } from './chaos.ts';
import { inspectLog, stillOpen } from './invariants.ts';

const INCIDENTS = Math.ceil(RUNS / 4);
const AT_ONCE = 26;
const TOKENS = { input: 1000, output: 20 };
const citations = [{ evidence: 'endpoint:/orders', path: 'data.statusCode', value: 200 }];
const CALLS = [readLogs(), checkService, ['check_dependency', {}], ['no_such_tool', {}]];

/** Asks for evidence and then concludes. Like a real model, it does not answer the same prompt the same way twice. */
function reply({ body }, number) {
  const looked = body.messages.some(({ role }) => role === 'tool');
  const conclusion = { cause: 'schema-mismatch', subject: /"service":"(\w+)"/.exec(body.messages[1].content)?.[1] };
  const calls = looked
    ? [['conclude', { ...conclusion, summary: 'A column is missing.', citations }]]
    : [0, 1].map((n) => CALLS[(number + n) % CALLS.length]);
  return { calls, tokens: TOKENS.input };
}

async function judge(api, id) {
  const { status, investigation, evidence, diagnosis } = await api.incident(id);
  const { faults: broken } = await inspectLog(api, id);
  if (status !== 'escalated') broken.push(`ended as ${status}`);
  if (!investigation?.end) broken.push('an investigation without an end');
  if ((investigation?.end?.result === 'accepted') !== (diagnosis?.by === 'model')) broken.push('a conclusion lost');
  // A step that crashed after its turn was written ends the investigation, with that turn's calls not run.
  const turns = investigation?.turns.slice(0, -1) ?? [];
  for (const { request, round } of turns.flatMap((turn) => turn.calls).filter((call) => call.request)) {
    const results = evidence.filter((item) => item.round === round);
    if (results.length === 0 || results.some(({ tool }) => tool !== request.tool))
      broken.push('a call without its result');
  }
  return { broken, result: investigation?.end?.result };
}

it(`keeps the model's record and budget true through ${INCIDENTS} investigations with faults`, {
  timeout: 900_000,
}, async () => {
  const shop = await startShop('ollama', { limits: { dailyTokens: 100_000_000 } });
  const requests = shop.model.play(reply);
  const names = Array.from({ length: INCIDENTS }, (_, n) => `b${n}`);
  const services = Object.fromEntries(names.map((name) => [name, shop.config.services.shop]));
  const chaos = createChaos(SEED, { doubled: 'ask-model' });
  const { api, engine } = await runEngine({ ...shop.config, services }, { taps: chaos.taps, skipWaits: false });
  chaos.runtime = engine.runtime;

  const ids = [];
  for (const name of names) {
    ids.push((await api.deliverAlarm(alarmEvent(name))).alerts[0].incident);
    if (ids.length % AT_ONCE === 0) await engine.settled();
  }
  await engine.settled();
  chaos.on = false;
  await engine.sweep();

  const verdicts = await Promise.all(ids.map((id) => judge(api, id)));
  console.info(`${INCIDENTS} investigations, ${chaos.count} faults at ${chaos.had.size} places`);
  expect(verdicts.flatMap(({ broken }, n) => broken.map((what) => `${names[n]}: ${what}`))).toEqual([]);
  expect(verdicts.map(({ result }) => result)).toEqual(expect.arrayContaining(['accepted', 'unavailable']));
  expect(await stillOpen(engine.runtime)).toBe(0);
  const { today } = await agentClient(api).status('investigator');
  expect(today.tokens, 'tokens charged').toBeGreaterThanOrEqual(requests.length * (TOKENS.input + TOKENS.output));
  expect([...chaos.denied], 'calls that the deployed roles could not make').toEqual([]);
  expect(chaos.spared(), 'places that were spared a kind of fault').toEqual([]);
});
