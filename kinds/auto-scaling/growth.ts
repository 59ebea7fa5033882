import type { Progress, RunContext } from '../../functions/actions/action.ts';
import { demand, isEarly } from '../../functions/actions/aws-action.ts';
import { Omissions } from '../../functions/probes/omissions.ts';
import type { Named } from '../../shared/aws/names.ts';
import type { Service } from '../../shared/config/service.ts';
import { quote } from '../../shared/rules/wording.ts';
import { plural } from '../../shared/text.ts';
import type { Target } from '../load-balancer/evidence.ts';
import { READ_TARGETS } from '../load-balancer/look.ts';
import type { Group, Member } from './evidence.ts';
import { cannotLaunch, describeSize, isInService, isSuspended, troubleOf } from './health.ts';
import { READ_GROUP, targetGroupsOf } from './target.ts';

// What the actions that launch instances share.

export const READ_FLEET = [...READ_GROUP, READ_TARGETS];
export const GROWTH_TIMEOUT_MS = 20 * 60_000;
/** A new instance fails its health check while it boots. This long after the action, it has had its chance. */
const BOOT_MS = 15 * 60_000;
const LATELY_MS = 30 * 60_000;

export interface Fleet {
  readonly arn: string;
  readonly group: Group;
  readonly targets: readonly Target[];
  /** What could not be read of its status checks or its refreshes. */
  readonly unseen?: string;
  /** Its size is counted in instances, and not in vCPUs, memory or weights. */
  readonly countsInstances: boolean;
}

export async function readFleet(target: Named, service: Service, signal: AbortSignal): Promise<Fleet> {
  const [{ readWholeGroup }, { readTargetGroup }] = await Promise.all([
    import('./reading.ts'),
    import('../load-balancer/client.ts'),
  ]);
  const now = new Date();
  const omissions = new Omissions();
  const from = new Date(now.getTime() - LATELY_MS);
  const { raw, group, sawActivities } = await readWholeGroup(target, { from, now, signal, omissions });
  demand(sawActivities, `Nothing shows whether ${target.name} can launch instances. ${omissions.partial}`);
  demand(!raw.Status, `${target.name} is being deleted.`);
  const read = await Promise.all(targetGroupsOf(service, raw).map((id) => readTargetGroup(id, target.region, signal)));
  const isWeighted = raw.Instances?.some(({ WeightedCapacity }) => Number(WeightedCapacity || 1) !== 1);
  return {
    arn: raw.AutoScalingGroupARN ?? target.id,
    group,
    targets: read.flatMap(({ targets }) => targets),
    unseen: omissions.partial,
    countsInstances: (raw.DesiredCapacityType ?? 'units') === 'units' && !isWeighted,
  };
}

export const describeWanted = (desired: number, max: number) =>
  `${plural(desired, 'instance')} wanted, of at most ${max}`;

export function demandLaunchesWork(group: Group): void {
  const { name, failedLaunch, churning } = group;
  const halted = ['Launch', 'AddToLoadBalancer'].find((process) => isSuspended(group, process));
  demand(!halted, `${name} has its ${halted} process suspended, so no new instance would serve.`);
  const failedLately = failedLaunch && Date.now() - Date.parse(failedLaunch.at) < LATELY_MS;
  demand(
    !cannotLaunch(group) && !failedLately,
    `${name} cannot launch instances: ${quote(failedLaunch?.message ?? '', 300)}.`,
  );
  demand(!churning, `${name} keeps replacing its instances as unhealthy, so a new one would most likely fail too.`);
}

/** With no update policy, a stack changes the template and leaves the instances as they are. */
export function newVersionEffects({ version, instances }: Group): string[] {
  const isUntried = version && instances.length > 0 && !instances.some((member) => member.version === version);
  return isUntried ? [`A new instance runs ${version}, which no instance of the group runs now.`] : [];
}

/** Follows the group until it has `wanted` instances in service, and the new ones pass their health checks. */
export function followGrowth(
  { group, targets }: Fleet,
  wanted: number,
  context: RunContext & { readonly handle?: string },
): Progress {
  const { handle, startedAt, now } = context;
  const began = startedAt.toISOString();
  const { failedLaunch, inService, pending } = group;
  if (inService < wanted) {
    // The group may yet succeed in another zone, so it gets a moment.
    const isStuck = failedLaunch && failedLaunch.at >= began && inService + pending < wanted && !isEarly(context);
    if (!isStuck) return { result: 'running', handle };
    return {
      result: 'failed',
      detail: `The launch failed with ${quote(failedLaunch.message, 300)}: ${describeSize(group)}.`,
    };
  }
  const isJoining = ({ id }: Member) => targets.some((target) => target.id === id && target.state === 'initial');
  const serving = group.instances.filter(isInService);
  const bad = serving.find((member) => member.launchedAt && member.launchedAt >= began && troubleOf(member, targets));
  if (bad && now.getTime() - startedAt.getTime() > BOOT_MS) {
    return { result: 'failed', detail: `The new instance ${bad.id} ${troubleOf(bad, targets)}.` };
  }
  if (bad || serving.some(isJoining)) return { result: 'running', handle };
  return { result: 'succeeded', detail: `${describeSize(group)}.` };
}
