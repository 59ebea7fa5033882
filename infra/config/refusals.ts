import type { Channel, SlackChannel } from '../../shared/config/channels.ts';
import { type Config, servicesOf } from '../../shared/config/config.ts';
import type { Service } from '../../shared/config/service.ts';
import { isPasswordName } from '../../shared/redaction/assignments.ts';
import { dependenciesWithRole } from '../../shared/resources/describe.ts';
import type { Demands } from '../grants/demands.ts';
import { EXECUTION_TIMEOUT } from '../parts/state-machine.ts';

const LOOPBACK = /^(?:localhost|127\.[\d.]+|\[?::1\]?|0\.0\.0\.0)$/i;
const SECRET_PARAMETER = /password|secret|token|api[-_]?key|^key$|^sig/i;
const USE_A_SECRET = 'Put it in Secrets Manager, and name that as "secret".';
// The rest of an execution's time is for the evidence, the action, and waiting behind another action.
const MAX_WAITING_HOURS = EXECUTION_TIMEOUT.toHours() - 8;

/** What a valid configuration may hold that cannot be deployed, each as a sentence that names the alternative. */
export function refusalsOf(config: Config, demands: Demands): string[] {
  const localOnly = Object.values(demands)
    .flat()
    .flatMap(({ by, needs }) => (needs.localOnly ? `${by} cannot run on AWS. Use ${needs.localOnly}.` : []));
  const model = config.model?.url ? urlRefusals('model.url', config.model.url, 'Remove it.') : [];
  return [
    ...localOnly,
    ...model,
    ...channelRefusals('notify', config.notify),
    ...servicesOf(config).flatMap(serviceRefusals),
  ];
}

function serviceRefusals(service: Service): string[] {
  const at = `services.${service.name}`;
  const open = 'Use a URL that needs none, with inVpc if it is private.';
  const endpoints = service.endpoints.flatMap(({ url }, index) => urlRefusals(`${at}.endpoints[${index}]`, url, open));
  const queries = service.metrics.flatMap((metric, index) => {
    if (!('prometheus' in metric)) return [];
    const path = `${at}.metrics[${index}]`;
    const holdsLogin = metric.token || new URL(metric.prometheus).username;
    return holdsLogin
      ? literal(path, 'a password or token', USE_A_SECRET)
      : urlRefusals(path, metric.prometheus, USE_A_SECRET);
  });
  const called = dependenciesWithRole(service, 'service');
  const addresses = (['dependencies', 'actions'] as const).flatMap((key) =>
    Object.entries(service[key]).flatMap(([name, item]: [string, { type: string; url?: string; host?: string }]) => {
      const path = `${at}.${key}.${name}`;
      const instead = key === 'dependencies' && called.includes(name) ? open : USE_A_SECRET;
      return [...(item.url ? urlRefusals(path, item.url, instead) : []), ...hostRefusals(path, item.host)];
    }),
  );
  const payloads = Object.entries(service.actions).flatMap(([name, action]) => {
    const refuse = (key: string, reader: string) =>
      literal(`${at}.actions.${name}.${key}`, 'a password', `Have the ${reader} read it from Secrets Manager.`);
    if ('payload' in action && holdsPassword(action.payload)) return refuse('payload', 'function');
    // A document's parameter means the same as a list of one. In a payload, `passwords: [...]` may list whose to change.
    const parameters = Object.entries(('parameters' in action && action.parameters) || {});
    const isGiven = parameters.some(([key, value]) => [value].flat().some((item) => holdsPassword(item, key)));
    return isGiven ? refuse('parameters', 'document') : [];
  });
  const waitsTooLong = service.approval.expiresAfter + service.verify.within > MAX_WAITING_HOURS * 3_600_000;
  return [
    ...endpoints,
    ...queries,
    ...addresses,
    ...payloads,
    ...channelRefusals(`${at}.notify`, service.notify),
    ...(waitsTooLong
      ? [`${at}: approval.expiresAfter and verify.within may take ${MAX_WAITING_HOURS}h together. Shorten them.`]
      : []),
  ];
}

function holdsPassword(value: unknown, key = ''): boolean {
  if (typeof value === 'string') return isPasswordName(key) && !value.startsWith('arn:');
  return value instanceof Object && Object.entries(value).some(([name, item]) => holdsPassword(item, name));
}

function channelRefusals(at: string, channels: readonly Channel[]): string[] {
  return channels.flatMap((channel, index) => {
    const path = `${at}[${index}]`;
    if (channel.type === 'sns') return [];
    if (channel.type === 'slack') return slackRefusals(path, channel);
    if (channel.type === 'pagerduty' && channel.routingKey) return literal(path, 'a routing key', USE_A_SECRET);
    return channel.url ? urlRefusals(path, channel.url, USE_A_SECRET) : [];
  });
}

function slackRefusals(path: string, { url, token, signingSecret, apiUrl }: SlackChannel): string[] {
  const nameIt = 'Put it in a secret of its own in Secrets Manager, and write signingSecret: { secret: NAME }.';
  return [
    ...(url ? literal(path, "Slack's URL, which is a secret", USE_A_SECRET) : []),
    ...(token ? literal(path, 'a bot token', USE_A_SECRET) : []),
    ...(typeof signingSecret === 'string' ? literal(path, 'a signing secret', nameIt) : []),
    ...(apiUrl ? urlRefusals(`${path}.apiUrl`, apiUrl, 'Remove it.') : []),
  ];
}

function urlRefusals(path: string, text: string, instead: string): string[] {
  // Only a database's form for a Unix socket gets past the schema without being a URL.
  if (!URL.canParse(text)) return hostRefusals(path, 'localhost');
  const { password, searchParams, hostname } = new URL(text);
  const hasSecret = password || [...searchParams.keys()].some((key) => SECRET_PARAMETER.test(key));
  return hasSecret ? literal(path, 'a password or token', instead) : hostRefusals(path, hostname);
}

function literal(path: string, what: string, instead: string): string[] {
  return [`${path} holds ${what}, and anyone who can read the template would see it. ${instead}`];
}

function hostRefusals(path: string, host = ''): string[] {
  if (!LOOPBACK.test(host) && !host.startsWith('/')) return [];
  return [`${path} is on this machine, which a Lambda function cannot reach. Use its address on AWS.`];
}
