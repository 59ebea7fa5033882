import type { IncidentSummary } from '../../shared/contract/incident.ts';
import { type Ending, type Hold, isHealthy } from '../../shared/incident/records.ts';
import { printable } from '../../shared/text.ts';

/** The trouble itself is over, or never was: Pizarra saw that, or a person said so. */
export function isOver({ status, clearedAt, markedFixed, judgement }: IncidentSummary): boolean {
  return isHealthy(status) || clearedAt !== null || markedFixed !== null || judgement?.verdict === 'false-alarm';
}

/** The holds that have time left, one for each person. They come longest first, and one release ends all of a person's. */
export function standingHolds(holds: readonly Hold[], now: number): Hold[] {
  return holds.filter(
    ({ by, until }, index) => Date.parse(until) > now && holds.findIndex((other) => other.by === by) === index,
  );
}

/** Why it ended. Only an escalation's reason is Pizarra's own; a rejection's holds a person's words. */
export function reasonOf({ status, reason }: Ending): string {
  return printable(status === 'escalated' ? asOfThen(reason) : reason);
}

/**
 * A stored reason says "ana is handling this" or "a person must act" for good, and an ending has no field that says
 * which of them it is. What follows a colon can be a person's or a command's own words, and stays as it is.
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

const PAST = { is: 'was', are: 'were', has: 'had', have: 'had' } as const;

/**
 * A finding of the rules as of then: "web was down: ...". Only its opening claim changes, since what follows a colon
 * or a quotation mark can be a log's own words.
 */
export function inThePast(summary: string): string {
  return summary.replace(/^[^:"“]*/, (claim) =>
    claim.replace(/(?<!\bmay) (is|are|has|have)(?= )/g, (_, verb: keyof typeof PAST) => ` ${PAST[verb]}`),
  );
}
