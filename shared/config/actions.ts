import * as z from 'zod';
import { KIND_CONFIG } from '../../kinds/parts/config.ts';
import { collect } from './kind-config.ts';
import { duration, text } from './values.ts';

const commandSchema = z.strictObject({
  type: z.literal('command'),
  command: z.array(z.string()).min(1).describe('The program and its arguments, run with no shell.'),
  undo: z.array(z.string()).min(1).optional().describe('The command that reverses it.'),
  cwd: text.optional().describe("Where both commands run. Default: the configuration's folder."),
  timeout: duration.prefault('5m').describe('When its process group gets SIGTERM, then SIGKILL.'),
});

export const actionSchema = z.discriminatedUnion('type', [commandSchema, ...collect(KIND_CONFIG, 'actions').flat()]);

export type ActionConfig = z.infer<typeof actionSchema>;
export type ActionConfigOf<Type extends ActionConfig['type']> = Extract<ActionConfig, { type: Type }>;
