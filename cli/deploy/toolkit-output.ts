import { stripVTControlCharacters } from 'node:util';
import type { IoMessage, StackActivity, ValidateResult } from '@aws-cdk/toolkit-lib';
import { clip, oneLine } from '../../shared/text.ts';
import { say } from '../terminal.ts';

const VALIDATION = 'CDK_TOOLKIT_E9600';
const STACK_EVENT = 'CDK_TOOLKIT_I5502';

/** Says what the toolkit reports, on standard error: each finding once, and a line for each resource that is done. */
export class ToolkitOutput {
  /** What the constructs and the CDK's rules had to say of the template. */
  readonly warnings: string[] = [];
  readonly #said = new Set<string>();

  async notify({ code, level, message, data }: IoMessage<unknown>): Promise<void> {
    if (code === VALIDATION) this.#findings(data as ValidateResult);
    else if (code === STACK_EVENT) this.#event(data as StackActivity);
    else if (process.env.PIZARRA_DEBUG && level !== 'trace') say(plain(message));
    // Advice on a flag of the `cdk` command is of no use here.
    else if (level === 'warn' && !message.includes('--cloudformation-execution-policies'))
      this.#once(`Warning: ${plain(message)}`);
  }

  #findings({ pluginReports }: ValidateResult): void {
    for (const { severity, description, violatingConstructs } of pluginReports.flatMap((one) => one.violations)) {
      const isError = severity === 'error' || severity === 'fatal';
      const where = isError ? ` (${violatingConstructs[0]?.constructPath})` : '';
      const text = clip(oneLine(description), 2000);
      // A finding may be a list, with an item on each line.
      const lines = clip(description, 2000).split(/\n+/).map(oneLine);
      const label = isError ? 'Error' : severity === 'warning' ? 'Warning' : 'Note';
      if (this.#once(`${label}: ${lines.join('\n  ')}${where}`)) this.warnings.push(text);
    }
  }

  #event({ event, metadata, progress }: StackActivity): void {
    const { ResourceStatus: status = '', ResourceStatusReason: reason, LogicalResourceId: id } = event;
    const failed = status.endsWith('FAILED');
    if (status.endsWith('IN_PROGRESS') && id !== event.StackName) return;
    const what = `${status} ${metadata?.constructPath ?? id}${failed && reason ? `: ${clip(reason, 1000)}` : ''}`;
    say(`  ${failed ? '✗ ' : ''}${progress.formatted.trim()} ${oneLine(what)}`);
  }

  #once(line: string): boolean {
    if (this.#said.has(line)) return false;
    this.#said.add(line);
    say(line);
    return true;
  }
}

/** The toolkit's text without its colours and its leading emoji. */
export function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/^\s*❌\s*/, '');
}
