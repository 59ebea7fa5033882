import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { canAsk, say } from '../terminal.ts';

/** Longer than an open page takes to read its incident again. */
const LAST_READ_MS = 3000;
const TYPED_AHEAD_MS = 200;

/** Someone has the console open. It stays up until they say so or, with nobody to ask, until their page has the end. */
export async function keepConsoleUp(link: string, mayAsk: boolean, signal: AbortSignal): Promise<void> {
  if (!mayAsk || !canAsk()) return sleep(LAST_READ_MS, undefined, { signal });

  // The prompt takes Ctrl-C and Ctrl-D as its close: here they are the usual way out, and no interruption.
  const prompt = createInterface({ input: process.stdin, output: process.stderr, prompt: '', signal });
  const closed = once(prompt, 'close');
  // An Enter that was pressed while the fix ran is no answer to this.
  await sleep(TYPED_AHEAD_MS);
  prompt.once('line', () => prompt.close());
  say(`\nThe console stays up at ${link}\nPress Enter to end the demo.`);
  await closed;
}
