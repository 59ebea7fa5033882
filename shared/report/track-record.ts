import type { Figures, Stats } from '../contract/stats.ts';
import { plural, span, whole } from '../text.ts';

// The words that the terminal and the console share.

export const NOTHING = '–';

/** `3 of 4`. A share of nothing is no figure, and must not read as a bad one. */
export function share(part: number, total: number): string {
  return total > 0 ? `${whole(part)} of ${whole(total)}` : NOTHING;
}

export function meanTime(seconds: number | null): string {
  if (seconds === null) return NOTHING;
  return seconds < 1 ? '<1 s' : span(seconds * 1000);
}

export type Column<Row> = readonly [heading: string, cell: (row: Row) => string];

export const FIGURE_COLUMNS: readonly Column<Figures>[] = [
  ['Incidents', (row) => whole(row.incidents)],
  ['Judged right', (row) => share(row.right, row.judged)],
  ['False alarms', (row) => whole(row.falseAlarms)],
  ['Approved', (row) => share(row.approved, row.proposed)],
  ['Verified', (row) => share(row.resolved, row.ran)],
  ['Diagnosis', (row) => meanTime(row.meanSecondsToDiagnosis)],
  ['Recovery', (row) => meanTime(row.meanSecondsToRecovery)],
];

type ActionFigures = Stats['actions'][number];

export const FIX_COLUMNS: readonly Column<ActionFigures>[] = [
  ['Proposed', (row) => whole(row.proposed)],
  ['Approved', (row) => whole(row.approved)],
  ['Rejected', (row) => whole(row.rejected)],
  ['Ran', (row) => whole(row.ran)],
  ['Verified', (row) => whole(row.resolved)],
  ['Undone', (row) => whole(row.undone)],
];

export const OBSERVED_COLUMNS: readonly Column<ActionFigures>[] = [
  ['Times', (row) => whole(row.wouldPropose)],
  ['Diagnosis judged right', (row) => share(row.wouldProposeRight, row.wouldProposeJudged)],
];

export const ALARM_COLUMNS: readonly Column<Stats['alarms'][number]>[] = [
  ['Incidents', (row) => whole(row.incidents)],
  ['False alarms', (row) => whole(row.falseAlarms)],
];

export const STILL_COUNTING = 'Stored incidents are still being counted, so these figures are too low.';

/** What the figures leave out. */
export function omissionsIn({ open, shortened }: Stats): string[] {
  return [
    ...(open > 0 ? [`Not counted yet: ${plural(open, 'open incident')}.`] : []),
    ...shortened.map((list) => `There were too many different ${list} to keep them all, so their counts may be low.`),
  ];
}
