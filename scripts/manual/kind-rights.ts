import { actionFor } from '../../functions/actions/catalogue.ts';
import { probesOf as getSystemMetrics } from '../../functions/probes/tools/get-system-metrics.ts';
import { probesOf as listChanges } from '../../functions/probes/tools/list-changes.ts';
import type { Needs, Right } from '../../shared/aws/needs.ts';
import { type Config, servicesOf } from '../../shared/config/config.ts';
import type { KindParts } from './kind-parts.ts';
import { code, table } from './table.ts';

/** The probes that belong to no kind, and read the metrics and the CloudTrail events that a kind describes. */
const SHARED_PROBES = ['metrics', 'changes:cloudtrail'];

const rightsIn = (needs: readonly Needs[]) => needs.flatMap(({ rights = [] }) => rights);
const actionsIn = (rights: readonly Right[]) => new Set(rights.flatMap(({ actions }) => actions));

/** The IAM actions that are granted on named resources, then those granted on `*`. */
function listOf(rights: readonly Right[], leaveOut: readonly Right[] = []): string {
  const listed = actionsIn(leaveOut);
  const everywhere = actionsIn(rights.filter(({ resources }) => resources.includes('*')));
  const actions = [...actionsIn(rights)].filter((action) => !listed.has(action)).toSorted();
  const narrow = actions
    .filter((action) => !everywhere.has(action))
    .map(code)
    .join(', ');
  const wide = actions
    .filter((action) => everywhere.has(action))
    .map(code)
    .join(', ');
  return [narrow, wide && `on \`*\`: ${wide}`].filter(Boolean).join('; ');
}

const sentenceOf = (list: string) => `The checks need these IAM rights${list.startsWith('on ') ? '' : ':'} ${list}.`;

/** The IAM actions that the kinds' probes and actions need in the example configurations. */
export function rightsTable(kinds: readonly KindParts[], examples: readonly Config[]): string {
  // Reading alarms takes rights of its own, which no kind asks for.
  const scopes = examples.flatMap((config) =>
    servicesOf(config).map((service) => ({ config, service: { ...service, readAlarms: false }, deployed: true })),
  );
  const probes = scopes.flatMap((scope) => [
    ...kinds.flatMap(({ probes }) => probes).flatMap((probesOf) => probesOf(scope)),
    ...[...getSystemMetrics(scope), ...listChanges(scope)].filter(({ key }) => SHARED_PROBES.includes(key)),
  ]);
  const actions = scopes.flatMap(({ service }) =>
    Object.entries(service.actions)
      .filter(([, { type }]) => kinds.some((kind) => type in kind.actions))
      .map(([name, { type }]) => ({ type, ...actionFor(service, name).needs })),
  );

  const toCheck = listOf(rightsIn(probes.map(({ needs }) => needs)));
  if (actions.length === 0) return toCheck ? sentenceOf(toCheck) : 'No IAM rights are needed.';
  const rows = [...new Set(actions.map(({ type }) => type))].map((type) => {
    const uses = actions.filter((action) => action.type === type);
    const toPlan = rightsIn(uses.map(({ plan }) => plan));
    return [code(type), listOf(toPlan), listOf(rightsIn(uses.map(({ run }) => run)), toPlan)];
  });
  return table(['For', 'To observe', 'To act, also'], [...(toCheck ? [['The checks', toCheck, '']] : []), ...rows]);
}
