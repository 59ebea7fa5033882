import { Annotations } from 'aws-cdk-lib';
import { LETS_IN, type Placed, placedBy, placesOf } from '../../shared/aws/accounts.ts';
import { type Config, servicesOf } from '../../shared/config/config.ts';
import { describeDependencies, describeParts } from '../../shared/resources/describe.ts';
import type { Demands } from '../grants/demands.ts';
import type { Place } from '../parts/place.ts';
import type { IncidentResponderProps } from '../props.ts';
import { isStandInAccount, type StandIns } from './stand-ins.ts';
import type { Known } from './written.ts';

const MAX_NAMES = 3;

/** Whatever the configuration or a prop gives by an ARN or a URL that names an account. */
export function resourcesWithAccounts(
  config: Config,
  demands: Demands,
  props: IncidentResponderProps,
  { arns }: Known,
): Placed[] {
  const { alarmTopics = [], selfAlarmTopic, alarmSecret, agentSecret } = props;
  const resources = [
    ...arns,
    ...[...alarmTopics, selfAlarmTopic].flatMap((topic) => topic?.topicArn ?? []),
    ...[alarmSecret, agentSecret].flatMap((secret) => (typeof secret === 'object' ? secret.secretArn : [])),
  ];
  const described = servicesOf(config)
    .flatMap((service) => [...describeParts(service), ...describeDependencies(service)])
    .flatMap(placesOf);
  const needs = [
    { rights: [{ actions: [], resources }] },
    ...Object.values(demands).flatMap((all) => all.map((one) => one.needs)),
  ];
  // A kind's own word for a resource is not always IAM's, as with a schedule that is a rule.
  const isDescribed = ({ service, account, name }: Placed) =>
    described.some((one) => {
      if (one.account !== account) return false;
      if (one.service === service) return name.includes(one.name) || name.includes('*');
      return !LETS_IN[service] && name.endsWith(one.name);
    });
  return [...described, ...needs.flatMap(placedBy).filter((one) => !isDescribed(one))].filter(
    ({ account }) => account && !isStandInAccount(account),
  );
}

/** Only a warning: the rest of the service works, and no call can reach a resource of the same name in this account. */
export function warnOfOtherAccounts(place: Place, resources: readonly Placed[], standIns: StandIns): void {
  const own = place.likely('account');
  const accounts = [...new Set(resources.map(({ account }) => account))].filter((account) => account !== own);
  for (const account of accounts) {
    const opening = own
      ? `Pizarra is in the account ${own} and assumes no role in another, but these resources are in ${account}. Correct their ARNs if that is a mistake. Otherwise:`
      : `These resources are in the account ${account}. If Pizarra is deployed in another, it assumes no role to reach them:`;
    const lines = linesOn(resources.filter((one) => one.account === account));
    const text = standIns.restore([opening, ...lines].join('\n  '));
    // With no account to compare it with, a single one is most likely the responder's own.
    if (own || accounts.length > 1) Annotations.of(place).addWarningV2(`pizarra:otherAccount:${account}`, text);
    else Annotations.of(place).addInfo(text);
  }
}

function linesOn(resources: readonly Placed[]): string[] {
  const lines = [...new Set(resources.map(({ service }) => service))].map((service) => {
    const all = resources.flatMap((one) => (one.service === service ? one.name.replace(/:\*$|-\?{6}$/, '') : []));
    const names = [...new Set(all)];
    const more = names.length > MAX_NAMES ? ` and ${names.length - MAX_NAMES} more` : '';
    const verdict = LETS_IN[service]
      ? `works only once Pizarra's roles are let in, by ${LETS_IN[service]}.`
      : 'cannot be read or changed, so its probes record a gap and its actions are declined. Watch it with a responder there.';
    return `${service} ${names.slice(0, MAX_NAMES).join(', ')}${more}: ${verdict}`;
  });
  return [...lines, "That account's metrics and CloudTrail cannot be read, whatever a policy allows."];
}
