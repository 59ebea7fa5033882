import { currentErrors } from '../facts.ts';
import type { Rule } from '../finding.ts';
import { hangs } from '../outcomes.ts';
import { told } from '../wording.ts';

/** One slow route has its workers stopped too. It is when even the health check waits that none is free. */
export const workersRule: Rule = (facts) => {
  const { service, endpoints, failing } = facts;
  const hint = currentErrors(facts).find(({ signature }) => signature?.id === 'worker-timeout');
  const allWait = failing.length === endpoints.length && failing.some(hangs);
  if (!hint || !allWait) return [];
  const summary = `Every worker of ${service.name} seems to be stuck: no endpoint answers in time, and it logs ${told(hint)}.`;
  return [{ cause: 'workers-exhausted', subject: service.name, confirmed: false, summary, citations: hint.citations }];
};
