import * as z from 'zod';
import type { Action, NewPlan, Progress, RunContext } from '../../functions/actions/action.ts';
import { awsAction, demand, isEarly } from '../../functions/actions/aws-action.ts';
import { cannotUndo } from '../../functions/actions/undo.ts';
import { arnIn, named } from '../../shared/aws/names.ts';
import type { Right } from '../../shared/aws/needs.ts';
import type { ActionConfigOf } from '../../shared/config/actions.ts';
import type { Database } from './client.ts';
import { showsWork } from './events.ts';
import type { RdsTarget } from './target.ts';
import { readDatabase } from './target.ts';
import { demandWitnessesForReboot } from './witnesses.ts';

const parametersSchema = z.object({
  operation: z.enum(['start-instance', 'start-cluster', 'reboot-instance', 'reboot-cluster']),
  identifier: z.string(),
});
type Parameters = z.infer<typeof parametersSchema>;

/** RDS takes a reboot in these. Aurora takes one only when available. */
const REBOOTABLE = /^(available|storage-(optimization|initialization)|incompatible-(credentials|parameters))$/;
const BROKEN = /^(failed|storage-full|deleting|inaccessible-.*|incompatible-network|insufficient-capacity)$/;
/** The status can read available all through a failover or a patch, which only the events show. */
const QUIET_MS = 10 * 60_000;

function changeRights({ instance, cluster, home }: RdsTarget, rebootable: readonly string[]): Right[] {
  const instances = rebootable.map((name) => arnIn(home, 'rds', `db:${name}`));
  const clusters = cluster ? [arnIn(home, 'rds', `cluster:${cluster.name}`)] : [];
  return [
    { actions: cluster ? ['rds:StartDBCluster'] : ['rds:StartDBInstance'], resources: cluster ? clusters : instances },
    ...(instances.length > 0 ? [{ actions: ['rds:RebootDBInstance'], resources: instances }] : []),
    ...(cluster && !instance && instances.length > 0
      ? [{ actions: ['rds:RebootDBCluster'], resources: clusters }]
      : []),
  ];
}

function planStart({ cluster, instance }: Database): NewPlan & { parameters: Parameters } {
  const owner = instance?.DBClusterIdentifier;
  demand(cluster || !owner, `It can only be started with its cluster: add "rdsCluster: ${owner}" to the dependency.`);
  demand(
    !cluster || cluster.Status === 'stopped',
    `The cluster is ${cluster?.Status}, so its members are on their way up.`,
  );
  const identifier = (cluster ? cluster.DBClusterIdentifier : instance?.DBInstanceIdentifier) ?? '';
  return {
    summary: `Start the RDS ${cluster ? 'cluster' : 'instance'} ${identifier}`,
    target: (cluster ? cluster.DBClusterArn : instance?.DBInstanceArn) ?? identifier,
    parameters: { operation: cluster ? 'start-cluster' : 'start-instance', identifier },
    before: 'stopped',
    after: 'available',
    details: (cluster?.DBClusterMembers ?? []).map((member) => `Starts ${member.DBInstanceIdentifier}`),
    undo: cannotUndo('Stopping the database again would be an outage, so that is left to a person.'),
    sideEffects: [
      'A database stops only when told to, so someone may have meant it. Billing for its hours resumes.',
      'Starting takes minutes, and can apply maintenance that was pending.',
    ],
  };
}

