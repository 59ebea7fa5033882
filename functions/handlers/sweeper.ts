import { sweep } from '../intake/sweep.ts';
import { lambda } from '../lambda.ts';
import type { Handle } from '../runtime.ts';
import { updateAllPosts } from '../slack/keep-current.ts';

export const handle: Handle = (event, runtime) => sweep(event, runtime).finally(() => updateAllPosts(runtime));
export const handler = lambda(handle);
