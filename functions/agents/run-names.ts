import { fingerprint } from '../../shared/guards/fingerprint.ts';
import { clip } from '../../shared/text.ts';
import type { Runtime } from '../runtime.ts';

const LONGEST_SHOWN_ID = 200;

/** For a job's own run id: the id of the run's blackboard, which is safe in an address, and the run id as it is shown. */
export function namesOfRun({ redactor }: Runtime, given: string): { id: string; runId: string } {
  const runId = clip(redactor.text(given.slice(0, 10 * LONGEST_SHOWN_ID)), LONGEST_SHOWN_ID);
  const readable = runId.replace(/[^\w-]+/g, '-').replace(/^-+/, '');
  return { id: `${readable.slice(0, 40) || 'run'}-${fingerprint(given)}`, runId };
}

/** Such as `20260301-090000-1a2b3c4d`, for a run that came with no id. */
export function newRunName(at: string): string {
  return `${at.slice(0, 19).replace(/[-:]/g, '').replace('T', '-')}-${crypto.randomUUID().slice(0, 8)}`;
}
