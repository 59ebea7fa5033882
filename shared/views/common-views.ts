import { clip, plural, sentenceCase, span, whole } from '../text.ts';
import type { Views } from './view.ts';

const percent = (meter: string, value: number | undefined) =>
  value !== undefined && { meter, value, limit: 100, text: `${whole(value)}%` };

const asCode = (value: unknown) => ({ code: typeof value === 'string' ? value : JSON.stringify(value) });

/** The views of the evidence that belongs to no kind. */
export const COMMON_VIEWS: Views = {
  host: ({ loadAverage, cores, memoryPercent, diskPercent }) => ({
    title: 'Host',
    blocks: [
      {
        meter: 'Load',
        value: loadAverage,
        limit: cores,
        text: `${loadAverage.toFixed(1)} on ${plural(cores, 'core')}`,
      },
      percent('Memory', memoryPercent),
      percent('Disk', diskPercent),
      { note: "These figures are the whole machine's, not the service's own." },
    ],
  }),

  process: (data) => ({
    title: 'Process',
    facts: {
      PID: String(data.pid),
      State: sentenceCase(data.state),
      CPU: data.cpuPercent !== undefined && `${whole(data.cpuPercent)}% of one core`,
      'Waiting for a core': data.cpuWaitPercent !== undefined && `${whole(data.cpuWaitPercent)}% of the time`,
      Memory: data.memoryBytes !== undefined && `${whole(data.memoryBytes / 2 ** 20)} MiB`,
      'Up for': data.uptimeSeconds !== undefined && span(data.uptimeSeconds * 1000),
    },
  }),

  alarm: ({ name, state, since, windowSeconds, suppressed, reason }) => ({
    title: 'Alarm',
    facts: {
      Alarm: name,
      State: sentenceCase(state),
      Since: since !== undefined && { at: since },
      'Time to clear': span(windowSeconds * 1000),
      Suppressed: suppressed,
    },
    blocks: [reason ? { code: reason } : undefined],
  }),

  changes: ({ changes }) => ({
    blocks: [
      {
        list: 'Newest first',
        items: changes.map(({ at, type, description, version, by }) => ({
          at,
          text: description,
          details: [type, version && `version ${version}`, by && `by ${by}`],
        })),
      },
    ],
  }),

  query: ({ columns, rows, truncated }) => ({
    blocks: [
      { table: plural(rows.length, 'row'), columns, rows: rows.map((row) => row.map(asCode)) },
      truncated && { note: 'The result was cut short.' },
    ],
  }),

  unknown: ({ was, fields }) => ({
    title: sentenceCase(clip(was, 40)),
    facts: Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, asCode(value)])),
    blocks: [{ note: 'This version of Pizarra does not know this kind of evidence, and shows it as it is stored.' }],
  }),
};
