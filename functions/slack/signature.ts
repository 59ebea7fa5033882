import { createHmac } from 'node:crypto';
import * as z from 'zod';
import { Refusal } from '../../shared/errors.ts';
import { sameSecret } from '../api/same-secret.ts';
import { credentialOf } from '../notices/post.ts';
import type { SigningSecret } from './bots.ts';

/** How far a request's timestamp may be from Pizarra's clock, either way. */
export const FRESH_FOR_MS = 300_000;

/** A request as Slack sent it. `body` holds its very bytes, in base64. */
export const signedRequestSchema = z.object({ timestamp: z.string(), signature: z.string(), body: z.string() });

export type SignedRequest = z.infer<typeof signedRequestSchema>;

/** Those of the secrets with which the request is signed. It throws if there is none, or if the request is not fresh. */
export async function signersOf(
  { timestamp, signature, body }: SignedRequest,
  secrets: readonly SigningSecret[],
  now: Date,
): Promise<SigningSecret[]> {
  const unsigned = new Refusal(401, "The request is not signed with the Slack app's signing secret.");
  if (secrets.length === 0) throw new Refusal(403, 'Deciding in Slack is not switched on.');
  if (!/^\d{1,12}$/.test(timestamp) || !/^v0=[0-9a-f]{64}$/.test(signature)) throw unsigned;
  if (Math.abs(now.getTime() - Number(timestamp) * 1000) > FRESH_FOR_MS) {
    throw new Refusal(401, "The request's timestamp is more than five minutes from Pizarra's clock.");
  }
  const keys = await Promise.allSettled(secrets.map(keyOf));
  const signers = secrets.filter((_secret, index) => {
    const key = keys[index];
    if (key?.status !== 'fulfilled') return false;
    const hmac = createHmac('sha256', key.value).update(`v0:${timestamp}:`).update(Buffer.from(body, 'base64'));
    return sameSecret(signature, `v0=${hmac.digest('hex')}`);
  });
  if (signers.length > 0) return signers;
  // One app's unreadable secret must not lock out the others, nor pass for a forgery.
  throw keys.find((key) => key.status === 'rejected')?.reason ?? unsigned;
}

async function keyOf(given: SigningSecret): Promise<string> {
  const key = await (typeof given === 'string' ? given.trim() : credentialOf(undefined, given.secret));
  if (!key) throw new Error("Slack's signing secret is blank.");
  return key;
}
