import * as z from 'zod';
import { violationSchema } from '../contract/agents.ts';
import { storedToolSchema } from '../evidence/stored.ts';
import { diagnosisSchema } from './diagnosis.ts';

/** The tool that a model ends with. Its call gathers no evidence. */
export const CONCLUDE = 'conclude';

/** A model's request for more evidence, after code has checked it. */
export const toolRequestSchema = z.object({
  tool: storedToolSchema,
  /** The key of the probe to run; all of the tool's probes unless given. */
  probe: z.string().optional(),
  lines: z.number().optional(),
  sql: z.string().optional(),
});

export const modelTurnSchema = z.object({
  turn: z.number(),
  /** The first turn's starts the investigation's deadline. */
  startedAt: z.string(),
  model: z.string(),
  tokens: z.object({ input: z.number(), output: z.number() }),
  text: z.string(),
  calls: z.array(
    z.object({
      name: z.string(),
      arguments: z.json(),
      /** The round that its evidence is filed under. */
      round: z.string(),
      request: toolRequestSchema.optional(),
      /** Why it was not run; this goes back to the model. */
      refused: z.string().optional(),
    }),
  ),
  /** Why its conclusion, or its lack of one, was not accepted; this goes back to the model. */
  rejected: z.string().optional(),
});

export const investigationEndSchema = z.object({
  result: z.enum(['accepted', 'rejected', 'stopped', 'unavailable', 'superseded']),
  reason: z.string(),
  /** The guard that stopped it; people are told of this. */
  guard: violationSchema.shape.guard.optional(),
  /** The model's answer in its own words, when accepted. */
  answer: z.string().optional(),
  conclusion: diagnosisSchema.optional(),
});

export type ToolRequest = z.infer<typeof toolRequestSchema>;
export type ModelTurn = z.infer<typeof modelTurnSchema>;
export type ModelCall = ModelTurn['calls'][number];
export type InvestigationEnd = z.infer<typeof investigationEndSchema>;
