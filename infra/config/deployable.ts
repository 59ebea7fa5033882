import { CfnResource, Reference, Stack, Tokenization } from 'aws-cdk-lib';
import type { IConstruct } from 'constructs';
import { KIND_CDK } from '../../kinds/parts/cdk.ts';
import { type Config, configSchema } from '../../shared/config/config.ts';
import { configProblems } from '../../shared/config/problems.ts';
import { InputError } from '../../shared/errors.ts';
import { type Demands, demandsOf } from '../grants/demands.ts';
import { refusalsOf } from './refusals.ts';
import type { StandIns } from './stand-ins.ts';

/** Parses the configuration, with stand-ins for its tokens, or throws every reason why it cannot be deployed. */
export function deployableConfig(
  responder: IConstruct,
  written: object,
  standIns: StandIns,
): { config: Config; demands: Demands } {
  const refuse = (problems: string[]) =>
    new InputError([`${responder.node.path} cannot be deployed:`, ...new Set(problems)].join('\n  '));

  const plain = standIns.hide(written);
  const mistakes = configProblems(plain).map(({ message }) => message);
  if (mistakes.length > 0) throw refuse(mistakes);
  const config = configSchema.parse(plain);
  const demands = demandsOf(config);
  const problems = [...refusalsOf(config, demands), ...tokenRefusals(Stack.of(responder), written, [])];
  if (problems.length > 0) throw refuse(problems);
  return { config, demands };
}

const NAME_KEYS = ['group', 'alarms', 'ignoreAlarms', ...KIND_CDK.flatMap(({ nameKeys = [] }) => nameKeys)];

/** What a stand-in hides: the value of a secret, or an ARN where the rights are derived from a name. */
function tokenRefusals(stack: Stack, value: unknown, path: string[]): string[] {
  if (value && typeof value === 'object') {
    return Object.entries(value).flatMap(([key, item]) => tokenRefusals(stack, item, [...path, key]));
  }
  if (typeof value !== 'string') return [];
  const resolved = JSON.stringify(stack.resolve(value));
  if (/\{\{resolve:(?:secretsmanager|ssm-secure)/.test(resolved)) {
    return [`${path.join('.')} holds the value of a secret, which would be stored in clear. Pass the secret itself.`];
  }
  const [key = '', parent = ''] = path.filter((one) => !/^\d+$/.test(one)).reverse();
  const takesName = NAME_KEYS.includes(key === 'name' ? parent : key);
  return takesName && isArnOrUrl(value)
    ? [`${path.join('.')} is an ARN or URL not known until deployment. Pass the object or its name.`]
    : [];
}

const REF_IS_NO_NAME = KIND_CDK.flatMap(({ refIsNoName = [] }) => refIsNoName);

function isArnOrUrl(value: string): boolean {
  const reference = Tokenization.reverse(value, { failConcat: false });
  if (!Reference.isReference(reference) || !CfnResource.isCfnResource(reference.target)) return false;
  const { displayName, target } = reference;
  return displayName === 'Ref' ? REF_IS_NO_NAME.includes(target.cfnResourceType) : /(?:Arn|Url)$/.test(displayName);
}
