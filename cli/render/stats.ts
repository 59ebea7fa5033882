import { commandLine, type Whereabouts } from '../../shared/commands.ts';
import type { Stats } from '../../shared/contract/stats.ts';
import {
  ALARM_COLUMNS,
  type Column,
  FIGURE_COLUMNS,
  FIX_COLUMNS,
  meanTime,
  OBSERVED_COLUMNS,
  omissionsIn,
  STILL_COUNTING,
} from '../../shared/report/track-record.ts';
import { clip, plural, whole } from '../../shared/text.ts';
import { table } from './layout.ts';

const LONGEST_NAME = 70;

export function renderStats(stats: Stats, whereabouts: Whereabouts): string {
  const since = `${stats.since.slice(0, 16).replace('T', ' ')} UTC`;
  const { incidents, judged, causes, actions, alarms } = stats;
  const unjudged = `Unjudged is never counted as right. To judge one: ${commandLine('note ID --right', whereabouts)}`;
  const notes = [...omissionsIn(stats), ...(judged < incidents ? [unjudged] : [])];
  return [
    !stats.complete && STILL_COUNTING,
    incidents === 0 ? `No incident since ${since} has ended.` : `Since ${since}\n${totalsOf(stats)}`,
    listing('By service and cause', 'Cause', causes, (row) => row.cause, FIGURE_COLUMNS),
    listing(
      'Fixes',
      'Action',
      actions.filter((row) => row.proposed > 0),
      (row) => row.action,
      FIX_COLUMNS,
    ),
    listing(
      'Would have been proposed, in observe mode',
      'Action',
      actions.filter((row) => row.wouldPropose > 0),
      (row) => row.action,
      OBSERVED_COLUMNS,
    ),
    listing('Noisiest alarms', 'Alarm', alarms, (row) => row.name, ALARM_COLUMNS),
    notes.join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function totalsOf(stats: Stats): string {
  const { incidents, followUps, judged, right, wrong, falseAlarms, wouldPropose, proposed, approved, ran } = stats;
  const verdicts = `${whole(right)} right, ${whole(wrong)} wrong, ${plural(falseAlarms, 'false alarm')}`;
  const observed = wouldPropose > 0 ? `; ${whole(wouldPropose)} more held back by observe mode` : '';
  const recovery = `${meanTime(stats.meanSecondsToRecovery)} on average, known for ${whole(stats.recovered)}`;
  return table(
    [
      ['Incidents', whole(incidents) + (followUps > 0 ? `, with ${plural(followUps, 'follow-up')}` : '')],
      ['Judged', judged > 0 ? `${whole(judged)}: ${verdicts}` : 'none'],
      ['Proposals', (proposed > 0 ? `${whole(proposed)}: ${whole(approved)} approved` : 'none') + observed],
      ['Fixes run', ran > 0 ? `${whole(ran)}: ${whole(stats.resolved)} verified` : 'none'],
      [
        'Time to diagnosis',
        stats.meanSecondsToDiagnosis === null ? 'not known' : `${meanTime(stats.meanSecondsToDiagnosis)} on average`,
      ],
      ['Time to recovery', stats.recovered > 0 ? recovery : 'not known'],
    ],
    '  ',
  );
}

function listing<Row extends { service: string }>(
  title: string,
  named: string,
  rows: readonly Row[],
  nameOf: (row: Row) => string,
  columns: readonly Column<Row>[],
): string | undefined {
  if (rows.length === 0) return undefined;
  const headings = ['Service', named, ...columns.map(([heading]) => heading)].map((heading) => heading.toUpperCase());
  const cells = rows.map((row) => [row.service, clip(nameOf(row), LONGEST_NAME), ...columns.map(([, of]) => of(row))]);
  return `${title}\n${table([headings, ...cells], '  ')}`;
}
