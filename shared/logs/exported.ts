import * as z from 'zod';
import { fromEpoch } from './time.ts';

const eventsSchema = z.array(
  z.object({ timestamp: z.number().transform(fromEpoch), message: z.string(), logStreamName: z.string().optional() }),
);

/** A subscription's batch, what `aws logs filter-log-events` prints, or the bare list. */
const exportSchema = z.union([
  z.object({ logEvents: eventsSchema }).transform(({ logEvents }) => logEvents),
  z.object({ events: eventsSchema }).transform(({ events }) => events),
  eventsSchema,
]);

/** Whether a file's first characters could be those of CloudWatch Logs events saved as one JSON value. */
export function mayBeExport(start: string): boolean {
  return /^\s{0,9}(?:\[\s{0,99}\{|\{.{0,999}"(?:logEvents|events)")/s.test(start);
}

/** The events, oldest first; nothing where the text is some other log after all. */
export function exportedEvents(text: string): z.infer<typeof eventsSchema> | undefined {
  try {
    return exportSchema.parse(JSON.parse(text.trim())).sort((a, b) => (a.timestamp ?? 0) - (b.timestamp ?? 0));
  } catch {
    return undefined;
  }
}
