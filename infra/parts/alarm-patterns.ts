import { type EventPattern, Match } from 'aws-cdk-lib/aws-events';
import { OWN_ALARM_MARK } from '../../shared/alarms/selector.ts';
import { deployedSize, packInto } from '../size.ts';

type NameMatch = string | { prefix: string } | { suffix: string };

const MAX_PATTERN_BYTES = 2048;
const MAX_ALARM_NAME_LENGTH = 255;
// Each rule takes about 450 bytes of the intake function's 20 KB resource policy.
const MAX_RULES = 30;

/**
 * Event patterns that between them match every alarm of these names or globs. They may match more, since the intake
 * decides which service an alarm belongs to, but never one of Pizarra's own.
 */
export function alarmEventPatterns(namesOrGlobs: readonly string[]): EventPattern[] {
  const matches = [...new Set(namesOrGlobs)].map(matchOf);
  if (!matches.every((match) => match !== undefined)) return [patternOf()];
  const runs = packInto(
    matches,
    (run) => deployedSize(patternOf(run), () => MAX_ALARM_NAME_LENGTH) < MAX_PATTERN_BYTES,
  );
  return runs.length > MAX_RULES ? [patternOf()] : runs.map((run) => patternOf(run));
}

/** EventBridge has no `?` and limits how many wildcards a rule may hold, so a glob goes by its fixed start or end. */
function matchOf(glob: string): NameMatch | undefined {
  const pieces = glob.split(/[*?]/);
  const [prefix, suffix] = [pieces[0], pieces.at(-1)];
  if (pieces.length === 1) return glob;
  if (prefix) return { prefix };
  return suffix ? { suffix } : undefined;
}

function patternOf(alarmName?: readonly NameMatch[]): EventPattern {
  const exact = alarmName?.every((match) => typeof match === 'string');
  return {
    source: ['aws.cloudwatch'],
    detailType: ['CloudWatch Alarm State Change'],
    detail: alarmName && { alarmName },
    resources: exact ? undefined : Match.anythingButWildcard(`*${OWN_ALARM_MARK}*`),
  };
}
