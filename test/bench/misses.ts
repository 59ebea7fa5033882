import type { Expectation } from '../../local/lab/scenarios/scenario.ts';
import type { Diagnosis } from '../../shared/incident/diagnosis.ts';

interface Result {
  /** The service that the incident is about. */
  readonly service: string;
  readonly diagnosis: Diagnosis;
  /** The name of the proposed action. */
  readonly proposed?: string;
}

export function namesCause(expected: Expectation, { service, diagnosis }: Result): boolean {
  return diagnosis.cause === expected.cause && diagnosis.subject === (expected.subject ?? service);
}

/** Each way in which a result falls short of what its scenario expects. */
export function missesOf(expected: Expectation, result: Result): string[] {
  const { confidence, alternatives, gaps } = result.diagnosis;
  const named = namesCause(expected, result);
  return [
    !named && `expected ${expected.cause} of ${expected.subject ?? result.service}`,
    named && confidence !== expected.confidence && `expected ${expected.confidence}`,
    result.proposed !== expected.proposal && `expected ${expected.proposal ?? 'no proposal'}`,
    expected.alongside &&
      !alternatives.some((other) => other.cause === expected.alongside) &&
      'missed the second fault',
    expected.gap && !gaps.some(({ evidence }) => evidence === expected.gap) && `named no gap for ${expected.gap}`,
  ].filter((miss) => typeof miss === 'string');
}
