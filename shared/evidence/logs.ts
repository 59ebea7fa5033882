import * as z from 'zod';

/** How something recurs among the healthy lines of a log: one error, or the failures of one route. */
const recurrence = {
  count: z.number(),
  firstAt: z.string().optional(),
  lastAt: z.string().optional(),
  /** How many of `count` came before the incident. */
  before: z.number(),
  /** How many healthy lines have followed the last one. */
  healthyAfter: z.number(),
  /** Its latest run: the lines since it was last mended or stayed away for ten minutes, and the healthy lines among them. */
  run: z.object({ startedAt: z.string().optional(), count: z.number(), healthy: z.number() }).optional(),
};

export const logPatternSchema = z.object({
  /** The lines' shared shape, with the variable parts masked. */
  pattern: z.string(),
  level: z.enum(['fatal', 'error', 'warn', 'info']),
  example: z.string(),
  /** Where in the application's own code the example was thrown. */
  frame: z.string().optional(),
  /** The known error that it matches. */
  signature: z.string().optional(),
  /** The port that a failed connection was made to. */
  port: z.number().optional(),
  /** Where it is a line of an access log: how the request was answered. */
  status: z.number().optional(),
  ...recurrence,
  /** One of the healthy lines that followed says that a connection has been made. */
  connectedAfter: z.boolean().optional(),
  /** Healthy lines still came ten seconds after its last, so the process did not die of it. */
  outlived: z.boolean().optional(),
  /** Where in the log its first and its last line stand, which orders errors that have no date. */
  places: z.tuple([z.number(), z.number()]).optional(),
});

const routeSchema = z.object({
  /** The method and the path, with ids masked. */
  route: z.string(),
  /** How many were logged during the incident, or with no date. */
  requests: z.number(),
  /** Its failures, and the status of the last. Only the route's own successes count as healthy lines. */
  failures: z.object({ status: z.number(), ...recurrence }).optional(),
  /** Its failed requests had ids or queries, so one request that works says little of the rest. */
  varied: z.boolean().optional(),
  /** Its traffic has risen severalfold since `at`. The rates are requests a second. */
  surge: z.object({ at: z.string(), rate: z.number(), usualRate: z.number() }).optional(),
});

export const logsDataSchema = z.object({
  kind: z.literal('logs'),
  source: z.string(),
  /** How many lines were read, from before the incident too. */
  lines: z.number(),
  /** How many errors were logged during the incident, or with no date. */
  errors: z.number(),
  /** The most telling first. */
  patterns: z.array(logPatternSchema),
  /** From an access log: the routes that fail or surge, then the busiest. */
  routes: z.array(routeSchema).optional(),
  /** When a request for real work was last answered well. */
  servedAt: z.string().optional(),
  /** The last lines as they are, when a model asked for them. */
  tail: z.array(z.string()).optional(),
});

export type LogPattern = z.infer<typeof logPatternSchema>;
export type Level = LogPattern['level'];
export type Recurrence = Pick<LogPattern, keyof typeof recurrence>;
export type RouteTraffic = z.infer<typeof routeSchema>;
