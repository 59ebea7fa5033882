import * as z from 'zod';

/** The largest report of one run. A deployment's Lambda function can receive only the smaller one. */
export const MAX_RUN_BYTES = 64 * 1024 * 1024;
export const MAX_DEPLOYED_RUN_BYTES = 4 * 1024 * 1024;

export const violationSchema = z.object({ guard: z.enum(['stuck', 'budget', 'growth', 'output']), reason: z.string() });

/** What `POST /api/agents/NAME/runs` and `POST /api/agents/NAME/resume` answer. */
export const agentVerdictSchema = z.object({
  paused: z.boolean(),
  /** What holds it paused. */
  violations: z.array(violationSchema),
  /** What a person should know though it pauses nothing. Absent when there is nothing. */
  warnings: z.array(z.string()).optional(),
});

export const resumeRequestSchema = z.strictObject({ resetBaseline: z.boolean().default(false) });

export const runSummarySchema = z.object({
  /** Of its blackboard, at `GET /api/agents/NAME/runs/ID/log`; for the investigator, the incident's id. */
  id: z.string(),
  /** The job's own name for it, if it gave one. */
  runId: z.string().optional(),
  at: z.string(),
  tokens: z.number(),
  iterations: z.number(),
  toolCalls: z.number(),
  /** In US dollars, at the prices of its time; null without prices. */
  cost: z.number().nullable(),
  violations: z.array(violationSchema),
  /** For the investigator: why its model gave no usable answer. */
  failure: z.string().optional(),
});

/** What an agent spent in one UTC day. */
export const agentDaySchema = z.object({ date: z.string(), tokens: z.number(), cost: z.number().nullable() });

/** The calls on a run's blackboard: the last ones, as JSON text, cut short. `times` counts identical calls in a row. */
export const loggedCallsSchema = z.array(
  z.object({ name: z.string(), arguments: z.string(), result: z.string().optional(), times: z.number().optional() }),
);

/** `GET /api/agents/NAME`, and `GET /api/agents` as an array. */
export const agentStatusSchema = agentVerdictSchema.extend({
  name: z.string(),
  description: z.string().nullable(),
  /** When its next run is due, if it has a schedule. */
  dueAt: z.string().nullable(),
  overdue: z.boolean(),
  /** Mean tokens per iteration over its first five runs; null until it has had five. */
  baseline: z.number().nullable(),
  /** For the investigator: why its model failed, until it answers again. */
  failing: z.string().nullable().default(null),
  /** The UTC date that `today` means. */
  date: z.string().default(() => new Date().toISOString().slice(0, 10)),
  today: z.object({ tokens: z.number(), budget: z.number().nullable(), cost: z.number().nullable() }),
  /** Those of the last 30 UTC days that it spent anything on, oldest first. */
  days: z.array(agentDaySchema).default([]),
  /** The latest, newest first. */
  runs: z.array(runSummarySchema),
});

export type Violation = z.infer<typeof violationSchema>;
export type AgentVerdict = z.infer<typeof agentVerdictSchema>;
export type AgentStatus = z.infer<typeof agentStatusSchema>;
export type AgentDay = z.infer<typeof agentDaySchema>;
export type LoggedCall = z.infer<typeof loggedCallsSchema>[number];
export type RunSummary = z.infer<typeof runSummarySchema>;
