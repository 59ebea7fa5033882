import type { Evidence } from '../../shared/evidence/evidence.ts';
import { dependencyNamed } from '../../shared/resources/dependencies.ts';
import { describeDependencies } from '../../shared/resources/describe.ts';
import { quote } from '../../shared/rules/wording.ts';
import { failedChecks } from '../../shared/views/model-words.ts';
import type { CaseFile } from './case-file.ts';

// "Up" and "reachable" are left out: a database can be both, and still hold a lock.
const WELL =
  /^(?: (?:itself|check|server|dependency|connection|service)| and(?: the)? \S+)* (?:(?:is|are|was|were|looks?|seems?|appears?|remains?)(?: to be)?(?: (?:both|all|also|still|perfectly|completely|fully|entirely|up and|reachable and|working|operating|responding))* (?:fine|healthy|ok|okay|good|normal(?:ly)?|unaffected|operational)|(?:works?|responds?) (?:fine|well|normally)|(?:has|have|shows?) no (?:problems?|issues?|faults?)|pass(?:es|ed))\b/;
const NOT_A_CLAIM = /\b(?:if|whether|unless|until|once|when|not|before|ensure|sure|verify|confirm)\b/;

/**
 * Where a model's words plainly call a dependency healthy whose direct check failed. This catches the usual phrases
 * only, so failed checks are also shown beside whatever is accepted.
 */
export function falseHealthClaims(file: CaseFile, words: readonly (string | undefined)[]): string[] {
  const clauses = words.flatMap((text = '') =>
    text
      .toLowerCase()
      .replace(/[`"*]/g, '')
      .split(/[.;:,!?](?:\s|$)|\n| but | so /),
  );
  const failed = failedChecks(file.evidence).filter(({ subject }) => dependencyNamed(file.service, subject));
  return failed.flatMap((check) => {
    const claim = clauses.find((clause) => namesOf(check, file).some((name) => callsWell(clause, name)));
    return claim
      ? `It says ${quote(claim, 80)}, but a direct check of ${check.subject} fails: ${quote(check.summary)}.`
      : [];
  });
}

/** Its name, and its role or type where no other dependency shares that. */
function namesOf({ subject }: Evidence, { service }: CaseFile): string[] {
  const all = describeDependencies(service).map((one) => ({
    subject: one.subject,
    words: [one.role, dependencyNamed(service, one.subject)?.type],
  }));
  const own = all.flatMap((one) => (one.subject === subject ? one.words : []));
  const shared = all.flatMap((one) => (one.subject === subject ? [] : one.words));
  return [subject.toLowerCase(), ...own.flatMap((word) => (word && !shared.includes(word) ? word : []))];
}

function callsWell(clause: string, name: string): boolean {
  const at = ` ${clause} `.indexOf(` ${name} `);
  return at >= 0 && !NOT_A_CLAIM.test(clause.slice(0, at)) && WELL.test(clause.slice(at + name.length));
}
