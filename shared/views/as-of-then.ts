import type { Ending } from '../incident/records.ts';
import { printable } from '../text.ts';

/** Why it ended, for a later reader. Only an escalation's reason is Pizarra's own; a rejection's holds a person's words. */
export function whyItEnded({ status, reason }: Ending): string {
  return printable(status === 'escalated' ? asOfThen(reason) : reason);
}

/**
 * "ana is handling this" is right in a notice, and wrong a day later. So these few sentences of Pizarra's own are
 * shown in the past. What follows a colon can be a person's or a command's words, and stays as it is.
 */
export function asOfThen(reason: string): string {
  const [own = '', ...quoted] = reason
    .replace(/^(\S+ did not run: .+) is handling this until \S+Z/, '$1 had taken this over')
    .split(': ');
  const past = own
    .replace(/ is handling this, so nothing is proposed until \S+Z/, ' had taken this over, so nothing was proposed')
    .replace(' is handling this.', ' took this over.')
    .replace(/, so a person must (act|look)\.$/, ', so it was left to a person.');
  return [past, ...quoted].join(': ');
}
