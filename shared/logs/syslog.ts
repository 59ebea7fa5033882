import type { Level } from '../evidence/logs.ts';
import { levelNamed } from './levels.ts';

/** Notice and info say nothing: they are what systemd and Docker give to whatever a program prints, a crash too. */
const SEVERITIES = ['fatal', 'fatal', 'fatal', 'error', 'warn', undefined, undefined, 'info'] as const;

/** The level of a priority, which is eight times the facility plus the severity. */
export function levelOfPriority(priority: unknown): Level | undefined {
  const number = typeof priority === 'string' && priority ? Number(priority) : priority;
  return typeof number === 'number' && number < 192 ? SEVERITIES[number % 8] : undefined;
}

/** Over TCP, a message's length comes before it. */
export const PRIORITY = /^(?:\d{1,6} )?<(\d{1,3})>/;
/** RFC 5424: version, time, host, program, process, kind of message, and structured data, which Heroku leaves out. */
export const HEADER =
  /^1 (\S{1,40}) (\S{1,255}) (\S{1,128}) (\S{1,128}) \S{1,32}(?: -(?= |$)| (?:\[[^\s\]"]{1,64}(?: [^\s="]{1,64}="(?:[^"\\]|\\.){0,2000}"){0,50}\]){1,20}(?= |$))? ?\ufeff?/;
/** What follows the time in RFC 3164, in journalctl's output and in Heroku's: `web-1 app[42]: `. */
const SENDER = /^(?:([\w.:-]{1,255}) )??(?:[a-z\d]{3,8}\.([a-z]{3,7}) )?([\w./@()-]{1,100}(\[[\w.-]{1,40}\])?:)(?: |$)/;

/** Who sent a line. Unless it is `surely` syslog's, a process must be named, as any two words would pass for the rest. */
export function senderOf(rest: string, surely: boolean) {
  if (!surely && !rest.includes(']:')) return undefined;
  const [whole, host = '', severity, tag = '', process] = SENDER.exec(rest) ?? [];
  if (!whole || !(process || surely) || levelNamed(host) || levelNamed(tag.split(/[[:]/, 1)[0])) return undefined;
  const level = levelNamed(severity);
  // With no process, the two words may after all be the message's, so both are kept.
  const shown = process ? tag : whole.trimEnd();
  return {
    text: rest.slice(whole.length),
    stream: host + tag,
    tag: shown,
    level: level === 'info' ? undefined : level,
  };
}

/** rsyslog writes a line break as #012 and a tab as #011. */
export const unescaped = (text: string) => text.replaceAll('#012', '\n').replaceAll('#011', '\t');
