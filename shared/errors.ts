/** A mistake in what a person gave Pizarra. It is shown as its message alone: exit status 2, or HTTP 400. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

/** A well-formed request that cannot be granted: exit status 1, or this HTTP status. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  constructor(
    readonly status: 401 | 403 | 404 | 409 | 413 | 503,
    message: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  // Node reports a host with several addresses as an AggregateError whose own message is empty.
  if (error instanceof AggregateError && !error.message) return messageOf(error.errors[0]);
  return error instanceof Error ? error.message || error.name : String(error);
}

/** Matches by name, as one error class can be in several bundles. */
export function isNamed(error: unknown, ...names: string[]): error is Error {
  return error instanceof Error && names.includes(error.name);
}

/** The `code` of a system's or a driver's error. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
