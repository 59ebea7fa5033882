export { parseRun } from '../../shared/guards/run.ts';
export { readLedger, readLedgers } from './ledger.ts';
export { reportRun } from './report.ts';
export { resumeAgent } from './resume.ts';
export { readRunLog } from './run-board.ts';
export { statusOf } from './status.ts';
