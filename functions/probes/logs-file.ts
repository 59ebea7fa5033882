import { basename } from 'node:path';
import type { Config } from '../../shared/config/config.ts';
import type { Service } from '../../shared/config/service.ts';
import type { Observation } from '../../shared/evidence/evidence.ts';
import { createLogSummary } from '../../shared/logs/summary.ts';
import { createRedactor } from '../../shared/redaction/redactor.ts';
import { plural } from '../../shared/text.ts';
import { whyUnread } from './log-file.ts';
import { matchesOf, withRotated } from './log-paths.ts';
import { Reading } from './log-reading.ts';
import { MAX_FILES, openRuns } from './log-runs.ts';
import { tailsOf } from './log-tails.ts';
import { Omissions } from './omissions.ts';
import type { Probe, ProbeContext } from './probe.ts';
import { isCompressed } from './rotated-names.ts';
import { alsoLookingBack } from './wrapped-probe.ts';

const unread = (summary: string): Observation => ({ status: 'failed', summary });

/** `path` is a file or a glob. Each file is read with those that it was rotated into. */
export function logFileProbe(service: Service, path: string, config?: Config): Probe {
  const listed = service.logs.flatMap((log) => ('file' in log ? log : []));
  const namesakes = listed.filter(({ file }) => basename(file) === basename(path));
  const timeZone = listed.find(({ file }) => file === path)?.timeZone;
  // A compressed file is not read on its own, so it stays with the log that it came from.
  const apart = listed.map(({ file }) => file).filter((file) => file !== path && !isCompressed(file));
  return alsoLookingBack({
    key: `logs:${namesakes.length > 1 ? path : basename(path)}`,
    subject: service.name,
    needs: { localOnly: 'a CloudWatch Logs group (logs: [{group: NAME}])' },
    async look(context) {
      try {
        const matches = await matchesOf(path, context.signal);
        if (matches?.length === 0) return unread(`No log file matches ${path}`);
        const unlisted = matches?.filter((match) => !apart.includes(match));
        const logs = await withRotated(unlisted?.length ? unlisted : (matches ?? [path]), apart);
        const source = { path, timeZone, isGlob: matches !== undefined, redact: createRedactor(config).text };
        return { ...(await summarise(source, logs, context)), query: `tail ${path}` };
      } catch (error) {
        return unread(`The log file ${whyUnread(path, error)}`);
      }
    },
  });
}

interface Source {
  readonly path: string;
  readonly timeZone: string | undefined;
  readonly isGlob: boolean;
  readonly redact: (text: string) => string;
}

async function summarise(source: Source, logs: string[][], context: ProbeContext): Promise<Observation> {
  const { path, timeZone, isGlob, redact } = source;
  const { since, sinceEvent, now, past, signal, request } = context;
  const options = { since, sinceEvent, now, past, signal, timeZone, tailLines: request?.lines };
  const { runs, opened, unread: cuts, logsLeftOut } = await openRuns(logs, options);
  try {
    if (!isGlob && opened.find((file) => file.path === logs[0]?.[0])?.gzip)
      return unread('The log file is compressed; name the one that is being written');
    const tails = await tailsOf(runs, options, cuts);
    const nothing = `${path} ${past ? 'has no line that is dated before then' : 'does not exist'}`;
    if (tails.flat().length === 0) return unread(`The log file ${cuts[0] ?? nothing}`);
    if (logsLeftOut > 0)
      cuts.push(
        `only the ${MAX_FILES} files that were written last were read, and not ${plural(logsLeftOut, 'other')}`,
      );

    const summary = createLogSummary({ ...options, source: path, redact });
    const reading = new Reading(summary, options, tails);
    await summary.merge(reading.records());
    const zoneGaps = [...reading.zoneGaps].map(([file, gap]) => `The times in ${basename(file)} seem wrong: ${gap}`);
    const omissions = new Omissions();
    for (const cut of [...zoneGaps, ...reading.cuts, ...cuts]) omissions.note(cut);
    const seen = summary.finish(omissions.partial);

    if (past && seen.data?.kind === 'logs' && seen.data.lines === 0) return unread(`The log file ${nothing}`);
    if (reading.outOfTime && seen.status !== 'found')
      return unread(`Time ran out before any line ${sinceEvent ? `since ${sinceEvent}` : 'of the incident'} was read`);
    const [zoneGap] = zoneGaps;
    if (!zoneGap) return seen;
    const hasErrors = seen.data?.kind === 'logs' && seen.data.errors > 0;
    return hasErrors ? { ...seen, warning: `${zoneGap}.` } : unread(zoneGap);
  } finally {
    await Promise.all(opened.map(({ handle }) => handle.close()));
  }
}
