import type { FunctionName } from './catalogue.ts';

/** What a function does with Pizarra's own resources. Every one also reads and appends to the blackboard. */
export interface OwnNeeds {
  /** Partitions of `Control`: `NAME` stands for itself and for `NAME#...`. Writing includes reading and deleting. */
  readonly reads?: readonly string[];
  readonly writes?: readonly string[];
  readonly approvals?: 'read' | 'insert';
  readonly executions?: readonly ('start' | 'wake' | 'describe')[];
  readonly sendsNotices?: boolean;
  readonly invokesTools?: boolean;
}

const FILING = ['closed', 'history', 'stats'];
const INTAKE = ['claims', 'open', 'alerts', 'unmatched', 'muted', 'unread', 'loose', ...FILING];
const CLOSING = ['claims', 'open', 'alerts', 'tokens', 'pages', 'seals', 'loose', 'keys', 'posts', ...FILING];
const AGENTS = ['agent', 'investigator'];

export const OWN_NEEDS: Readonly<Record<FunctionName, OwnNeeds>> = {
  'check-service': {},
  'read-logs': {},
  'get-system-metrics': {},
  'check-dependency': { writes: ['turns'] },
  'list-changes': { writes: ['turns'] },
  'query-database': {},
  diagnose: {},
  'ask-model': { writes: ['investigator'] },
  'consult-runbook': { reads: ['runs', 'holds', 'history'], writes: ['locks', 'keys', 'versions'] },
  'await-approval': {
    reads: ['alerts'],
    writes: ['tokens', 'pages', 'posts'],
    executions: ['wake'],
    sendsNotices: true,
  },
  'read-outcome': { reads: ['keys'], writes: ['posts'] },
  recheck: { writes: ['posts'] },
  remediate: { reads: ['locks', 'holds', 'keys'], writes: ['runs', 'versions'], approvals: 'read' },
  verify: { reads: ['locks', 'holds'], writes: ['posts'] },
  close: { reads: ['holds'], writes: CLOSING, executions: ['start', 'wake'], sendsNotices: true },
  intake: { reads: ['tokens', 'holds'], writes: INTAKE, executions: ['start', 'wake'] },
  sweeper: {
    reads: ['holds'],
    writes: [...new Set([...INTAKE, ...CLOSING, ...AGENTS])],
    executions: ['start', 'wake', 'describe'],
    sendsNotices: true,
  },
  api: {
    reads: ['tokens', 'seals', 'locks', 'keys', 'runs'],
    writes: [...INTAKE, 'holds', 'posts', 'presses', ...AGENTS],
    approvals: 'insert',
    executions: ['start', 'wake'],
    sendsNotices: true,
    invokesTools: true,
  },
};
