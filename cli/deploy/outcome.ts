import { commandLine } from '../../shared/commands.ts';
import { table } from '../render/layout.ts';
import type { Target } from './target.ts';

export type Outcome = ReturnType<typeof outcomeOf>;

/** What a person needs once the stack is there. */
export function outcomeOf(
  { caller: { account, region }, file, kept, deployed }: Target,
  outputs: Readonly<Record<string, string>>,
  changed: boolean,
) {
  const output = (key: string) => Object.entries(outputs).find(([name]) => name.includes(key))?.[1];
  const step = (words: string, does: string) => ({ command: commandLine(words, { stack: file.name, region }), does });
  const which = deployed?.template ? 'an' : 'the first';
  const [service] = file.services;
  const nextSteps = [
    step('check', 'Try every probe from inside the deployment'),
    ...(output('UserPoolId') ? [step('add-approver EMAIL', `Add ${which} approver, who is mailed a password`)] : []),
    ...(service ? [step(`investigate ${service}`, 'Have a service diagnosed now')] : []),
    step('list', 'See the incidents'),
  ];
  return {
    stack: file.name,
    account,
    region,
    changed,
    acting: file.acting,
    kept,
    consoleUrl: output('ConsoleUrl') ?? null,
    outputs,
    nextSteps,
  };
}

const WORTH_SHOWING = {
  AlarmSecretArn: 'Alarm secret',
  AgentSecretArn: 'Agent secret',
  SlackRequestUrl: 'Slack Request URL',
  KeyArn: 'Key',
  SecurityGroupId: 'Security group',
};

export function renderOutcome({ stack, account, region, changed, consoleUrl, outputs, nextSteps }: Outcome): string {
  const shown = Object.entries(outputs).flatMap(([name, value]) =>
    Object.entries(WORTH_SHOWING).flatMap(([key, label]) => (name.includes(key) ? [[label, value]] : [])),
  );
  return [
    `\n✓ ${stack} is ${changed ? 'deployed' : 'up to date'} in ${account}, ${region}.`,
    table([['Console', consoleUrl ?? 'none; people decide with "pizarra approve --stack"'], ...shown]),
    ['Next', ...nextSteps.map(({ command, does }) => `  # ${does}\n  ${command}`)].join('\n'),
  ].join('\n\n');
}
