import type { Cause } from '../../incident/causes.ts';
import { currentErrors } from '../facts.ts';
import type { Finding, Rule } from '../finding.ts';
import type { Hint } from '../hints.ts';
import { hangs } from '../outcomes.ts';
import { told } from '../wording.ts';

/** Why a server's workers die. One that is stopped for taking too long is killed too, and that is no lack of memory. */
export const workersRule: Rule = (facts) => {
  const { service, endpoints, failing, answering, troubled } = facts;
  const logged = (id: string) => currentErrors(facts).find(({ signature }) => signature?.id === id);
  const found = (cause: Cause, words: string, hint: Hint): Finding[] => {
    const summary = `${words}: ${told(hint)}.`;
    return [{ cause, subject: service.name, confirmed: false, summary, citations: hint.citations }];
  };
  if (answering && !troubled) return [];

  const [timedOut, killed] = [logged('worker-timeout'), logged('worker-killed')];
  if (!timedOut) {
    return killed
      ? found('out-of-memory', `Processes of ${service.name} are being killed, as for lack of memory`, killed)
      : [];
  }
  if (!failing.some(hangs))
    return found('service-slow', `Requests to ${service.name} outlast their time limit`, timedOut);
  // One slow route has its workers stopped too. It is when even the health check waits that none is free.
  return failing.length === endpoints.length
    ? found(
        'workers-exhausted',
        `Every worker of ${service.name} seems to be stuck, as no endpoint answers in time`,
        timedOut,
      )
    : [];
};
