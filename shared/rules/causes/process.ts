import { ofKind } from '../../evidence/evidence.ts';
import { cite } from '../citations.ts';
import type { Finding, Gap, Rule } from '../finding.ts';
import { hangs } from '../outcomes.ts';
import { roleOfBeingDown } from './last-words.ts';

const BUSY_PERCENT = 80;

/** The service's own process. The host's figures are never held against it. */
export const processRule: Rule = (facts) =>
  ofKind(facts.evidence, 'process').flatMap((check): (Finding | Gap)[] => {
    const { pid, state, cpuPercent = 0, cpuWaitPercent = 0 } = check.data;
    const subject = facts.service.name;

    if (state === 'running') {
      // On a busy host a process that spins gets only a share of a core, and waits for the rest.
      if (cpuPercent + cpuWaitPercent < BUSY_PERCENT || cpuPercent < 5) return [];
      const slow = facts.failing.some(hangs);
      const waiting = cpuWaitPercent >= 10 ? ` and waits for one ${cpuWaitPercent}% of the time` : '';
      return [
        {
          cause: 'cpu-saturation',
          subject,
          confirmed: slow,
          role: slow || facts.endpoints.length === 0 ? 'cause' : 'aside',
          strength: slow ? 'usual' : 'weak',
          summary: `${subject} is short of CPU: its process uses ${cpuPercent}% of a core${waiting}.`,
          citations: cite(check, 'data.cpuPercent', "the process's own CPU use"),
        },
      ];
    }

    if (facts.endpoints.some(({ data }) => data.ok)) {
      const reason = `Process ${pid} is ${state}, yet ${subject} answers, so the pid file may be out of date.`;
      return [
        {
          evidence: check.id,
          reason,
          nextCheck: `Find the process that is serving, and correct the pid file or services.${subject}.runsOn.pidFile.`,
        },
      ];
    }
    return [
      {
        cause: 'service-down',
        subject,
        confirmed: true,
        role: roleOfBeingDown(facts),
        summary: `${subject} is down: its process (${pid}) ${state === 'gone' ? 'is gone' : 'is suspended by a signal'}.`,
        citations: cite(check, 'data.state', "the state of the service's process"),
      },
    ];
  });
