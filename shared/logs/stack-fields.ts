import type { Fields } from './structured.ts';
import { readTrace } from './trace.ts';

/** The fields in which loggers keep an error, its causes and their stack traces. */
const HOLDS_TRACE =
  /stack|trace(?![_.-]?(?:id|flags|parent|state))|err|exc|thrown|cause|previous|frames|^(?:@x|msg|message|context|file)$/i;
const MAX_DEPTH = 4;
const MAX_FRAMES = 200;

/** A frame that a logger wrote as a bare string or as an object, as its runtime would have printed it. */
function printed(frame: unknown): string {
  if (typeof frame === 'string')
    return frame.replace(/^(\S+\.php):(\d+)$/, '#0 $1($2): ').replace(/^at |^(?=[\w$.<>/]{1,300}\(\w)/, ' at ');
  if (typeof frame !== 'object' || frame === null) return '';
  const text = (key: string) => (typeof (frame as Fields)[key] === 'object' ? '' : ((frame as Fields)[key] ?? ''));
  if (text('lineno')) return `  File "${text('filename')}", line ${text('lineno')}, in ${text('name')}`;
  return text('method') ? `\tat ${text('class')}.${text('method')}(${text('file')}:${text('line')})` : '';
}

/** Every stack trace in a JSON line, each error's before its cause's. */
export function tracesIn(value: unknown, depth = 0): ReturnType<typeof readTrace>[] {
  if (typeof value === 'string') {
    if (value.includes('\n')) return [readTrace(value)];
    return /\.php:\d{1,7}$/.test(value) ? [{ text: '', frame: readTrace(printed(value)).frame }] : [];
  }
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return [];
  if (Array.isArray(value)) {
    const frames = value.slice(0, MAX_FRAMES).map(printed).filter(Boolean);
    if (frames.length > 0) return [readTrace(frames.join('\n'))];
    return value.slice(0, 5).flatMap((item) => tracesIn(item, depth + 1));
  }
  return Object.entries(value).flatMap(([key, inner]) => (HOLDS_TRACE.test(key) ? tracesIn(inner, depth + 1) : []));
}
