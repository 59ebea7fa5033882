import { DEPENDENCY_CAUSES } from './causes/dependency.ts';
import { OUTSIDE_CAUSES } from './causes/outside.ts';
import { OWN_CAUSES } from './causes/own.ts';
import { QUEUE_CAUSES } from './causes/queue.ts';

/** The causes that logs can tell of, or that several kinds share. A kind adds its own in its `causes.ts`. */
export const COMMON_CAUSES = { ...OWN_CAUSES, ...OUTSIDE_CAUSES, ...DEPENDENCY_CAUSES, ...QUEUE_CAUSES };
