import { rm } from 'node:fs/promises';

/**
 * An approved command outlives the engine, by design, and may still write here. Each retry of `rm` lists the folder
 * again, which those of `rmSync` do not.
 */
export const removeFolder = (folder) => rm(folder, { recursive: true, force: true, maxRetries: 10 });
