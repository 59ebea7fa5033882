import * as z from 'zod';
import { text } from './values.ts';

/** Node also takes abbreviations, but reads BST as Bangladesh's, and keeps EST all summer. */
function isTimeZone(timeZone: string): boolean {
  try {
    new Intl.DateTimeFormat('en-US', { timeZone });
    return !/^(?!UTC|GMT|[CEMW]ET|PRC|RO[CK])[a-z]{3}$/i.test(timeZone);
  } catch {
    return false;
  }
}

const fileSchema = z.strictObject({
  file: text.describe("A path or a glob, from the configuration's folder. Rotated files are found too."),
  timeZone: z
    .string()
    .refine(isTimeZone, 'must be the IANA name of a time zone, such as America/New_York, Europe/Madrid or UTC')
    .optional()
    .describe("The zone of times that name none, such as `America/New_York`. Default: this machine's."),
});

export const logSourceSchema = z.union(
  [fileSchema, z.strictObject({ group: text.describe('The name or ARN of a CloudWatch log group.') })],
  'must be either { file: PATH }, which may have a timeZone, or { group: NAME }',
);
