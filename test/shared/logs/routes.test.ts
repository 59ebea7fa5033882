import fc from 'fast-check';
import { expect, it } from 'vitest';
import { excerptOf } from '../../../shared/logs/excerpt.ts';
import { ago, summarised, times } from './summarised.ts';

const line = (seconds, route, status) => `${ago(seconds)} 10.0.0.7 "${route} HTTP/1.1" ${status} 512`;

it('counts every request of the incident once, under its route', () => {
  const request = fc.tuple(fc.constantFrom('GET /a', 'POST /a', 'GET /b/7?x=1'), fc.constantFrom(200, 302, 500, 503));
  const property = fc.property(fc.array(request, { minLength: 1, maxLength: 80 }), (all) => {
    const { routes } = summarised([line(5000, 'GET /a', 500), ...all.map((each, n) => line(100 - n, ...each))]).data;
    const sum = (of) => routes.reduce((total, route) => total + of(route), 0);
    expect(sum(({ requests }) => requests)).toBe(all.length);
    expect(sum(({ failures }) => (failures ? failures.count - failures.before : 0))).toBe(
      all.filter(([, status]) => status >= 500).length,
    );
  });
  fc.assert(property, { seed: 13 });
});

it('keeps a failing route among the thousands of paths that a scanner asks for', () => {
  const word = (n) => [...n.toString(26)].map((digit) => String.fromCharCode(97 + Number.parseInt(digit, 26))).join('');
  const scan = times(5000, (n) => line(5, `GET /${word(n)}.php`, 404));
  const { routes } = summarised([...times(4, () => line(9, 'POST /pay', 500)), ...scan]).data;
  expect(routes[0]).toMatchObject({ route: 'POST /pay', requests: 4, failures: { count: 4, status: 500 } });
  expect(routes.length).toBeLessThanOrEqual(8);
});

it('redacts a secret in a path', () => {
  const redact = (text) => text.replace('opensesame', '[redacted]');
  expect(summarised([line(1, 'GET /hook/opensesame', 500)], { redact }).data.routes[0].route).toBe(
    'GET /hook/[redacted]',
  );
});

it('sees no surge in steady traffic, however it is bunched', () => {
  const property = fc.property(
    fc.array(fc.integer({ min: 3, max: 14 }), { minLength: 30, maxLength: 90 }),
    (counts) => {
      const lines = counts.flatMap((count, n) => times(count, () => line(100 - n, 'GET /a', 200)));
      expect(summarised(lines).data.routes[0].surge).toBeUndefined();
    },
  );
  fc.assert(property, { seed: 13, numRuns: 50 });
});

it('shortens any error to its length, and keeps its start and its known words', () => {
  const filler = fc.nat(2000).map((length) => '🙂 '.repeat(length));
  const property = fc.property(filler, filler, (before, after) => {
    const short = excerptOf(`saving ${before}too many clients already ${after}`, 600);
    expect(short).toMatch(/^saving .*too many clients already/);
    expect([short.length <= 600, short.isWellFormed()]).toEqual([true, true]);
  });
  fc.assert(property, { seed: 13 });
});
