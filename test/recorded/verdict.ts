import type { Replayed } from './recording.ts';

/** A replay's result as text, one fact a line, so that a change of behaviour reads well as a diff. */
export function verdictOf({ diagnosis, proposed, withheld, notes }: Replayed): string {
  const { cause, subject, confidence, summary, citations, alternatives, ruledOut, gaps } = diagnosis;
  const lines = [
    `cause: ${cause} of ${subject}, ${confidence}`,
    `summary: ${summary}`,
    `proposal: ${proposed ?? 'none'}`,
    ...(withheld ? [`withheld: ${withheld}`] : []),
    ...notes.map((note) => `note: ${note}`),
    ...citations.map(({ evidence, path }) => `cites: ${evidence} ${path}`),
    ...alternatives.map((other) => `alternative: ${other.cause} of ${other.subject}, ${other.confidence}`),
    ...ruledOut.map((other) => `ruled out: ${other.cause} of ${other.subject}${by(other.evidence)}`),
    ...gaps.map(({ evidence, reason }) => `gap: ${evidence ?? reason}`),
  ];
  return `${lines.join('\n')}\n`;
}

const by = (evidence?: string) => (evidence ? `, by ${evidence}` : '');
