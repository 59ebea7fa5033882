import type { Evidence, Tool } from '../../shared/evidence/evidence.ts';
import { fitEvidence } from '../../shared/evidence/fit.ts';
import { FIRST_ROUND } from '../../shared/incident/rounds.ts';
import type { Redactor } from '../../shared/redaction/redactor.ts';
import type { ProbeResult } from './run-probes.ts';

/** What a probe saw, as the rules and people get it. */
export function asEvidence(
  look: ProbeResult,
  filed: { tool: Tool; round: string; at: string },
  redactor: Redactor,
): Evidence {
  const id = filed.round === FIRST_ROUND ? look.probe : `${filed.round}/${look.probe}`;
  // Redacted before it is cut, as half a secret would no longer be recognised.
  return fitEvidence(redactor.value({ id, ...filed, ...look }));
}

const UNCONFIGURED: Partial<Record<Tool, string>> = {
  check_service: 'No endpoint is checked.',
  read_logs: 'No log is configured.',
  get_system_metrics: 'No metric is configured.',
  check_dependency: 'No dependency is checked directly.',
  list_changes: 'No record of changes is configured.',
};

/** Stands for the looks of a tool that has no probe for the service. */
export function nothingConfigured(tool: Tool, service: string): ProbeResult {
  return { probe: tool, subject: service, status: 'empty', summary: UNCONFIGURED[tool] ?? 'Nothing is configured.' };
}
