/** US dollars for a million tokens. */
export interface Prices {
  readonly input: number;
  readonly output: number;
}

export interface Usage {
  readonly tokens: number;
  /** How many of `tokens` were replies. */
  readonly outputTokens?: number;
}

/** In US dollars. Tokens not known to be replies are priced as prompts. */
export function costOf(usage: Usage, prices: Prices): number {
  const { tokens, outputTokens = 0 } = usage;
  return ((tokens - outputTokens) * prices.input + outputTokens * prices.output) / 1_000_000;
}
