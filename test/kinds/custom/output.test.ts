import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readOutput } from '../../../kinds/custom/plug-in.ts';
import { configProblems } from '../../../shared/config/problems.ts';

it('reads a summary, further lines and measurements from both places that may have them', () => {
  expect(
    readOutput("DISK OK | /=2643MB;5948;5958;0\r\n/ 15272 MB (77%)\r\n/boot 68 MB | /boot=68MB;88\n'free space'=7%"),
  ).toEqual({
    said: 'DISK OK',
    details: '/ 15272 MB (77%)\n/boot 68 MB',
    facts: [
      { name: '/', value: '2643MB' },
      { name: '/boot', value: '68MB' },
      { name: 'free space', value: '7%' },
    ],
  });
  expect(readOutput('reader | writer is stuck').said).toBe('reader | writer is stuck');
});

it('reads back any measurements', () => {
  const fact = fc.record({
    name: fc.stringMatching(/^[a-z/_][a-z /_]{0,20}$/),
    value: fc.stringMatching(/^\d{1,6}(ms|%|B)?$/),
  });
  fc.assert(
    fc.property(fc.stringMatching(/^\w[\w :=-]{0,40}\w$/), fc.array(fact), (said, facts) => {
      const measured = facts
        .map(({ name, value }) => `${name.includes(' ') ? `'${name}'` : name}=${value};1;2`)
        .join(' ');
      expect(readOutput(measured ? `${said} | ${measured}` : said)).toEqual({ said, facts });
    }),
    { seed: 12 },
  );
});

it.each([
  [{}, 'needs a command or, on AWS, a function'],
  [{ command: ['a'], function: 'b' }, 'has both command and function'],
  [{ command: ['a'], cause: 'no-fault' }, 'cannot be "no-fault"'],
  [{ command: ['a'], cause: 'queue-backlg' }, 'Did you mean "queue-backlog"?'],
  [{ command: ['a'], timeout: '1m' }, 'must be at most 18s'],
])('refuses the check %j', (check, words) => {
  const problems = configProblems({ services: { a: { dependencies: { jobs: { type: 'custom', ...check } } } } });
  expect(problems.map(({ message }) => message)).toEqual([expect.stringContaining(words)]);
});
