import { ofKind } from '../../shared/evidence/evidence.ts';
import { traitsOfAction } from '../../shared/resources/describe.ts';
import { cite } from '../../shared/rules/citations.ts';
import type { Finding, Rule, RuledOut } from '../../shared/rules/finding.ts';
import type { KindRules } from '../../shared/rules/kind-rules.ts';
import { ruleOut } from '../../shared/rules/kind-rules.ts';
import { plural, span } from '../../shared/text.ts';
import { consumersFail, dropsMessages } from './consumers.ts';

/** A queue fills for three reasons, and each wants another fix: nobody reads it, readers fail, or they are too few. */
const findings: Rule = (facts) =>
  ofKind(facts.evidence, 'queue').flatMap((check): (Finding | RuledOut)[] => {
    const { subject, data } = check;
    const { depth, inFlight, oldestAgeSeconds, sent, received, deleted, consumer } = data;
    const age = oldestAgeSeconds ? `, the oldest for ${span(oldestAgeSeconds * 1000)}` : '';
    const waiting = `${plural(depth, 'message')} waiting${age}`;
    const backlog = [
      ...cite(check, 'data.depth', 'messages waiting'),
      ...cite(check, 'data.oldestAgeSeconds', 'the age of the oldest'),
    ];
    const behind = check.ok === false;

    if (depth > 0 && (consumer === 'off' || (behind && inFlight === 0 && !dropsMessages(data)))) {
      const off = consumer === 'off';
      const summary = `Nothing reads the queue ${subject}: ${off ? 'its consumer is switched off' : 'no message is being worked on'}, with ${waiting}.`;
      const citations = [...cite(check, off ? 'data.consumer' : 'data.inFlight', 'nothing reads it'), ...backlog];
      // The flow is summed over the incident, so it may be from before the consumer stopped, or it may be between batches.
      return [{ cause: 'consumer-stopped', subject, confirmed: off || received === 0, summary, citations }];
    }

    if (dropsMessages(data) && (behind || facts.firing.length > 0)) {
      const summary = `The consumers of ${subject} are failing: they received ${plural(received ?? 0, 'message')} and finished ${deleted}, with ${waiting}.`;
      const citations = [
        ...cite(check, 'data.received', 'messages taken'),
        ...cite(check, 'data.deleted', 'messages finished'),
      ];
      return [
        {
          cause: 'application-error',
          subject: facts.service.name,
          confirmed: true,
          role: 'symptom',
          summary,
          citations,
        },
        { cause: 'queue-backlog', subject, reason: 'Its consumers fail; they are not too few.', evidence: check.id },
      ];
    }

    if (!behind || depth === 0) return [];
    const flow =
      sent !== undefined && deleted !== undefined
        ? ` ${plural(sent, 'message')} came in and ${deleted.toLocaleString('en-US')} were finished.`
        : '';
    return [
      {
        cause: 'queue-backlog',
        subject,
        confirmed: !consumersFail(facts.service.name, facts.evidence),
        strength: 'weak',
        role: 'symptom',
        summary: `The queue ${subject} is backing up, with ${waiting}.${flow}`,
        citations: backlog,
      },
    ];
  });

export const rules: KindRules = {
  findings,
  exclusions: (evidence) =>
    ofKind(evidence, 'queue').flatMap((check) =>
      ruleOut(check, { 'queue-backlog': check.data.depth === 0 && 'The queue is empty.' }),
    ),
  objection({ action, cause, service, evidence }) {
    const wantsMore = cause === 'queue-backlog' || (action && traitsOfAction(action).addsWorkers);
    return wantsMore && consumersFail(service.name, evidence)
      ? 'the consumers are failing, and more of them would only fail faster'
      : undefined;
  },
};
