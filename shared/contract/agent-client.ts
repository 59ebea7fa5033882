import * as z from 'zod';
import { entrySchema } from '../blackboard/entry.ts';
import type { RunReport } from '../guards/run.ts';
import { agentStatusSchema, agentVerdictSchema } from './agents.ts';
import type { ApiClient } from './client.ts';

export type AgentClient = ReturnType<typeof agentClient>;

/** The routes under `/api/agents`. */
export function agentClient({ get, post }: ApiClient) {
  const about = (name: string, part = '') => `/api/agents/${encodeURIComponent(name)}${part}`;
  return {
    list: () => get('/api/agents', z.array(agentStatusSchema)),
    /** The list with only each agent's last run, which is far smaller. */
    overview: () => get('/api/agents?runs=1', z.array(agentStatusSchema)),
    status: (name: string) => get(about(name), agentStatusSchema),
    report: (name: string, run: RunReport) => post(about(name, '/runs'), run, agentVerdictSchema),
    resume: (name: string, resetBaseline = false) =>
      post(about(name, '/resume'), { resetBaseline }, agentVerdictSchema),
    log: (name: string, run: string) => get(about(name, `/runs/${encodeURIComponent(run)}/log`), z.array(entrySchema)),
  };
}
