import type { Fields } from './structured.ts';
import { TRACEBACK, Trace } from './trace.ts';

const GO_NAME = /^[\w./*()[\]-]{1,300}$/;

/** A trace that came whole, as in a field of a JSON line. */
export function readTrace(whole: string): { text: string; frame: string | undefined } {
  const trace = new Trace('');
  const lines = whole.split(/\r?\n/);
  for (const [index, line] of lines.entries()) {
    const step = trace.stepFor(line);
    if (step) step();
    else if (TRACEBACK.test(line)) {
      trace.beginPython(line);
      trace.reasons.add(line.replace(TRACEBACK, ''));
    } else if (GO_NAME.test(line) && lines[index + 1]?.includes('.go:')) trace.remember(line);
    else if (index === 0) trace.begin(line);
    else if (line.trim()) trace.reasons.add(line);
  }
  return { text: trace.text, frame: trace.frame };
}

/** A trace whose line breaks were escaped, or that is a JSON list at the end of a plain line. */
const ESCAPED_TRACE = /(?:\\n|", ?")(?:(?:\s|\\t){1,9}(?:at |File )|#0 )/;

export function escapedFrame(text: string): string | undefined {
  if (!ESCAPED_TRACE.test(text)) return undefined;
  return readTrace(
    text
      .replace(/\\n|", ?"|"\]|\["/g, '\n')
      .replaceAll('\\t', '\t')
      .replaceAll('\\"', '"'),
  ).frame;
}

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
