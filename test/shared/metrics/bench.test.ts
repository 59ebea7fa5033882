import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readingOf, scorePetShop } from '../../bench/diagnosis-petshop.ts';
import { readCases } from '../../bench/petshop-data.ts';
import { scratchFolder } from '../../support/pizarra.ts';
import { times } from '../logs/summarised.ts';

const csv = (start, latencies) => {
  const rows = latencies.map((latency, n) => `${start + 60 * n},${latency},${latency}`);
  return [
    'microservice,web,api',
    'metric,latency,latency',
    'statistic,Average,Average',
    'unix_timestamp,,',
    ...rows,
  ].join('\n');
};

/** Each case is its answer, and the latency that it ends with. The baseline is ten hours at 1. */
function folderOf(cases) {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'graph.csv'), ',web,api\nweb,0,1\napi,0,0\n');
  mkdirSync(join(folder, 'noissue'));
  writeFileSync(
    join(folder, 'noissue', 'metrics.csv'),
    csv(
      0,
      times(600, () => 1),
    ),
  );
  cases.forEach(([node, latency], n) => {
    mkdirSync(join(folder, `${n}`));
    writeFileSync(join(folder, `${n}`, 'metrics.csv'), csv(599_700, [1, 1, 1, latency, latency, latency]));
    const target = { target: { node: 'web', timestamp: 600_000 }, root_cause: { node } };
    writeFileSync(join(folder, `${n}`, 'target.json'), JSON.stringify(target));
  });
  return folder;
}

it('counts windows with no fault apart from the cases, and the leads in them', () => {
  const { counts, results } = scorePetShop(
    folderOf([
      ['api', 9],
      ['web', 9],
      [null, 1],
      [null, 9],
    ]),
  );
  expect(counts).toEqual({ cases: 2, top1: 1, top3: 2, quiet: 2, falseLeads: 1 });
  expect(results[2]).toEqual({ name: '2', expected: null, ranked: [] });
});

it('gives the rules only the three hours that a deployment reads', () => {
  const { since, columns } = readingOf(readCases(folderOf([['api', 9]]))[0]);
  const before = columns[0].points.filter(([at]) => at * 1000 < since).map(([at]) => since / 1000 - at);
  expect([before.length, before[0], before.at(-1)]).toEqual([180, 10_800, 60]);
});
