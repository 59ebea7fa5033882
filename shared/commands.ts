// A command that Pizarra prints must work when it is pasted, so it carries the options that lead to the same responder.

/** The options of the `pizarra` command that say which responder it is for. */
export interface Whereabouts {
  readonly stack?: string;
  readonly region?: string;
  readonly config?: string;
  readonly data?: string;
}

export const forShell = (word: string) => (/^[\w./:@=-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

export function commandLine(words: string, { stack, region, config, data }: Whereabouts = {}): string {
  const options = Object.entries(stack ? { stack, region } : { config, data, region });
  return ['pizarra', words, ...options.flatMap(([name, value]) => (value ? [`--${name}`, forShell(value)] : []))].join(
    ' ',
  );
}

/** The rules know nothing of where they run, so the commands in their advice are completed afterwards. */
export function withCommandsFor<Advice extends { gaps: { nextCheck: string }[] }>(
  advice: Advice,
  where: Whereabouts,
): Advice {
  const complete = (text: string) =>
    text.replace(/\bpizarra (check\b|investigate [\w.-]*\w)/g, (_all, words) => commandLine(words, where));
  return { ...advice, gaps: advice.gaps.map((gap) => ({ ...gap, nextCheck: complete(gap.nextCheck) })) };
}
