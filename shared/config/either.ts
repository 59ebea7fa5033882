import * as z from 'zod';

/** The message of a union that `either` made. `configProblems` puts the nearer form's own problems in its place. */
export const NEITHER = 'has neither of its two forms';

/** A value with two forms and no key that tells them apart. */
export function either<First extends z.ZodType, Second extends z.ZodType>(first: First, second: Second) {
  return z.union([first, second], NEITHER);
}
