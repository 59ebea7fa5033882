import * as z from 'zod';
import { KIND_EVIDENCE } from '../../kinds/parts/evidence.ts';
import { logsDataSchema } from './logs.ts';
import { hostDataSchema, metricsDataSchema, processDataSchema } from './metrics.ts';
import { queryDataSchema } from './query.ts';
import { alarmDataSchema, changesDataSchema } from './resources.ts';
import type { storedEvidenceSchema } from './stored.ts';

export const MANDATORY_TOOLS = [
  'check_service',
  'read_logs',
  'get_system_metrics',
  'check_dependency',
  'list_changes',
] as const;
export const toolSchema = z.enum([...MANDATORY_TOOLS, 'query_database']);

export const dataSchema = z.discriminatedUnion('kind', [
  logsDataSchema,
  metricsDataSchema,
  hostDataSchema,
  processDataSchema,
  alarmDataSchema,
  changesDataSchema,
  queryDataSchema,
  ...KIND_EVIDENCE.map(({ schema }) => schema),
]);

/** What a probe reports. */
export const observationSchema = z.object({
  /** A refusal, a timeout or a 503 is `found`; `failed` means that Pizarra could not look. */
  status: z.enum(['found', 'empty', 'failed']),
  /** One line for a person; for `failed`, why Pizarra could not look. */
  summary: z.string(),
  /** Set by a direct check of health, and only by one. Verification waits for every `false` to turn `true`. */
  ok: z.boolean().optional(),
  /** What was cut or not reached. What a partial probe saw counts; what it missed proves nothing. */
  partial: z.string().optional(),
  /** For `pizarra check`: what works now, but will do harm or mislead as it is configured. */
  warning: z.string().optional(),
  /** What was asked, so that a person can ask it again. */
  query: z.string().optional(),
  /** Where a person can see it in the AWS console. */
  link: z.string().optional(),
  data: dataSchema.optional(),
});

export const evidenceSchema = observationSchema.extend({
  /** Unique in the incident: the probe's key in the first round, `ROUND/KEY` in later ones. */
  id: z.string(),
  tool: toolSchema,
  /** The probe's key, the same in every round. */
  probe: z.string(),
  /** The dependency or service that it describes. */
  subject: z.string(),
  /** `first`; `recheck-N` or `verify-N`, called for after entry N; or `model-TURN-CALL`. */
  round: z.string(),
  at: z.string(),
});

export type Tool = z.infer<typeof toolSchema>;
export type MandatoryTool = (typeof MANDATORY_TOOLS)[number];
export type Observation = z.infer<typeof observationSchema>;
export type Evidence = z.infer<typeof storedEvidenceSchema>;
export type EvidenceData = NonNullable<Evidence['data']>;
export type DataOf<Kind extends EvidenceData['kind']> = Extract<EvidenceData, { kind: Kind }>;
export type EvidenceOf<Kind extends EvidenceData['kind']> = Evidence & { data: DataOf<Kind> };

export function ofKind<Kind extends EvidenceData['kind']>(evidence: readonly Evidence[], kind: Kind) {
  return evidence.filter((item): item is EvidenceOf<Kind> => item.data?.kind === kind);
}

/** The newest look by each probe, from evidence in the order it was gathered. A later gap hides no earlier finding. */
export function newestLooks(evidence: readonly Evidence[]): Evidence[] {
  const looks = new Map<string, Evidence>();
  for (const item of evidence) {
    if (item.status !== 'failed' || !looks.has(item.probe)) looks.set(item.probe, item);
  }
  return [...looks.values()];
}

/** A tool that has no probe for the service leaves one item, under its own name. */
export const isUnconfigured = ({ tool, probe, status }: Evidence): boolean => probe === tool && status === 'empty';