function planReboot(
  target: RdsTarget,
  database: Database,
  rebootable: readonly string[],
): NewPlan & { parameters: Parameters } {
  const { cluster, instance, status } = database;
  const name = instance?.DBInstanceIdentifier;
  demand(instance && name, `${target.home.name} has no writer to reboot.`);
  const aurora = instance.Engine?.startsWith('aurora');
  demand(
    aurora ? status === 'available' : REBOOTABLE.test(status),
    `${name} is ${status}, and cannot be rebooted now.`,
  );
  demand(rebootable.includes(name), `Its writer, ${name}, is not among the action's "instances".`);
  // Aurora is rebooted by instance; RebootDBCluster is for the other clusters.
  const whole = !aurora && !target.instance ? cluster : undefined;
  const identifier = whole?.DBClusterIdentifier ?? name;
  const member = cluster?.DBClusterMembers?.find((item) => item.DBInstanceIdentifier === name);
  const pending = [
    ...(instance.DBParameterGroups ?? []).map((group) => [group.DBParameterGroupName, group.ParameterApplyStatus]),
    [cluster?.DBClusterParameterGroup, member?.DBClusterParameterGroupStatus],
  ].filter(([, applied]) => applied === 'pending-reboot');
  return {
    summary: `Reboot the RDS ${whole ? 'cluster' : 'instance'} ${identifier}`,
    target: (whole?.DBClusterArn ?? instance.DBInstanceArn) || identifier,
    parameters: { operation: whole ? 'reboot-cluster' : 'reboot-instance', identifier },
    before: status,
    after: 'available, after a reboot with no failover',
    details: [`${instance.Engine} ${instance.EngineVersion} on ${instance.DBInstanceClass}`],
    undo: cannotUndo('A reboot changes no setting to put back, and dropped connections stay dropped.'),
    sideEffects: [
      'Every connection is dropped and every open transaction rolled back, for every service that uses it.',
      ...pending.map(([group]) => `The changes to the parameter group ${group} are pending-reboot, and take effect.`),
      ...(aurora ? ['On older versions of Aurora, rebooting the writer restarts the readers too.'] : []),
    ],
  };
}

async function follow(
  target: RdsTarget,
  { operation, identifier }: Parameters,
  context: RunContext & { handle?: string },
): Promise<Progress> {
  const rds = await import('./client.ts');
  const { handle, signal, startedAt } = context;
  const database = await rds.readFromRds(target, signal);
  const { cluster, instance, status } = database;
  const detail = `${identifier} is ${status}.`;
  if (BROKEN.test(status)) return { result: 'failed', detail };
  // The first backup after a start can take long, and the database serves all through it.
  const up = REBOOTABLE.test(status) || status === 'backing-up';
  // The members of a cluster that has started stay stopped for a while.
  if ((cluster?.Status ?? status) === 'stopped' && !isEarly(context)) return { result: 'failed', detail };
  const lacksWriter = !instance && (cluster?.DBClusterMembers ?? []).length > 0;
  if (!up || lacksWriter) return { result: 'running', handle };
  if (operation.startsWith('start')) return { result: 'succeeded', detail };

  // It reads available both before a reboot has begun and after it has ended.
  const events = await rds.eventsOf(target, database, startedAt, signal);
  const restarted = events.some(({ message }) => /restarted/i.test(message));
  if (!restarted && isEarly(context)) return { result: 'running', handle };
  if (restarted || handle) return { result: 'succeeded', detail };
  return { result: 'unknown', detail: `${detail} RDS has recorded no restart.` };
}

export function rdsRestartAction(target: RdsTarget, config: ActionConfigOf<'rds-restart'>): Action {
  const rebootable = target.instance
    ? [target.instance.name]
    : (config.instances ?? []).map((id) => named(id.toLowerCase()).name);
  const read = readDatabase(target);
  return awsAction({
    needs: { plan: { rights: read }, run: { rights: [...read, ...changeRights(target, rebootable)] } },
    timeoutMs: 45 * 60_000,
    parameters: parametersSchema,

    async decide(signal) {
      const rds = await import('./client.ts');
      const database = await rds.readFromRds(target, signal);
      if (database.status === 'stopped') return planStart(database);
      const events = await rds.eventsOf(target, database, new Date(Date.now() - QUIET_MS), signal);
      const busy = events.find(showsWork);
      demand(!busy, `RDS is at work on ${target.home.name}, or has just been: "${busy?.message}" at ${busy?.at}.`);
      return planReboot(target, database, rebootable);
    },

    vet({ operation }, context) {
      if (operation.startsWith('reboot')) demandWitnessesForReboot(config.dependency, context);
    },

    async act({ operation, identifier }, { signal }) {
      await (await import('./client.ts')).restart(target, operation, identifier, signal);
      return { result: 'running', handle: 'accepted' };
    },

    follow: (parameters, context) => follow(target, parameters, context),
  });
}
