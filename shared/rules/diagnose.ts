import { KIND_RULES } from '../../kinds/parts/rules.ts';
import type { Citation, Diagnosis } from '../incident/diagnosis.ts';
import { clip, oneLine } from '../text.ts';
import { deployRule } from './causes/deploy.ts';
import { logRule } from './causes/logs.ts';
import { metricRule } from './causes/metrics.ts';
import { originRule } from './causes/origin.ts';
import { processRule } from './causes/process.ts';
import { type DiagnosisInput, type Facts, factsOf } from './facts.ts';
import type { Finding, Gap, Rule, RuledOut } from './finding.ts';
import { confirmationGap, gapsIn, unconfiguredGaps } from './gaps.ts';
import { noCause } from './no-cause.ts';
import { citeOutcome, outcomeOf } from './outcomes.ts';
import { rank } from './ranking.ts';
import { contradiction, exclusionsOf } from './ruled-out.ts';
import { fitDiagnosis } from './size.ts';
import { list } from './wording.ts';

const RULES: readonly Rule[] = [
  processRule,
  ...KIND_RULES.map(({ findings }) => findings),
  deployRule,
  originRule,
  metricRule,
  logRule,
];

/** Names the cause from the evidence alone. The same input always gives the same diagnosis. */
export function diagnose(input: DiagnosisInput): Diagnosis {
  const facts = factsOf(input);
  const results = RULES.flatMap((rule) => rule(facts));
  const findings = results.filter((result): result is Finding => 'confirmed' in result);
  const unseen = [...results.filter((result): result is Gap => 'nextCheck' in result), ...gapsIn(facts)];

  const ranked = rank(
    findings.filter(
      ({ confirmed, escapesChecks, cause, subject }) =>
        confirmed || escapesChecks || !contradiction(facts, cause, subject),
    ),
  );
  const found = ranked.find(({ role }) => role !== 'aside');
  const lead = found ?? noCause(facts, unseen);
  const others = ranked.filter((finding) => finding !== lead);
  const suspects = (by: readonly Finding[], { cause, subject }: Pick<RuledOut, 'cause' | 'subject'>) =>
    by.some((finding) => finding.cause === cause && finding.subject === subject);

  return fitDiagnosis({
    cause: lead.cause,
    subject: lead.subject,
    confidence: confidenceOf(lead),
    summary: [lead.summary, ...(found ? context(found, others, facts) : [])].join(' '),
    by: 'rules',
    citations: distinct([...lead.citations, ...(found ? facts.failing.flatMap(citeOutcome) : [])]),
    alternatives: others.map((other) => ({
      cause: other.cause,
      subject: other.subject,
      confidence: confidenceOf(other),
      summary: other.summary,
    })),
    ruledOut: [
      ...results.filter((result): result is RuledOut => 'reason' in result && 'cause' in result),
      ...exclusionsOf(facts),
    ]
      .filter((exclusion) => !suspects(ranked, exclusion))
      // What something pointed at comes first, as it is what a reader would otherwise go and check.
      .sort((a, b) => Number(suspects(findings, b)) - Number(suspects(findings, a))),
    gaps: [
      ...unseen,
      ...(found && !found.confirmed ? [confirmationGap(found, facts)] : []),
      ...(lead.cause === 'inconclusive' ? unconfiguredGaps(facts) : []),
    ],
  });
}

const confidenceOf = ({ confirmed }: Finding) => (confirmed ? 'confirmed' : 'suspected');

/** What users see of the cause, and any second fault, which mending the first will not mend. */
function context(lead: Finding, others: readonly Finding[], { failing, service }: Facts): string[] {
  const isOwn = failing.some((check) => lead.citations[0]?.evidence === check.id);
  const second = others.find(
    ({ confirmed, role = 'cause', subject }) => confirmed && role === 'cause' && subject !== lead.subject,
  );
  return [
    ...(failing.length > 0 && !isOwn ? [`On ${service.name}, ${list(failing.map(outcomeOf))}.`] : []),
    ...(second ? [`Also: ${clip(oneLine(second.summary), 200)}`] : []),
  ];
}

function distinct(citations: readonly Citation[]): Citation[] {
  return citations.filter(
    (a, index) => index === citations.findIndex((b) => a.evidence === b.evidence && a.path === b.path),
  );
}
