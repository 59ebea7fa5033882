import * as z from 'zod';
import { text } from './values.ts';

export const logSourceSchema = z.union(
  [z.strictObject({ file: text }), z.strictObject({ group: text.describe('A CloudWatch log group.') })],
  'must be either { file: PATH } or { group: NAME }',
);
