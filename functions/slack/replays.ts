import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { Refusal } from '../../shared/errors.ts';
import type { Runtime } from '../runtime.ts';
import { Partition } from '../storage/control.ts';
import { FRESH_FOR_MS, type SignedRequest } from './signature.ts';

const takenSchema = z.record(z.string(), z.object({ sentAt: z.number(), taker: z.string() }));

/** Throws unless this is the first time that any process takes the request. */
export async function refuseReplay({ control, now }: Runtime, { signature, timestamp }: SignedRequest): Promise<void> {
  const taker = randomUUID();
  // Twice as long as a request is fresh, in case another function's clock is behind.
  const oldest = now().getTime() - 2 * FRESH_FOR_MS;
  // Sixteen rows, by the signature's last digit. Each write drops what is too old to be taken anyway.
  const row = await new Partition(control, 'presses', takenSchema).update(signature.slice(-1), (taken = {}) => {
    if (taken[signature]) return undefined;
    const recent = Object.entries(taken).filter(([, { sentAt }]) => sentAt > oldest);
    return { ...Object.fromEntries(recent), [signature]: { sentAt: Number(timestamp) * 1000, taker } };
  });
  if (row?.[signature]?.taker !== taker) throw new Refusal(409, 'That request has been taken before.');
}
