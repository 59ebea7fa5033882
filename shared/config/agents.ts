import * as z from 'zod';
import { pricesSchema } from './model.ts';
import { count, duration, name, text } from './values.ts';

/** The name that Pizarra's own model is listed under, among the agents. */
export const INVESTIGATOR = 'investigator';

const outputCheckSchema = z
  .strictObject({
    field: text.optional().describe('A dotted path into the output; all of it unless given.'),
    minWords: count.optional(),
    excludes: z.array(text).optional().describe('Text that must not appear, in any case.'),
    noPlaceholders: z.boolean().optional().describe('Refuses lorem ipsum, TODO, {{name}} and their like.'),
    unique: z.boolean().optional().describe("Refuses a value that repeats an earlier run's."),
    min: z.number().optional().describe("The least that a number, or a list's length, may be."),
    max: z.number().optional(),
    linksBeyond: text.optional().describe("The agent's own site. Refuses links that all point there."),
  })
  .refine(({ min = -Infinity, max = Infinity }) => min <= max, 'min is above max, so no run could pass');

const agentSchema = z.strictObject({
  description: text.optional(),
  every: duration.optional().describe('How often it should report; a missed run is noticed.'),
  runTokens: count.min(1).optional().describe('The most tokens in one run.'),
  dailyTokens: count.min(1).optional().describe('The most tokens in one UTC day.'),
  maxSteps: count.min(1).optional().describe('The most iterations in one run; 100 unless given.'),
  maxStaleCalls: count.min(1).optional().describe('How many calls in a row may bring nothing new; 2 unless given.'),
  polls: z.array(text).max(100).optional().describe('Tools that may repeat with the same result.'),
  prices: pricesSchema.optional(),
  checks: z.array(outputCheckSchema).max(30).default([]),
});

export const agentsSchema = z.record(name, agentSchema).refine((agents) => !Object.hasOwn(agents, INVESTIGATOR), {
  path: [INVESTIGATOR],
  error: `"${INVESTIGATOR}" is the name of Pizarra's own agent, whose limits go under "model". Choose another name`,
});

export type AgentConfig = z.infer<typeof agentSchema>;
