import { valueAt } from '../../shared/value-at.ts';
import type { Patience } from '../notices/persist.ts';
import type { Handle, Runtime } from '../runtime.ts';
import { botsIn } from './bots.ts';

/** For a step that an approved fix waits for. */
export const BRIEFLY: Patience = { tryMs: 2000, totalMs: 2000, pausesMs: [] };
export const PATIENTLY: Patience = { tryMs: 4000, totalMs: 10_000, pausesMs: [250, 1000] };

/** Of the sweeper's four minutes. */
const SWEEPING_MS = 30_000;

/** Has a step update its incident's messages in Slack once its own work is done. Without a bot, it loads nothing. */
export function thenUpdatingSlack(handle: Handle, patience: Patience): Handle {
  return async (event, runtime) => {
    const result = await handle(event, runtime);
    if (botsIn(runtime.config).length > 0) {
      const { updatePosts } = await import('./update-posts.ts');
      await updatePosts(runtime, String(valueAt(event, 'incident')), patience);
    }
    return result;
  };
}

/** Takes up every update that failed, or that no step was left to make. */
export async function updateAllPosts(runtime: Runtime, patienceMs = SWEEPING_MS): Promise<void> {
  if (botsIn(runtime.config).length === 0) return;
  const [{ updatePosts }, { posts }] = await Promise.all([import('./update-posts.ts'), import('./posts.ts')]);
  const deadline = performance.now() + patienceMs;
  // One at a time, as Slack takes only fifty updates a minute. The newest incidents come first.
  for (const incident of (await posts(runtime.control).all()).keys()) {
    if (performance.now() < deadline) await updatePosts(runtime, incident, BRIEFLY);
  }
}
