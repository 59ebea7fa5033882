import { Readable } from 'node:stream';
import { callbackify } from 'node:util';
import type { Done, Level } from 'dynalite/db/index.js';

/** Changes how dynalite uses LevelDB, and nothing of what is stored or when a write is acknowledged. */
export function tuneLevel(level: Level): void {
  // Dynalite's own stream never closes its iterator, so each query would keep some memory for ever.
  level.createValueStream = (range) => Readable.from(level.values(range));
  // Waking another thread takes longer than the read.
  level.get = callbackify(async (key: string) => level.getSync(key));
  level.put = inBatches(level);
}

/** The puts of one turn of the event loop go to disk together. */
function inBatches(level: Level): Level['put'] {
  const waiting: { type: 'put'; key: string; value: unknown; done: Done }[] = [];
  const flush = () => {
    const puts = waiting.splice(0);
    level.batch(puts, (error) => {
      for (const { done } of puts) done(error);
    });
  };
  return (key, value, done) => {
    if (waiting.push({ type: 'put', key, value, done }) === 1) setImmediate(flush);
  };
}
