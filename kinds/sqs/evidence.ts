import * as z from 'zod';
import { defineEvidence } from '../../shared/evidence/kind-evidence.ts';
import { SECONDS } from '../../shared/metrics/units.ts';

const letters = z.object({
  /** The name of the queue that holds them. */
  queue: z.string(),
  /** `stale` ones have lain there since long before the incident. `undated` ones have no history to tell by. */
  standing: z.enum(['arriving', 'stopped', 'stale', 'undated']),
  /** How many came over the evidence window. */
  arrived: z.number(),
  lastArrivedAt: z.string().optional(),
  oldestAgeSeconds: z.number().optional(),
  retentionSeconds: z.number().optional(),
  /** The queues whose redrive policies send letters there. */
  sources: z.array(z.string()).optional(),
  /** The function whose failed events go there. */
  function: z.string().optional(),
});

const mapping = z.object({
  function: z.string(),
  state: z.string(),
  reason: z.string().optional(),
  changedAt: z.string().optional(),
  maximumConcurrency: z.number().optional(),
});

export const evidence = defineEvidence({
  units: [[/^AWS\/SQS ApproximateAgeOfOldestMessage$/, SECONDS]],
  schema: z.object({
    kind: z.literal('queue'),
    name: z.string().optional(),
    /** These two are absent only for a past time of which no metric has them. */
    depth: z.number().optional(),
    inFlight: z.number().optional(),
    oldestAgeSeconds: z.number().optional(),
    /** The oldest message has waited for longer than it may. */
    overdue: z.boolean().optional(),
    /** Messages over the evidence window. */
    sent: z.number().optional(),
    received: z.number().optional(),
    deleted: z.number().optional(),
    lastReceivedAt: z.string().optional(),
    /** The same over the last minutes or, where dead letters have stopped arriving, since they did. */
    lately: z.object({ since: z.string(), received: z.number().optional(), deleted: z.number().optional() }).optional(),
    deadLetters: z.number().optional(),
    letters: letters.optional(),
    /** It is itself a dead-letter queue, so nothing is meant to read it. */
    holdsLetters: z.boolean().optional(),
    consumer: z.enum(['on', 'off', 'unknown']),
    /** The service does not read it, so the consumer's faults are not the service's, nor the other way round. */
    readByAnother: z.boolean().optional(),
    mapping: mapping.optional(),
  }),
  backlog: ({ depth = 0, inFlight = 0, holdsLetters }) => (holdsLetters ? undefined : depth + inFlight),
});
