import { KIND_EVIDENCE } from '../../kinds/parts/evidence.ts';
import type { Service } from '../config/service.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { list } from './wording.ts';

type Checked = Pick<Evidence, 'probe' | 'subject' | 'summary' | 'partial' | 'status'>;

/** The part of a service's configuration that a probe comes from, by how the probe's key begins. */
const KEYS: Record<string, string> = {
  endpoint: 'endpoints',
  logs: 'logs',
  process: 'runsOn.pidFile',
  metrics: 'metrics',
  prometheus: 'metrics',
  'prometheus-alerts': 'metrics',
  'prometheus-of': 'calls',
  alarms: 'alarms',
};

/** Where in the configuration a probe is set: `services.checkout.dependencies.db`. */
export function settingOf({ probe, subject }: Pick<Checked, 'probe' | 'subject'>, service: Service): string {
  const [kind = '', name = ''] = probe.split(/[:#]/);
  const within = (key: string) => `services.${service.name}.${key}`;
  if (subject !== service.name)
    return Object.hasOwn(service.dependencies, subject) ? within(`dependencies.${subject}`) : `services.${subject}`;
  if (kind === 'changes') return within(service.changes.some(({ file }) => file.endsWith(name)) ? 'changes' : 'runsOn');
  const ofKinds = KIND_EVIDENCE.flatMap(({ settings = {} }) => Object.entries(settings));
  const [, key = KEYS[kind]] = ofKinds.find(([start]) => `${probe}:`.startsWith(`${start}:`)) ?? [];
  return within(key ?? 'runsOn');
}

/** An action of IAM, such as `logs:FilterLogEvents`. */
const AWS_ACTION = /(?<![\w:/-])[a-z][a-z0-9-]{1,30}:[A-Z][A-Za-z]{2,60}\b/g;
const REFUSED = /not authorized|access ?(?:is )?denied|unauthorized|forbidden/i;

/** By the words of the reason, since most reasons are another program's. The first that matches wins. */
const REMEDIES: readonly (readonly [RegExp, (setting: string, reason: string) => string])[] = [
  [/^Could not look: Pizarra's \w+ function failed/, () => "Read that function's own log for its error"],
  [/no AWS Region is set/, () => 'Set AWS_REGION, or use a profile that has a Region'],
  [/no AWS credentials work|token .{0,40}(?:expired|invalid)/i, () => 'Set AWS_PROFILE, or sign in to AWS again'],
  [
    /INSTALL SONAME|turn on performance_schema/,
    (setting) => `As an administrator of ${setting}, make one of those changes`,
  ],
  [/\bGRANT \w/, (setting, reason) => `As an administrator, ${grantsIn(reason)} to the user of ${setting}`],
  [/(?:PING|INFO) was refused/, (setting) => `Give the user of ${setting} the commands +info and +ping (ACL SETUSER)`],
  [/(?:^|; )the query (?:seems|is a condition|reaches)/, (setting) => `Correct the query under ${setting}`],
  [/\btimeZone\b/, (setting) => `Set timeZone under ${setting} to the zone that the log is written in`],
  [/\. Set \S+ to \S+, and deploy again/, (_setting, reason) => reason.slice(reason.lastIndexOf('. Set ') + 2)],
  [/not authorized to perform|Pizarra needs [a-z-]+:/, (_setting, reason) => allow(reason)],
  [
    /refused the probe's (?:credentials|own login)/,
    (setting) => `Correct the credentials in the url or secret of ${setting}`,
  ],
  [/ answered 40[13] in /, (setting) => `Give ${setting} a url that needs no login, or set its expect.status`],
  [
    /does not exist|ENOENT|No log file matches|not a (?:regular )?file|not found|no such|has no database/i,
    (setting) => `Correct the path or name under ${setting}`,
  ],
  [
    /EACCES|EPERM|may not be (?:read|run)|permission denied/i,
    (setting) => `Give the user that runs Pizarra access to what ${setting} names`,
  ],
  [/\bsecret\b/i, (setting) => `Correct the secret of ${setting}, or what it holds`],
  [/HTTP 40[13]/, (setting) => `Correct the user and password, the token or the secret under ${setting}`],
  [/\bTLS\b|certificate/i, (setting) => trustAdvice(setting)],
  [REFUSED, (_setting, reason) => allow(reason)],
  [/still running after/, (setting) => `Make the check quicker, or raise ${setting}.timeout`],
];

function grantsIn(reason: string): string {
  const grants = reason.match(/\bGRANT [^;]{1,80}?(?= to the probe|;|$)/g) ?? ['GRANT that right'];
  return list([...new Set(grants)]);
}

function allow(reason: string): string {
  const actions = [...new Set(reason.match(AWS_ACTION))];
  const what = actions.length > 0 ? list(actions) : 'the call that was refused';
  return `Allow ${what} to the role or profile that Pizarra runs with (a deployment grants it, unless a boundary or the resource's own policy forbids it)`;
}

export function trustAdvice(setting: string): string {
  return `Correct the address and TLS settings of ${setting}, or give Pizarra its private authority (NODE_EXTRA_CA_CERTS)`;
}

/** What to change so that a probe sees all that it should. Nothing where it only met a limit of size or time. */
export function remedyFor(look: Checked, service: Service): string | undefined {
  const setting = settingOf(look, service);
  const isBlind = look.status === 'failed';
  const reason = isBlind ? look.summary : (look.partial ?? '');
  const remedy = REMEDIES.find(([words]) => words.test(reason))?.[1](setting, reason);
  if (remedy || !isBlind) return remedy;
  return look.probe === 'host' ? undefined : `Check ${setting}, and that Pizarra can reach what it names`;
}
