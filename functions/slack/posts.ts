import * as z from 'zod';
import { Partition } from '../storage/control.ts';
import type { Table } from '../storage/insert-only.ts';

/** The parts of a request for approval that stay as they were first sent. */
const frameSchema = z.object({
  title: z.string(),
  background: z.array(z.string()),
  facts: z.array(z.string()),
  link: z.string().optional(),
});

const postSchema = z.object({
  /** The id of the channel in `notify`. `channel` and `ts` are Slack's own name for the message. */
  destination: z.string(),
  channel: z.string(),
  ts: z.string(),
  frame: frameSchema,
  /** A hash of what it was last seen to show. */
  shown: z.string().optional(),
  /** When each update began that was not seen to succeed. Slack may yet apply one, over a newer. */
  unconfirmed: z.record(z.string(), z.string()).default({}),
  /** Slack has asked not to be called until then. */
  notBefore: z.string().optional(),
});

export type Frame = z.infer<typeof frameSchema>;
export type Post = z.infer<typeof postSchema>;
export type PostName = Pick<Post, 'channel' | 'ts'>;

/** By incident: its requests for approval in Slack, until they show its end. */
export const posts = (control: Table) => new Partition(control, 'posts', z.array(postSchema));

export const isSamePost = (a: PostName, b: PostName): boolean => a.channel === b.channel && a.ts === b.ts;

export async function addPost(control: Table, incident: string, post: Post): Promise<void> {
  await posts(control).update(incident, (all = []) =>
    all.some((one) => isSamePost(one, post)) ? undefined : [...all, post],
  );
}

/** `change` gives what becomes of the post, or nothing to forget it. */
export async function changePost(
  control: Table,
  incident: string,
  name: PostName,
  change: (post: Post) => Post | undefined,
): Promise<void> {
  await posts(control).update(incident, (all = []) => {
    const changed = all.flatMap((post) => (isSamePost(post, name) ? (change(post) ?? []) : post));
    return changed.length > 0 ? changed : null;
  });
}
