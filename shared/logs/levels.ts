import type { Level } from '../evidence/logs.ts';

const NAMES: Record<Level, string> = {
  fatal: 'fatal panic dpanic critical crit alert emerg emergency ftl f',
  error: 'error err eror severe fail e',
  warn: 'warn warning wrn w',
  info: 'info inf information informational notice log debug dbg trace verbose http fine note i',
};
const LEVELS = new Map(
  Object.entries(NAMES).flatMap(([level, names]) =>
    `${names} ${names.toUpperCase()}`.split(' ').map((name) => [name, level as Level] as const),
  ),
);

export const SEVERITY: Record<Level, number> = { info: 0, warn: 1, error: 2, fatal: 3 };

export const worse = (a: Level, b: Level): Level => (SEVERITY[a] >= SEVERITY[b] ? a : b);

/** A structured log's level: a name, or a number as pino and bunyan write it. */
export function levelNamed(value: unknown): Level | undefined {
  if (typeof value === 'string') return LEVELS.get(value) ?? LEVELS.get(value.toLowerCase());
  if (typeof value !== 'number' || value < 10 || value > 60) return undefined;
  if (value >= 50) return value === 60 ? 'fatal' : 'error';
  return value >= 40 ? 'warn' : 'info';
}

const SHOUTED =
  /\b(FATAL|PANIC|CRITICAL|CRIT|FTL|SEVERE|ERROR|ERR|WARNING|WARN|WRN|NOTICE|INFO|INF|DEBUG|DBG|TRACE|LOG(?=:))\b/;
const MARKED =
  /(?:^\W{0,3}|[[:]|\bPHP (?=warning|notice))(fatal|panic|emerg|alert|crit|critical|error|fail|warning|warn|notice|note|info|debug)[\]:\t ]/i;
/** A wrapper calls all of standard error an error, and the program's own level comes straight after. */
const RELAYED = /^\]? {1,3}(?:\[stderr\] )?\[?(INFO|DEBUG|NOTICE|WARNING|WARN|Warning)[\]:]/;
/** librdkafka begins a line with its syslog level. */
const RDKAFKA_FAILED = /^%[0-3]\|[\d.]{1,20}\|/;
const KLOG_LINE = /^[IWEF] {1,9}\d{1,9} \S{1,80}:\d{1,6}\]/;
const KLOG: Record<string, Level> = { I: 'info', W: 'warn', E: 'error', F: 'fatal' };
/** PostgreSQL says FATAL when it ends one session, and PANIC when the server stops. */
const SESSION_ENDED = /FATAL: {2}/;

/** The level that a plain line states near its start. */
export function statedLevel(text: string): Level | undefined {
  const head = text.slice(0, 120);
  if (head[0] === '%' && RDKAFKA_FAILED.test(head)) return 'error';
  const shouted = SHOUTED.exec(head);
  const marked = shouted && shouted.index < 3 ? null : MARKED.exec(head);
  const first = marked && (!shouted || marked.index < shouted.index) ? marked : shouted;
  const relayed = first && levelNamed(first[1]) === 'error' && RELAYED.exec(head.slice(first.index + first[0].length));
  if (relayed) return levelNamed(relayed[1]);
  const level = (KLOG_LINE.test(head) ? KLOG[head[0] ?? ''] : undefined) ?? levelNamed(first?.[1]);
  return level === 'fatal' && SESSION_ENDED.test(head) ? 'error' : level;
}

const CRASH = /\b(?:segmentation fault|core dumped|uncaught ?exception|exception in thread "main")/i;
const FAILURE =
  /[a-zA-Z](?:Error|Exception)\b|\b(?:[Ee]rror|[Ee]xception|[Ff]ailed|FAILED|Traceback|[Uu]nhandled|panicked)\b|^(?:Cannot|Can't|Could not|Unable to) |_exception[":]|::Errors::[A-Z]|^[a-z][\w.]{0,60}\.(?:err|errors?|exc|exceptions?)\.[A-Z]\w{1,60}(?::|$)|^[a-z]\w{1,30}\.[A-Z]\w{0,30}Timeout\b/;
const NO_FAILURE =
  /\b(?:0|no|without) (?:errors?|exceptions?|failed)|\b(?:error|failed)"?[=:] ?(?:0|null|nil|<nil>|false|none)\b|\/error\b|-XX:\S{1,99}/gi;

/** The level of a line that states none, from its words. */
export function impliedLevel(text: string): Level {
  if (CRASH.test(text)) return 'fatal';
  return FAILURE.test(text) && FAILURE.test(text.replace(NO_FAILURE, '')) ? 'error' : 'info';
}
