import { createIntake } from '../../../shared/logs/intake.ts';
import { NOW, SINCE } from './summarised.ts';

/** The records in a log's lines. A line may be `[text, at, stream]`, as an event of CloudWatch Logs is. */
export function recordsIn(lines, options = {}) {
  const records = [];
  const intake = createIntake({ since: SINCE, now: NOW, timeZone: 'UTC', ...options }, (record) =>
    records.push(record),
  );
  for (const line of typeof lines === 'string' ? lines.split('\n') : lines) intake.add(...[line].flat());
  intake.flush();
  return records;
}
