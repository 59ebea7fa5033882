import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { pizarra, scratchFolder } from '../support/pizarra.ts';

function project() {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'pizarra.yaml'), 'agents:\n  publisher:\n    checks: [{ field: body, minWords: 3 }]\n');
  return { cwd, agent: (args, input) => pizarra(['agent', ...args], { cwd, input }) };
}

it('exits 3 from a violation until the agent is resumed, from one command to the next', async () => {
  const { cwd, agent } = project();
  const page = { name: 'fetch', result: 'x'.repeat(2_000_000) };
  const run = { toolCalls: [page], tokens: 900, iterations: 2, output: { body: 'Too short' } };
  writeFileSync(join(cwd, 'run.json'), Buffer.from(`\ufeff${JSON.stringify(run)}`, 'utf16le'));

  const report = () => agent(['report', 'publisher', 'run.json', '--run-id', 'monday', '--json']);
  const reported = await report();
  const violations = [{ guard: 'output', reason: '"body" has 2 words, and the least is 3.' }];
  expect([reported.code, reported.json()]).toEqual([3, { paused: true, violations }]);
  expect(await agent(['status', 'publisher'])).toMatchObject({ code: 3, stdout: expect.stringMatching(/is paused/) });
  expect((await agent(['list'])).stdout).toContain('1 agent: 1 paused, 0 late, 0 near budget');
  expect((await agent(['resume', 'publisher'])).code).toBe(0);
  // The same run again neither pauses it nor is judged.
  expect((await report()).code).toBe(0);
  expect((await agent(['status', 'publisher'])).code).toBe(0);
});

it('exits 2 for a file that is no run, and for an agent that is not configured', async () => {
  const { agent } = project();
  expect(await agent(['report', 'publisher', '-'], '')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/empty/),
  });
  expect(await agent(['status', 'publsher'])).toMatchObject({ code: 2, stderr: expect.stringMatching(/"publisher"/) });
});
