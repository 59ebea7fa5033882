import { constants } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Config } from '../../shared/config/config.ts';
import type { Service } from '../../shared/config/service.ts';
import { codeOf, messageOf } from '../../shared/errors.ts';
import type { Observation } from '../../shared/evidence/evidence.ts';
import { exportedEvents, mayBeExport } from '../../shared/logs/exported.ts';
import { createReader } from '../../shared/logs/reader.ts';
import { createLogSummary, type LogSummary } from '../../shared/logs/summary.ts';
import { createRedactor } from '../../shared/redaction/redactor.ts';
import { linesOf, textOf } from './file-lines.ts';
import type { Probe, ProbeContext } from './probe.ts';

const MB = 1024 * 1024;
/** The tail that is read grows through these sizes until it reaches back to the baseline. */
const TAILS = [4 * MB, 8 * MB, 16 * MB, 32 * MB, 64 * MB];
/** How long before the incident is read, to tell a new error from one that was always there. */
const BASELINE_MS = 3_600_000;
const NEWEST_BYTES = 2 * MB;
const PATIENCE_MS = 6000;
const SAMPLE_BYTES = 32 * 1024;
/** An export is one JSON value, which can only be parsed whole. */
const MAX_EXPORT_BYTES = 16 * MB;
const GZIP = Buffer.of(0x1f, 0x8b);

const REASONS: Record<string, string> = { ENOENT: 'does not exist', EACCES: 'may not be read by this user' };

export function logFileProbe(service: Service, path: string, config?: Config): Probe {
  const namesakes = service.logs.filter((log) => 'file' in log && basename(log.file) === basename(path));
  return {
    key: `logs:${namesakes.length > 1 ? path : basename(path)}`,
    subject: service.name,
    needs: { localOnly: 'a CloudWatch Logs group (logs: [{group: NAME}])' },
    async look(context) {
      const { since, now, request } = context;
      const summary = createLogSummary({
        source: path,
        since,
        now,
        tailLines: request?.lines,
        redact: createRedactor(config).text,
      });
      let file: FileHandle | undefined;
      try {
        // Opening a named pipe would otherwise wait for a writer.
        file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
        const stats = await file.stat();
        if (!stats.isFile()) return unread(`${path} is not a regular file`);
        return { ...(await summariseFile(file, stats.size, summary, context)), query: `tail ${path}` };
      } catch (error) {
        return unread(
          `The log file ${path} ${REASONS[codeOf(error) ?? ''] ?? `could not be read: ${messageOf(error)}`}`,
        );
      } finally {
        await file?.close();
      }
    },
  };
}

const inMegabytes = (bytes: number) => `${Math.round(bytes / MB).toLocaleString('en-US')} MB`;
const unread = (summary: string): Observation => ({ status: 'failed', summary });

async function summariseFile(
  file: FileHandle,
  size: number,
  summary: LogSummary,
  context: ProbeContext,
): Promise<Observation> {
  const { buffer } = await file.read(Buffer.alloc(GZIP.length), 0, GZIP.length, 0);
  if (buffer.equals(GZIP)) return unread('The log file is compressed; name the one that is being written');
  if (size <= MAX_EXPORT_BYTES && mayBeExport(await textOf(file, 0, 1024))) {
    const events = exportedEvents(await textOf(file, 0, size));
    for (const { message, timestamp } of events ?? []) summary.add(message, timestamp);
    if (events) return summary.finish();
  }

  const { start, covered } = await findTail(file, size, context);
  const cuts = covered ? [] : [`only the last ${inMegabytes(size - start)} of ${inMegabytes(size)} were read`];
  const hurryAt = performance.now() + PATIENCE_MS;
  const newest = size - NEWEST_BYTES;
  for (const from of [start, newest]) {
    let skipping = false;
    for await (const { lines, position } of linesOf(file, from, size)) {
      if (context.signal.aborted) return outOfTime(summary, cuts);
      for (const line of lines) summary.add(line);
      // The newest lines matter most, so it is those before them that give way when reading is slow.
      skipping = position < newest && performance.now() > hurryAt;
      if (skipping) {
        cuts.push(`reading was slow, so ${inMegabytes(newest - position)} before the newest lines were skipped`);
        break;
      }
    }
    if (!skipping) break;
  }
  return summary.finish(cuts.join('; '));
}

function outOfTime(summary: LogSummary, cuts: string[]): Observation {
  const seen = summary.finish([...cuts, 'time ran out before the newest lines were read'].join('; '));
  return seen.status === 'found' ? seen : unread('Time ran out before any line of the incident was read');
}

/** Where to start reading, and whether that leaves out nothing of the incident. */
async function findTail(file: FileHandle, size: number, { since, now }: ProbeContext) {
  let tail = { start: 0, covered: true };
  for (const bytes of TAILS) {
    if (bytes >= size) return { start: 0, covered: true };
    const at = await timeAt(file, size - bytes, now);
    tail = { start: size - bytes, covered: at < since.getTime() };
    if (at < since.getTime() - BASELINE_MS) break;
  }
  return tail;
}

/** The latest time among the lines at an offset; infinite where none has a date, as such lines always count. */
async function timeAt(file: FileHandle, offset: number, now: Date): Promise<number> {
  const times: number[] = [];
  const reader = createReader({ now }, ({ at }) => at !== undefined && times.push(at));
  for await (const { lines } of linesOf(file, offset, offset + SAMPLE_BYTES))
    for (const line of lines) reader.read(line);
  reader.end();
  return times.length > 0 ? Math.max(...times) : Number.POSITIVE_INFINITY;
}
