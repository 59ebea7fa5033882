import type { ActionConfigOf } from '../../shared/config/actions.ts';
import type { Plan } from '../../shared/incident/proposal.ts';
import { span } from '../../shared/text.ts';
import { excerpt } from '../probes/excerpt.ts';

export function commandPlan(
  { command, cwd, timeout }: ActionConfigOf<'command'>,
  show = (argument: string) => argument,
): Plan {
  const line = command.map(quoted).map(show).join(' ');
  return {
    summary: `Run ${excerpt(line, 200)}`,
    target: line,
    // Not the arguments one by one: apart from its flag, a password could not be recognised and redacted.
    parameters: { cwd: cwd ?? null },
    details: [`Runs with no shell${cwd ? `, in ${cwd}` : ''}, and is stopped after ${span(timeout)}`],
    sideEffects: ['Whatever the command does: Pizarra cannot see into it or undo it'],
  };
}

/** As a shell would need it, so that the approver can see where each argument ends. */
function quoted(argument: string): string {
  return /^[\w@%+=:,./-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", "'\\''")}'`;
}
