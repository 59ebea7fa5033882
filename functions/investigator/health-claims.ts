import type { Evidence } from '../../shared/evidence/evidence.ts';
import { dependencyNamed } from '../../shared/resources/dependencies.ts';
import { describeDependencies } from '../../shared/resources/describe.ts';
import { quote } from '../../shared/rules/wording.ts';
import { failedChecks } from '../../shared/views/model-words.ts';
import type { CaseFile } from './case-file.ts';

// "Up" and "reachable" are left out: a database can be both, and still hold a lock.
const WELL =
  /^(?: (?:itself|check|server|dependency|connection|service)| and(?: the)? \S+)* (?:(?:is|are|was|were|looks?|seems?|appears?|remains?)(?: to be)?(?: (?:both|all|also|still|perfectly|completely|fully|entirely|up and|reachable and|working|operating|responding))* (?:fine|healthy|ok|okay|good|normal(?:ly)?|unaffected|operational)|(?:works?|responds?) (?:fine|well|normally)|(?:has|have|shows?) no (?:problems?|issues?|faults?)|pass(?:es|ed))\b/;
/** Roles and types that an answer may use without meaning a dependency, as in "HTTP 500". */
const EVERYDAY_WORDS = ['http', 'tcp', 'custom', 'service', 'other', 'front', 'compute'];
const NOT_A_CLAIM = /\b(?:if|whether|unless|until|once|when|not|before|ensure|sure|verify|confirm)\b/;
/** An admission that something is wrong with it, or a doubt. */
const TROUBLE =
  /\b(?:5\d\d|down|fail|refus|reject|un(?:reach|avail|health|respons|able|clear|known)|error|time[ds]? ?out|slow|broken|crash|stop|dead|offline|outage|full|exhaust|lock|block|stuck|backlog|degrad|throttl|denied|missing|lag|problem|issue|trouble|cannot|can't|could not|if\b|whether|(?:not|n't) (?:fine|ok|healthy|up|well|reach|answer|respond|accept|run|work|listen))/;
/** As in "no errors" or "not down". */
const DENIED = new RegExp(String.raw`(?:\b(?:no|not|never|nothing|without)|n't) (?:\w+ ){0,2}?${TROUBLE.source}`, 'g');

/**
 * Where a model's words go against the failed check of a dependency. There are too many ways to call a thing healthy
 * to list them. So besides the usual phrases, any answer is refused that names the dependency and never admits its
 * trouble, unless that dependency is the one it `blames`.
 */
export function falseHealthClaims(file: CaseFile, words: readonly (string | undefined)[], blames?: string): string[] {
  const clauses = words.flatMap((text = '') =>
    text
      .toLowerCase()
      .replace(/[`"*()]/g, '')
      .split(/[.;:,!?](?! which)(?:\s|$)|\n| but | so /),
  );
  const failed = failedChecks(file.evidence).filter(({ subject }) => dependencyNamed(file.service, subject));
  return failed.flatMap((check) => {
    const names = namesOf(check, file);
    const about = clauses.filter((clause) => names.some((name) => placeOf(name, clause) >= 0));
    const admits = check.subject === blames || about.some((clause) => TROUBLE.test(clause.replace(DENIED, '')));
    const claim = admits ? about.find((clause) => names.some((name) => callsWell(clause, name))) : about[0];
    if (!claim) return [];
    const fact = `a direct check of ${check.subject} fails: ${quote(check.summary)}`;
    return `It says ${quote(claim, 80)}, but ${fact}. An answer that speaks of ${check.subject} must say so.`;
  });
}

/** Its name, and its role or type where no other dependency shares that. */
function namesOf({ subject }: Evidence, { service }: CaseFile): string[] {
  const all = describeDependencies(service).map((one) => ({
    subject: one.subject,
    words: [one.role, dependencyNamed(service, one.subject)?.type],
  }));
  const own = all.flatMap((one) => (one.subject === subject ? one.words : []));
  const shared = [...EVERYDAY_WORDS, ...all.flatMap((one) => (one.subject === subject ? [] : one.words))];
  return [subject.toLowerCase(), ...own.flatMap((word) => (word && !shared.includes(word) ? word : []))];
}

function placeOf(name: string, clause: string): number {
  return ` ${clause.replaceAll(',', ' ')} `.indexOf(` ${name} `);
}

function callsWell(clause: string, name: string): boolean {
  const at = placeOf(name, clause);
  return at >= 0 && !NOT_A_CLAIM.test(clause.slice(0, at)) && WELL.test(clause.slice(at + name.length));
}
