import type { Level } from '../evidence/logs.ts';
import { impliedLevel, worse } from './levels.ts';
import { meaningOf, type Signature } from './signatures.ts';

/** What a record's words come to, with the level that it gave itself. */
export interface Verdict {
  readonly level: Level;
  readonly signature?: Signature | undefined;
  /** It is noise: no error, and no sign of health either. */
  readonly harmless?: true;
}

export const NOISE: Verdict = { level: 'warn', harmless: true };

const anyWord = (words: string) =>
  new RegExp(
    `(?<![a-z])(?:${words
      .trim()
      .split(/\s*[,\n]\s*/)
      .join('|')})(?![a-z])`,
    'i',
  );

/** Even a line that is logged as information is searched for loose wordings if it has one of these. */
const PLAIN_TROUBLE = anyWord(`
  cannot, can't, could not, couldn't, unable to, refused, denied, rejected, exceeded, exhausted, timed out, overloaded
  unavailable, unreachable, not healthy, too many, too large, is full, err=(?!nil|<nil>|null)`);
/** Too weak to make a line an error, but enough to look for loose wordings in one that has no level. */
const TROUBLE = anyWord(`
  can not, fail(?:s|ure|ing), fatal, error, exception, invalid, missing, required, exceed(?:s|ing), must (?:be|have)
  (?:not|n't) (?:set|defined|installed|expected|allowed|authorized|permitted|available|reachable|responding|enough|exist|valid|configured|ready)
  too (?:big|long|high|slow|low), broken, reset by peer, killed, exited with, did not, full, reached, dropp(?:ed|ing)
  (?:has|is|have) expired, starv(?:ed|ing|ation), unhealthy, missed, crashed, behind, overflow(?:ed)?, insufficient
  forbidden, unauthorized, out of, no (?:such|more|free|available|healthy), lost, is down, stalled, stuck, evicted
  saturated, throttled, marked dead, lagging, mismatch, rate limited, deadlock(?:ed)?, timeout (?:while|waiting|after|expired), died, giving up
  not (?:be )?found, max(?:imum)? number, disconnected, terminated, blocked, more than, no longer, unexpectedly, larger than, is low, gone away, severed, violat(?:es|ion), malformed, unsupported`);
/** The words may be run together, as in `MaxConnectionsExceeded`. */
function hasTrouble(text: string): boolean {
  const apart = text.replace(/(?<=[a-z])(?=[A-Z])/g, ' ');
  return TROUBLE.test(apart) || (apart !== text && PLAIN_TROUBLE.test(apart));
}

const RETRIES = /\bretr(?:y|ying|ied)\b|\b(?:try|trying) again|reconnecting|\bback(?:ing)?[ -]?off/i;
const ADVISES =
  /deprecat|\bfall(?:ing)? ?back|\bignor(?:e|ed|ing)\b|\boptional\b|\bskipping\b(?! (?:pod|job|run))|using (?:the )?default|\bdefaulting|\b(?:refresh|renew)ing\b|(?<!We )\brecommend|\bdisabl(?:ed|ing)\b|\bwill be (?:auto.?)?(?:generated|created|used)|\bcontinuing\b|(?:found|exist)[,;.] (?:creating|will create|using|trying)|\bmay (?:fail|cause)|no longer (?!valid|avail|exist|support|work)|(?<!being )\b(?:recovered|restored)\b/i;
const HALTS =
  /giv(?:ing|e) up|gave up|\b(?:aborting|exiting|crashed)\b|(?:retries|attempts) (?:exceeded|exhausted)|no (?:more )?retries|(?:not|n't|cannot) (?:be )?(?:retr|continue)|after \d{1,4} (?:attempts|retries)/i;
const THROWN = /[a-zA-Z](?:Error|Exception)\b|\bError: |\bTraceback\b/;
/** What a program can put right by itself, by renewing a token or creating a bucket. */
const MENDED: readonly unknown[] = ['credentials-expired', 'configuration-error'];
/** A supervisor or a pool passes on its child's last words at a level of its own. */
const PASSED_ON = /Fatal error: |\bUncaught |failed: FATAL\b/;

/** A warning counts as an error where work has stopped, and not where it only retries or advises. */
function haltsWork(text: string, signature: Signature | undefined, failed: boolean): boolean {
  if (failed && HALTS.test(text)) return true;
  if (RETRIES.test(text) || ADVISES.test(text) || signature?.warns) return false;
  return THROWN.test(text) || (signature !== undefined && (failed || !signature.vague));
}

export function verdictOn(text: string, written: Level | undefined): Verdict {
  const stated = written && PASSED_ON.test(text) ? worse(written, 'error') : written;
  if (stated === 'error' || stated === 'fatal') {
    const meaning = meaningOf(text, true);
    return meaning === 'harmless' ? NOISE : { level: stated, signature: meaning };
  }

  const implied = impliedLevel(text);
  const plainlyFailed = implied !== 'info' || PLAIN_TROUBLE.test(text);
  const failed = plainlyFailed || (stated ? TROUBLE.test(text) : hasTrouble(text));
  const advises = ADVISES.test(text) && !HALTS.test(text);
  const soundsBad = stated === 'info' ? plainlyFailed : failed || stated === 'warn';
  const meaning = meaningOf(text, soundsBad && !advises);
  if (meaning === 'harmless') return (stated ?? implied) === 'info' ? { ...NOISE, level: 'info' } : NOISE;

  // "No module named ujson, falling back to json" and "token expired, refreshing" are how things are meant to go.
  const isHandled = advises && (stated === 'info' || meaning?.inCode || MENDED.includes(meaning?.cause));
  // A program that only remarks on a missing setting or module runs without it.
  const isRemark = stated && meaning?.inCode && !meaning.vague && !THROWN.test(text) && !HALTS.test(text);
  const signature = isHandled || isRemark ? undefined : meaning;
  if (stated === 'warn') return { level: haltsWork(text, signature, failed) ? 'error' : 'warn', signature };
  if (stated === 'info') {
    const counts = signature && (failed || !(signature.vague || signature.addressed));
    return counts ? { level: 'warn', signature } : { level: 'info' };
  }
  if (signature) return { level: worse(implied, signature.warns ? 'warn' : 'error'), signature };
  return { level: advises && (meaning || (implied === 'error' && !THROWN.test(text))) ? 'warn' : implied };
}
