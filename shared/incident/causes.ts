import * as z from 'zod';
import { KIND_CAUSES } from '../../kinds/parts/causes.ts';
import { merged } from '../config/kind-config.ts';
import type { CauseTraits } from './cause-traits.ts';
import { COMMON_CAUSES } from './common-causes.ts';

const TRAITS = merged([COMMON_CAUSES, ...KIND_CAUSES]);

export type Cause = keyof typeof TRAITS;
export const CAUSES = Object.keys(TRAITS) as Cause[];
export const causeSchema = z.enum(CAUSES);

/** What is stored may come from a later version, with a cause that this one does not know. */
export type StoredCause = Cause | (string & {});
export const storedCauseSchema: z.ZodType<StoredCause, string> = z.string();

export function traitsOf(cause: StoredCause): CauseTraits {
  const known = CAUSES.find((name) => name === cause);
  if (known) return TRAITS[known];
  return {
    depth: 0,
    headline: (name, is) => `${name} ${is} affected by ${cause.replaceAll('-', ' ')}`,
    nextCheck: 'Look at it directly.',
  };
}
