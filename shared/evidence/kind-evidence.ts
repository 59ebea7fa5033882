import type * as z from 'zod';
import type { UnitRules } from '../metrics/units.ts';

/** What the platform under a service or a dependency says of it, for the rules of other kinds. */
export interface PlatformReport {
  /** As far as the platform knows, it can serve, so silence may be a wall between it and the probe. */
  readonly serving: boolean;
  /** Some process of it runs. Absent where the platform does not count them. */
  readonly running?: boolean;
  /** It loses its processes faster than they are replaced. */
  readonly crashing?: boolean;
}

/** The data that a kind's probe reports: the `evidence` of its `evidence.ts`. */
export interface KindEvidence<Schema extends z.ZodObject = z.ZodObject> {
  /** It has a literal `kind`. What a release has stored must go on passing it. */
  readonly schema: Schema;
  /** It holds the `databaseFields`, so every rule about databases reads it. */
  readonly isDatabase?: boolean;
  /** The units of its CloudWatch metrics, where their names do not give them away. */
  readonly units?: UnitRules;
  /** The key of a service that sets each of its probes, by how the probe's key begins. By default, `runsOn`. */
  readonly settings?: Readonly<Record<string, string>>;
  report?(data: z.infer<Schema>, ok: boolean | undefined): PlatformReport;
  /** Its check was turned away in a way that a wrong password, right or TLS setting of the probe's would explain. */
  ownFault?(data: z.infer<Schema>): boolean;
  /** How much work must get done before its check can pass. Verification waits while that shrinks. */
  backlog?(data: z.infer<Schema>): number | undefined;
  /** When its check can first pass after an action of this type, where only time brings the proof. */
  provableAt?(data: z.infer<Schema>, action: string): string | undefined;
}

export const defineEvidence = <Schema extends z.ZodObject>(evidence: KindEvidence<Schema>) => evidence;
