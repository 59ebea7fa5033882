import type { ActionConfigOf } from '../../shared/config/actions.ts';
import { span } from '../../shared/text.ts';
import { excerpt } from '../probes/excerpt.ts';
import type { NewPlan } from './action.ts';
import { cannotUndo, canUndo } from './undo.ts';

export function commandPlan(
  { command, undo, cwd, timeout }: ActionConfigOf<'command'>,
  show = (argument: string) => argument,
): NewPlan {
  const lineOf = (words: string[]) => words.map(quoted).map(show).join(' ');
  const line = lineOf(command);
  return {
    summary: `Run ${excerpt(line, 200)}`,
    target: line,
    // Not the arguments one by one: apart from its flag, a password could not be recognised and redacted.
    parameters: { cwd: cwd ?? null },
    details: [`Runs with no shell${cwd ? `, in ${cwd}` : ''}, and is stopped after ${span(timeout)}`],
    sideEffects: ['Whatever the command does: Pizarra cannot see into it'],
    undo: undo ? canUndo(`Run ${lineOf(undo)}`) : cannotUndo('The action names no undo command.'),
  };
}

/** As a shell would need it, so that the approver can see where each argument ends. */
function quoted(argument: string): string {
  return /^[\w@%+=:,./-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", "'\\''")}'`;
}
