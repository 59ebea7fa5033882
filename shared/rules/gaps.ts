import type { Evidence, MandatoryTool } from '../evidence/evidence.ts';
import { traitsOf } from '../incident/causes.ts';
import { describeDependencies } from '../resources/describe.ts';
import type { Facts } from './facts.ts';
import type { Finding, Gap } from './finding.ts';
import { remedyFor, settingOf } from './mending.ts';

const BY_HAND: Record<string, string> = {
  check_service: 'Check it by hand',
  read_logs: 'Read the rest of the log by hand',
  get_system_metrics: 'Look at these figures by hand',
  check_dependency: 'Check the dependency by hand',
  list_changes: 'Ask what was deployed or changed',
} satisfies Record<MandatoryTool, string>;

/** A look at the present says nothing of the past. */
export const IN_RECORDS = 'Look in your own records of that time';

const sentence = (text: string) => (text.endsWith('.') ? text : `${text}.`);

function gapIn(item: Evidence, { service, past }: Facts): Gap[] {
  const { id, probe, tool, status, summary, partial, query } = item;
  // A model's mistyped query is no gap in the checks.
  if (tool === 'query_database') return [];
  if (status === 'failed' || partial) {
    const seen =
      status === 'failed' ? `not seen: ${sentence(summary)}` : `seen only in part: ${sentence(partial ?? '')}`;
    const remedy = remedyFor(item, service);
    const byHand = `${BY_HAND[tool] ?? 'Look by hand'}${query ? ` (${query})` : ''}.`;
    const nextCheck = past ? `${IN_RECORDS}.` : remedy ? `${remedy}, then run pizarra check.` : byHand;
    return [{ evidence: id, reason: `${probe} was ${seen}`, nextCheck }];
  }
  if (status !== 'empty' || tool !== 'get_system_metrics') return [];
  const nextCheck =
    service.metrics.length > 0
      ? `Check that the metric exists, with the names and dimensions under ${settingOf(item, service)}.`
      : `AWS publishes few metrics of an idle resource. If it has traffic, check its name under services.${service.name}.`;
  return [{ evidence: id, reason: `${probe} has no data: ${sentence(summary)}`, nextCheck }];
}

/** What the probes could not see, those that failed first. */
export function gapsIn(facts: Facts): Gap[] {
  return facts.evidence
    .toSorted((a, b) => Number(b.status === 'failed') - Number(a.status === 'failed'))
    .flatMap((item) => gapIn(item, facts));
}

/** What is missing between a suspicion and a confirmed cause. */
export function confirmationGap({ cause, subject }: Finding, { service, past }: Facts): Gap {
  const reason = `No direct check has confirmed ${cause}.`;
  if (past) return { reason, nextCheck: `${IN_RECORDS}.` };
  const dependencies = describeDependencies(service);
  const blamed = dependencies.filter((dependency) => dependency.subject === subject);
  const exact = (blamed.length > 0 ? blamed : dependencies).map(({ nextChecks }) => nextChecks?.[cause]).find(Boolean);
  return { reason, nextCheck: exact ?? traitsOf(cause).nextCheck };
}

/** Sources that would have told more, had they been configured. */
export function unconfiguredGaps({ service, evidence }: Facts): Gap[] {
  // A kind may find a log that is not listed.
  const logs = [...service.logs, ...evidence.filter(({ tool }) => tool === 'read_logs')];
  const wanted = [
    { sources: service.endpoints, what: 'endpoint is checked', add: 'an endpoint that does real work under endpoints' },
    { sources: logs, what: 'log is read', add: 'its log under logs' },
    {
      sources: Object.keys(service.dependencies),
      what: 'dependency is checked',
      add: 'what it relies on under dependencies',
    },
  ];
  return wanted
    .filter(({ sources }) => sources.length === 0)
    .map(({ what, add }) => ({
      reason: `No ${what} for ${service.name}.`,
      nextCheck: `Look by hand, and list ${add}.`,
    }));
}
