import type { CheckAnswer } from './evidence.ts';

/** What a command or a function answered, before it is cut to size. Only a function can name a cause. */
export type Reply = Omit<CheckAnswer, 'cause'> & { readonly cause?: string };

/** More than this is a flood, and no answer. */
export const MAX_REPLY_BYTES = 64 * 1024;
