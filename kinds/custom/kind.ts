import * as z from 'zod';
import { crossCheck } from '../../shared/config/cross-check.ts';
import type { KindConfig } from '../../shared/config/kind-config.ts';
import { duration, text } from '../../shared/config/values.ts';
import { causeSchema } from '../../shared/incident/causes.ts';
import type { Describe } from '../../shared/resources/description.ts';

/** Every probe is cut off at 20 s, and this leaves the check time to report its own timeout. */
const LONGEST_MS = 18_000;

export const faultSchema = causeSchema.exclude(['no-fault', 'inconclusive']);

export const config = {
  dependency: z
    .strictObject({
      type: z.literal('custom'),
      command: z
        .array(z.string())
        .min(1)
        .optional()
        .describe('A program and its arguments, run with no shell. Local mode only.'),
      cwd: text.optional().describe("Where the command runs. Default: the configuration's folder."),
      function: text.optional().describe("A Lambda function's name or ARN, in place of `command`."),
      cause: faultSchema.default('dependency-down').describe('The cause that a failure confirms.'),
      timeout: duration
        .refine((ms) => ms <= LONGEST_MS, `must be at most ${LONGEST_MS / 1000}s`)
        .prefault('10s')
        .describe(`How long the check may take, up to ${LONGEST_MS / 1000}s.`),
    })
    .check(
      crossCheck<{ command?: string[]; function?: string }>(['command', 'function'], (check, complain) => {
        if (check.command && check.function) complain([], 'has both command and function. Keep one of them');
        if (!check.command && !check.function) complain([], 'needs a command or, on AWS, a function');
        if (check.command?.[0] === '') complain(['command'], 'must begin with the program to run');
      }),
    ),
} satisfies KindConfig;

export const describe: Describe = {
  dependency(check) {
    if (check.type !== 'custom') return undefined;
    // `names` stays empty. The program's name does not say what it checks, and its arguments may hold a secret.
    return {
      role: 'other',
      names: [],
      path: check.function ?? check.command?.join(' '),
      onAws: check.function !== undefined,
    };
  },
  anchor(written, absolute) {
    if (written.type === 'custom' && written.command) written.cwd = absolute(written.cwd ?? '.');
  },
};
