import * as z from 'zod';
import { KIND_CONFIG } from '../../kinds/parts/config.ts';
import { collect } from './kind-config.ts';
import { duration, text } from './values.ts';

const commandSchema = z.strictObject({
  type: z.literal('command'),
  command: z.array(z.string()).min(1),
  /** The command that reverses it. It has the same `cwd` and `timeout`. */
  undo: z.array(z.string()).min(1).optional(),
  /** Where it runs; the configuration file's folder unless given. */
  cwd: text.optional(),
  timeout: duration.prefault('5m'),
});

export const actionSchema = z.discriminatedUnion('type', [commandSchema, ...collect(KIND_CONFIG, 'actions').flat()]);

export type ActionConfig = z.infer<typeof actionSchema>;
export type ActionConfigOf<Type extends ActionConfig['type']> = Extract<ActionConfig, { type: Type }>;
