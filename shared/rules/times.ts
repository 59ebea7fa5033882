/** Many logs give whole seconds. */
export const ROUNDING_MS = 1000;
/** How far apart an error and the answer that it caused may be logged. */
export const TOGETHER_MS = 5000;

/** Comparing with a time that is not known gives false. */
export const timeOf = (time: string | undefined) => (time ? Date.parse(time) : Number.NaN);
