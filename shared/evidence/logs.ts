import * as z from 'zod';

export const logPatternSchema = z.object({
  /** The lines' shared shape, with the variable parts masked. */
  pattern: z.string(),
  level: z.enum(['fatal', 'error', 'warn', 'info']),
  count: z.number(),
  firstAt: z.string().optional(),
  lastAt: z.string().optional(),
  example: z.string(),
  /** Where in the application's own code the example was thrown. */
  frame: z.string().optional(),
  /** The known error that it matches. */
  signature: z.string().optional(),
  /** The port that a failed connection was made to. */
  port: z.number().optional(),
  /** How many of `count` came before the incident. */
  before: z.number(),
  /** How many healthy lines have followed the last one. */
  healthyAfter: z.number(),
  /** One of them says that a connection has been made. */
  connectedAfter: z.boolean().optional(),
  /** Its latest run: the lines since it last stayed away for ten minutes, and the healthy lines among them. */
  run: z.object({ startedAt: z.string().optional(), count: z.number(), healthy: z.number() }).optional(),
});

export const logsDataSchema = z.object({
  kind: z.literal('logs'),
  source: z.string(),
  /** How many lines were read, from before the incident too. */
  lines: z.number(),
  /** How many errors were logged during the incident, or with no date. */
  errors: z.number(),
  /** Weightiest first. */
  patterns: z.array(logPatternSchema),
  /** The last lines as they are, when a model asked for them. */
  tail: z.array(z.string()).optional(),
});

export type LogPattern = z.infer<typeof logPatternSchema>;
export type Level = LogPattern['level'];
