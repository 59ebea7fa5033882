import * as z from 'zod';
import { defineEvidence } from '../../shared/evidence/kind-evidence.ts';
import { SECONDS } from '../../shared/metrics/units.ts';

const targetSchema = z.object({
  /** An instance's id, an address or a function's ARN. */
  id: z.string(),
  port: z.number().optional(),
  zone: z.string().optional(),
  state: z.string(),
  reason: z.string().optional(),
  description: z.string().optional(),
});

export type Target = z.infer<typeof targetSchema>;

export const evidence = defineEvidence({
  units: [[/^AWS\/(?:ELB Latency|ApplicationELB TargetResponseTime)$/, SECONDS]],
  settings: { targets: 'loadBalancer' },
  schema: z.object({
    kind: z.literal('targets'),
    targetGroup: z.string(),
    /** What the load balancer asks of each target, such as `HTTP /health on traffic-port, expecting 200`. */
    healthCheck: z.string().optional(),
    /** Of the past, only the next two counts are known, and no target is listed. */
    registered: z.number().optional(),
    healthy: z.number(),
    failing: z.number(),
    /** Those that fail come first. Of a large group, only some are listed. */
    targets: z.array(targetSchema),
  }),
});
