import { runProbes } from '../../functions/probes/run-probes.ts';
import { probesOf as dependencies } from '../../functions/probes/tools/check-dependency.ts';
import { probesOf as endpoints } from '../../functions/probes/tools/check-service.ts';
import { probesOf as metrics } from '../../functions/probes/tools/get-system-metrics.ts';
import { probesOf as changes } from '../../functions/probes/tools/list-changes.ts';
import { probesOf as logs } from '../../functions/probes/tools/read-logs.ts';
import type { Evidence, MandatoryTool } from '../../shared/evidence/evidence.ts';
import { fitEvidence } from '../../shared/evidence/fit.ts';
import { FIRST_ROUND } from '../../shared/incident/rounds.ts';
import { createRedactor } from '../../shared/redaction/redactor.ts';
import type { Configured } from './configuration.ts';

const PROBES = {
  check_service: endpoints,
  read_logs: logs,
  get_system_metrics: metrics,
  check_dependency: dependencies,
  list_changes: changes,
};

/** Runs a tool's real probes, and gives their evidence as the workflow would store it. */
export async function look(tool: MandatoryTool, configured: Configured, since: Date, now: Date): Promise<Evidence[]> {
  const probes = PROBES[tool]({ ...configured, deployed: false });
  const seen = await runProbes(probes, { since, now, purpose: 'investigate' });
  const redactor = createRedactor(configured.config);
  const filed = { tool, round: FIRST_ROUND, at: now.toISOString() };
  return seen.map((item) => fitEvidence(redactor.value({ id: item.probe, ...filed, ...item })));
}
