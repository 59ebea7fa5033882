import { describe } from 'vitest';
import { findProgram as findOne } from '../../local/lab/find-program.ts';

export const findProgram = (...names) => names.map(findOne).find(Boolean);

/** A suite that needs a program: skipped by name where it is missing, and a failure in CI. */
export function describeWith(program, found, title, suite) {
  if (!found && process.env.CI) throw new Error(`CI must have ${program} installed to test: ${title}`);
  describe.skipIf(!found)(found ? title : `${title} (skipped: ${program} is not installed)`, suite);
}
