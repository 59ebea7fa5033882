import { traitsOf } from '../incident/causes.ts';
import type { Finding } from './finding.ts';

/** How many findings of one cause lend it their citations. */
const MAX_WITNESSES = 3;

const weightOf = ({ weight = 2 }: Finding) => weight;
const isSame = (a: Finding, b: Finding) => a.cause === b.cause && a.subject === b.subject;

/**
 * Likeliest first, one finding for each cause and subject:
 * confirmed causes, suspected causes that outweigh the symptoms, confirmed symptoms, other suspicions, asides.
 */
export function rank(findings: readonly Finding[]): Finding[] {
  const unexplained = findings.filter(({ role, confirmed }) => role === 'symptom' && !confirmed);
  const bar = Math.max(1, ...unexplained.map(weightOf));
  const tierOf = (finding: Finding) => {
    const { role = 'cause', confirmed } = finding;
    if (role === 'aside') return 4;
    if (role === 'cause' && confirmed) return finding.over ? 0.5 : 0;
    if (role === 'cause' && weightOf(finding) > bar) return 1;
    return confirmed ? 2 : 3;
  };
  const depthOf = ({ cause, explains }: Finding) =>
    Math.max(traitsOf(cause).depth, explains ? traitsOf(explains).depth + 0.5 : 0);

  const sorted = findings.toSorted(
    (a, b) =>
      tierOf(a) - tierOf(b) || (a.confirmed && b.confirmed ? 0 : weightOf(b) - weightOf(a)) || depthOf(b) - depthOf(a),
  );
  return sorted
    .filter((finding) => finding === sorted.find((other) => isSame(other, finding)))
    .map((finding) => {
      const agreeing = sorted.filter(
        (other) => other === finding || (isSame(other, finding) && other.role !== 'aside'),
      );
      return { ...finding, citations: agreeing.slice(0, MAX_WITNESSES).flatMap(({ citations }) => citations) };
    });
}
