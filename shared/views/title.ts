import type { Evidence, Tool } from '../evidence/evidence.ts';
import { viewOf } from './view-of.ts';

const TOOLS: Record<string, string> = {
  check_service: 'Service',
  read_logs: 'Logs',
  get_system_metrics: 'Metrics',
  check_dependency: 'Dependency',
  list_changes: 'Changes',
  query_database: 'Query',
} satisfies Record<Tool, string>;

/** What was looked at: `Database db` for the probe `dependency:db`, and `Metrics orders` for `dynamodb:orders:metrics`. */
export function titleOf(evidence: Evidence): string {
  const title = viewOf(evidence)?.title ?? TOOLS[evidence.tool] ?? 'Check';
  const [kind, ...rest] = evidence.probe.split(':');
  const name = rest.join(':').replace(/:(state|metrics)$/, '');
  return `${title} ${name === title.toLowerCase() ? kind : name}`.trim();
}
