import * as z from 'zod';

export const SIGNALS = [
  'latency',
  'errors',
  'availability',
  'requests',
  'cpu',
  'memory',
  'throttles',
  'other',
] as const;

/** `[seconds since 1970, value]`, oldest first. A period with no data has no point. */
export const pointsSchema = z.array(z.tuple([z.number(), z.number()]));

export const seriesSchema = z.object({
  /** The service or dependency that it describes. */
  component: z.string(),
  namespace: z.string(),
  name: z.string(),
  statistic: z.string(),
  signal: z.enum(SIGNALS),
  points: pointsSchema,
  /** Robust figures for the time before the incident; absent where there was no data. */
  baseline: z
    .object({
      median: z.number(),
      spread: z.number(),
      count: z.number(),
      /** The spread that its worst tenth implies, where that is wider: latency has spikes that `spread` overlooks. */
      tail: z.number().optional(),
    })
    .optional(),
});

export const metricsDataSchema = z.object({ kind: z.literal('metrics'), series: z.array(seriesSchema) });

export const hostDataSchema = z.object({
  kind: z.literal('host'),
  scope: z.literal('host'),
  cores: z.number(),
  loadAverage: z.number(),
  memoryPercent: z.number(),
  diskPercent: z.number().optional(),
});

export const processDataSchema = z.object({
  kind: z.literal('process'),
  scope: z.literal('process'),
  pid: z.number(),
  state: z.enum(['running', 'stopped', 'gone']),
  /** Of one core. */
  cpuPercent: z.number().optional(),
  /** Of one core: time its main thread was ready to run but had no core (Linux). */
  cpuWaitPercent: z.number().optional(),
  memoryBytes: z.number().optional(),
  uptimeSeconds: z.number().optional(),
});

export type Points = z.infer<typeof pointsSchema>;
export type Series = z.infer<typeof seriesSchema>;

/** Prometheus has no series for such a count until the first failure. */
export const countsFailures = (signal?: Series['signal']) => signal === 'errors' || signal === 'throttles';
