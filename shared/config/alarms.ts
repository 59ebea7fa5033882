import * as z from 'zod';
import { crossCheck } from './cross-check.ts';
import { either } from './either.ts';
import { text } from './values.ts';

const selectorSchema = z
  .strictObject({
    name: text.optional().describe("The alarm's name, or a glob. Default: any name."),
    exact: z.boolean().optional().describe('Takes `*` and `?` in the name literally. Default: `false`.'),
    labels: z
      .record(text, text)
      .optional()
      .describe(
        "Labels that must all be on the alert. A value may be a glob. A CloudWatch alarm's labels are its metrics' dimensions.",
      ),
  })
  .check(
    crossCheck(['name', 'labels'], ({ name, labels = {} }, complain) => {
      if (!name && Object.keys(labels).length === 0) complain([], 'needs a name, labels or both');
    }),
  );

export const alarmPatternSchema = either(text, selectorSchema);

export type AlarmPattern = z.infer<typeof alarmPatternSchema>;
