import { fileURLToPath } from 'node:url';
import { configSchema, findService } from '../../shared/config/config.ts';
import { evidenceSchema, newestLooks } from '../../shared/evidence/evidence.ts';
import { diagnose } from '../../shared/rules/diagnose.ts';
import { consultRunbook } from '../../shared/rules/runbook.ts';

/** What the rules were given when a scenario was staged. */
export interface Recording {
  readonly service: string;
  readonly since: string;
  readonly now: string;
  /** As written in pizarra.yaml. */
  readonly config: unknown;
  readonly alerts: Parameters<typeof diagnose>[0]['alerts'];
  readonly evidence: readonly unknown[];
}

export const RECORDINGS = fileURLToPath(new URL('evidence/', import.meta.url));
export const VERDICTS = fileURLToPath(new URL('verdicts/', import.meta.url));
export const recordingFile = (scenario: string) => `${RECORDINGS}${scenario}.json`;
export const verdictFile = (scenario: string) => `${VERDICTS}${scenario}.txt`;

export type Replayed = ReturnType<typeof replay>;

/** Runs the rules and the runbook as the workflow does. No action is asked for its plan, which needs the live lab. */
export function replay(recording: Recording) {
  const config = configSchema.parse(recording.config);
  const service = findService(config, recording.service);
  if (!service) throw new Error(`The recorded configuration has no service "${recording.service}".`);
  const evidence = newestLooks(recording.evidence.map((item) => evidenceSchema.parse(item)));
  const times = { since: new Date(recording.since), now: new Date(recording.now) };
  const diagnosis = diagnose({ config, service, evidence, alerts: recording.alerts, ...times });
  const { entry, withheld, notes } = consultRunbook(service, diagnosis, evidence);
  return { service: service.name, diagnosis, proposed: entry?.action, withheld, notes };
}
