import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { pizarra } from '../../support/pizarra.ts';
import { describeWithPostgres } from '../../support/postgres.ts';
import { checkService, conclude, readLogs, startShop, watchShop } from './shop.ts';

it('does not ask the model when the rules confirm a cause', async () => {
  const shop = await watchShop('ollama');
  const requests = shop.model.play({ calls: [checkService] });
  shop.api.stop();
  expect(await shop.alarm()).toMatchObject({ diagnosis: { confidence: 'confirmed' }, investigation: null });
  expect(requests).toEqual([]);
});

it("proposes nothing on a model's word unless the runbook allows a suspected cause", async () => {
  const shop = await watchShop('ollama');
  shop.model.play(
    { status: 429 },
    { calls: [readLogs()] },
    { text: 'Slow.' },
    { calls: [conclude({ cause: 'service-slow' })] },
  );
  const incident = await shop.alarm();
  expect(incident).toMatchObject({ status: 'escalated', diagnosis: { cause: 'service-slow', by: 'model' } });
  expect(incident.ending.reason).toMatch(/only suspected/);
  const report = await shop.pizarra.api.report(incident.id);
  expect(report).toContain("In the model's own words:\n\n> A price list has no currency.");
  expect(report.match(/### Log patterns/g)).toHaveLength(1);
});

it("acts on a model's cause only once a person approves, and does not take its word that it worked", async () => {
  const shop = await watchShop('ollama');
  const requests = shop.model.play({ calls: [readLogs()] }, { calls: [conclude()] });
  const { id, proposal } = await shop.alarm();
  expect(shop.acted()).toBe(false);
  await shop.pizarra.api.decide(id, { decision: 'approve', digest: proposal.digest });
  const incident = await shop.pizarra.closed(id);
  expect(shop.acted()).toBe(true);
  // The alarm has not cleared.
  expect(incident.status).toBe('escalated');
  expect(requests).toHaveLength(2);
});

it('takes the cause that a question uncovers to approval, though every check passes', async () => {
  const shop = await watchShop('ollama');
  shop.model.play({ calls: [readLogs()] }, { calls: [conclude()] });
  const { id } = await shop.pizarra.api.investigate({ service: 'shop', question: 'why are prices wrong?' });
  const { diagnosis, proposal } = await shop.pizarra.proposed(id);
  expect(diagnosis).toMatchObject({ cause: 'bad-output', confidence: 'suspected', by: 'model' });
  await shop.pizarra.api.decide(id, { decision: 'approve', digest: proposal.digest });
  const { status, ending } = await shop.pizarra.closed(id);
  expect(shop.acted(), ending.reason).toBe(true);
  // No check had failed, so none can show that it worked.
  expect(status).toBe('escalated');
});

it('lets the rules confirm from what the model asked for, and still counts that run', async () => {
  let ahead = 0;
  const shop = await watchShop('ollama', { engine: { now: () => new Date(Date.now() + ahead) } });
  const requests = shop.model.play(() => {
    shop.api.stop();
    return { calls: [checkService], tokens: 500 };
  });
  expect(await shop.alarm()).toMatchObject({
    diagnosis: { cause: 'service-down', confidence: 'confirmed', by: 'rules' },
    investigation: { end: { result: 'superseded' } },
  });
  expect(requests).toHaveLength(1);
  expect((await shop.investigator()).runs).toMatchObject([{ tokens: 520, iterations: 1 }]);
  ahead = 600_000;
  await shop.pizarra.engine.sweep();
  expect((await shop.investigator()).runs).toMatchObject([{ tokens: 520, iterations: 1 }]);
});

it('sends Ollama redacted evidence, at temperature 0, with thinking and silent truncation off', async () => {
  const shop = await watchShop('ollama', { logLines: ['using postgres://app:hunter22@db.internal/shop'] });
  const requests = shop.model.play({ calls: [readLogs()] }, { calls: [conclude()] });
  await shop.alarm();
  expect(requests[1].prompt).toContain('@db.internal');
  expect(JSON.stringify(requests)).not.toContain('hunter22');
  const options = { temperature: 0, num_ctx: 32_768 };
  expect(requests[0].body).toMatchObject({ think: false, truncate: false, shift: false, options });
});

it('pays for no second call when a turn is repeated', async () => {
  const aroundFunction = async (name, _event, call) => {
    if (name === 'ask-model') await call();
    return call();
  };
  const shop = await watchShop('ollama', { engine: { taps: { aroundFunction } } });
  const requests = shop.model.play({ calls: [readLogs()] }, { calls: [conclude()] });
  expect((await shop.alarm()).investigation.end.result).toBe('accepted');
  expect(requests).toHaveLength(2);
});

it("goes on with the rules when the model's step crashes", async () => {
  const aroundFunction = (name, _event, call) => (name === 'ask-model' ? Promise.reject(new Error('crash')) : call());
  const shop = await watchShop('ollama', { engine: { taps: { aroundFunction } } });
  expect(await shop.alarm()).toMatchObject({ status: 'escalated', investigation: { end: { result: 'unavailable' } } });
});

it('has one deadline for all the turns', async () => {
  let ahead = 0;
  const shop = await watchShop('ollama', { engine: { now: () => new Date(Date.now() + ahead) } });
  const requests = shop.model.play(() => {
    ahead += 61_000;
    return { calls: [checkService] };
  });
  expect((await shop.alarm()).investigation.end.reason).toMatch(/by its deadline of 2 min/);
  expect(requests).toHaveLength(2);
});

describeWithPostgres('investigate --ask', (postgres) => {
  it("prints the model's trace and answer, from a real query, though the rules have confirmed a cause", async () => {
    const db = { type: 'postgres', url: postgres.url('app'), tables: ['orders'] };
    const shop = await startShop('ollama', { dependencies: { db } });
    shop.api.stop();
    writeFileSync(join(shop.folder, 'pizarra.yaml'), JSON.stringify(shop.config));
    const citations = [{ evidence: 'model-1-2/query:db', path: 'data.rows.0.0', value: 3 }];
    const queries = ['SELECT pg_sleep(9)', 'SELECT count(*) FROM orders'];
    const requests = shop.model.play(
      { calls: queries.map((sql) => ['query_database', { sql }]) },
      { calls: [conclude({ cause: 'service-down', citations, answer: 'The orders are there.\u001b[2J' })] },
    );

    const asked = ['investigate', 'shop', '--ask', 'why does /orders fail?'];
    const { code, stdout } = await pizarra(asked, { cwd: shop.folder });
    expect(code).toBe(0);
    expect(requests[0].prompt).toContain('The engineer asks: why does /orders fail?');
    expect(stdout).toMatch(/Refused: The function pg_sleep/);
    expect(stdout).toContain('model-1-2/query:db: The query returned 1 row');
    expect(stdout).toContain("The model's answer\n  The orders are there.");
    expect(stdout).toMatch(/service-down.*confirmed/);
    expect(stdout).not.toContain('\u001b');
  });
});
