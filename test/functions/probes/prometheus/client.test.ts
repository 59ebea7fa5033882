import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, it, onTestFinished } from 'vitest';
import { MAX_ANSWER_BYTES } from '../../../../functions/probes/prometheus/client.ts';
import { lookAt, probesIn } from './look.ts';

// What a real Prometheus does not do on demand, and the proxies and look-alikes in front of one do.

const TOKEN = 'tok-4f9a1c77e2';
const success = (more) => JSON.stringify({ status: 'success', data: { resultType: 'matrix', result: [] }, ...more });

async function shopBehind(answer) {
  const server = createServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const prometheus = `http://127.0.0.1:${server.address().port}/?dedup=true`;
  return { shop: { metrics: [{ prometheus, query: 'up{a="1 + 1"}', token: TOKEN }] } };
}

it("sends the token, the query and the URL's own parameters", async () => {
  let sent;
  const services = await shopBehind(({ url, headers }, response) => {
    sent = { ...Object.fromEntries(new URLSearchParams(url.split('?')[1])), ...headers };
    response.end(success());
  });
  await lookAt(services);
  expect(sent).toMatchObject({ authorization: `Bearer ${TOKEN}`, query: 'up{a="1 + 1"}', dedup: 'true' });
});

it.each([
  [403, JSON.stringify({ status: 'error', error: `${TOKEN} has expired` }), /query: \[redacted\] has expired/],
  [503, JSON.stringify({ status: 'error', error: 'query timed out in expression evaluation' }), /query timed out/],
  [502, `<html>Bearer ${TOKEN}</html>`, /answered HTTP 502$/],
  [302, '', /redirect \(HTTP 302\), which is never followed/],
  [200, '<html>Sign in</html>', /not as its API does/],
  [200, success().slice(0, 30), /not as its API does/],
  [200, ' '.repeat(MAX_ANSWER_BYTES + 1), /more than 4 MiB\. Ask for fewer series/],
])('is a gap, with the reason and no token, for answer %#', async (status, body, words) => {
  const [seen] = await lookAt(await shopBehind((_request, response) => response.writeHead(status).end(body)));
  expect(seen).toMatchObject({ status: 'failed', summary: expect.stringMatching(words) });
  expect(JSON.stringify(seen)).not.toContain(TOKEN);
});

it('takes an answer with a warning as partial, but not one with a remark on style', async () => {
  const warnings = ['store-2 is unavailable', 'PromQL info: metric might not be a counter'];
  const [seen] = await lookAt(await shopBehind((_request, response) => response.end(success({ warnings }))));
  expect(seen.partial).toBe('Prometheus warns: store-2 is unavailable');
});

it.each(['before', 'during'])('gives up at its deadline on a server that stalls %s its answer', async (when) => {
  const deadline = new AbortController();
  const services = await shopBehind((_request, response) => {
    if (when === 'during') response.write('{"status":', () => setTimeout(() => deadline.abort(), 50));
    else deadline.abort();
  });
  const context = { since: new Date(), now: new Date(), purpose: 'investigate', signal: deadline.signal };
  await expect(probesIn(services)[0].look(context)).rejects.toThrow(/did not answer in time/);
});
