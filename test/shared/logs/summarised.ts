import { createLogSummary } from '../../../shared/logs/summary.ts';

export const SINCE = new Date('2025-03-01T11:45:00Z');
export const NOW = new Date('2025-03-01T12:00:00Z');

/** The time so many seconds before now. */
export const ago = (seconds) => new Date(NOW.getTime() - seconds * 1000).toISOString();

export const times = (count, line) => Array.from({ length: count }, (_, index) => line(index));

export function summarised(lines, options = {}) {
  const summary = createLogSummary({ source: 'api.log', since: SINCE, now: NOW, ...options });
  for (const line of typeof lines === 'string' ? lines.split('\n') : lines) summary.add(line);
  return summary.finish();
}
