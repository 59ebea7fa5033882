import { actionFor } from '../../functions/actions/catalogue.ts';
import { secretNeeds } from '../../functions/aws/secrets.ts';
import type { FunctionName, TOOL_FUNCTIONS } from '../../functions/catalogue.ts';
import { modelNeeds } from '../../functions/investigator/needs.ts';
import { channelNeeds, noticeNeeds } from '../../functions/notices/deliver.ts';
import { OWN_NEEDS } from '../../functions/own-needs.ts';
import { firingAlarmsNeeds } from '../../functions/probes/alarms.ts';
import type { ProbesOf } from '../../functions/probes/probe.ts';
import { probesOf as checkDependency } from '../../functions/probes/tools/check-dependency.ts';
import { probesOf as checkService } from '../../functions/probes/tools/check-service.ts';
import { probesOf as getSystemMetrics } from '../../functions/probes/tools/get-system-metrics.ts';
import { probesOf as listChanges } from '../../functions/probes/tools/list-changes.ts';
import { probesOf as queryDatabase } from '../../functions/probes/tools/query-database.ts';
import { probesOf as readLogs } from '../../functions/probes/tools/read-logs.ts';
import { botsIn, signingSecretNames } from '../../functions/slack/bots.ts';
import type { Needs } from '../../shared/aws/needs.ts';
import { type Config, servicesOf } from '../../shared/config/config.ts';
import type { Tool } from '../../shared/evidence/evidence.ts';
import { mapValues } from '../records.ts';

export interface Demand {
  /** The part of the configuration that needs it, in words for an error. */
  readonly by: string;
  readonly needs: Needs;
}

export type Demands = Readonly<Record<FunctionName, readonly Demand[]>>;

const PROBES: Record<(typeof TOOL_FUNCTIONS)[Tool], ProbesOf> = {
  'check-service': checkService,
  'read-logs': readLogs,
  'get-system-metrics': getSystemMetrics,
  'check-dependency': checkDependency,
  'list-changes': listChanges,
  'query-database': queryDatabase,
};

/** What each function needs beyond Pizarra's own resources, as the probes, actions and channels themselves state it. */
export function demandsOf(config: Config): Demands {
  const services = servicesOf(config);
  const scopes = services.map((service) => ({ config, service, deployed: true }));
  const actions = services.flatMap((service) =>
    Object.keys(service.actions).map((name) => ({
      by: `The action ${name} of ${service.name}`,
      needs: actionFor(service, name).needs,
      mayRun: (service.mode ?? config.mode) === 'act',
    })),
  );
  const plans = actions.map(({ by, needs }) => ({ by, needs: needs.plan }));
  const particular: Partial<Demands> = {
    ...mapValues(PROBES, (probesOf) =>
      scopes.flatMap((scope) =>
        probesOf(scope).map(({ key, needs }) => ({ by: `The probe ${key} of ${scope.service.name}`, needs })),
      ),
    ),
    'ask-model': [{ by: 'The model', needs: modelNeeds(config) }],
    'consult-runbook': plans,
    remediate: actions.filter(({ mayRun }) => mayRun).map(({ by, needs }) => ({ by, needs: needs.run })),
    sweeper: scopes.map((scope) => ({ by: `The alarms of ${scope.service.name}`, needs: firingAlarmsNeeds(scope) })),
    // Whoever can read one can forge an approval, so no function gets it but the one that records approvals.
    api: signingSecretNames(config).map((name) => ({ by: "Slack's signing secret", needs: secretNeeds(name) })),
  };
  const bots = botsIn(config).map(({ channel }) => ({ by: 'A channel in notify', needs: channelNeeds(channel) }));
  const notices = noticeNeeds(config).map((needs) => ({ by: 'A channel in notify', needs }));
  return mapValues(OWN_NEEDS, ({ sendsNotices, writes }, name) => [
    ...(particular[name] ?? []),
    ...(sendsNotices ? notices : writes?.includes('posts') ? bots : []),
  ]);
}
