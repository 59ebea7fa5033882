import * as z from 'zod';

const UNITS: [RegExp, number][] = [
  [/^(?:ms|milliseconds?)$/i, 1],
  [/^(?:s|secs?|seconds?)$/i, 1000],
  [/^(?:m|mins?|minutes?)$/i, 60_000],
  [/^(?:h|hrs?|hours?)$/i, 3_600_000],
  [/^(?:d|days?)$/i, 86_400_000],
  [/^(?:w|weeks?)$/i, 604_800_000],
];
const YEAR_MS = 366 * 86_400_000;
const DURATION_HINT = 'must be a length of time with its unit, such as 30s, 5m or 1h30m';

function millisecondsIn(written: string): number {
  if (written.length > 60 || !/^\s*(?:\d+(?:\.\d+)?\s*[a-z]+\s*)+$/i.test(written)) return NaN;
  let total = 0;
  for (const [, amount, unit = ''] of written.matchAll(/([\d.]+)\s*([a-z]+)/gi)) {
    total += Number(amount) * (UNITS.find(([spelling]) => spelling.test(unit))?.[1] ?? NaN);
  }
  return Math.round(total);
}

/** Written as `30s`, `30 min` or `1h30m`; parsed to milliseconds. */
export const duration = z.string(DURATION_HINT).transform((written, context) => {
  const ms = millisecondsIn(written);
  if (ms >= 1000 && ms <= YEAR_MS) return ms;
  const message = Number.isNaN(ms) ? DURATION_HINT : 'must be at least 1s and at most a year';
  context.issues.push({ code: 'custom', input: written, message });
  return z.NEVER;
});

export const text = z.string().min(1);
export const count = z.number().int().nonnegative();
export const name = z
  .string()
  .regex(
    /^[A-Za-z0-9][\w.-]{0,63}$/,
    'must be up to 64 letters, digits, ".", "_" or "-", and begin with a letter or digit',
  );

/** At synth, CDK stands these in for values that only the deployment knows. The real ones are checked at cold start. */
export function isDeployTimeValue(value: string | number): boolean {
  return typeof value === 'number' ? value < -1e289 : value.includes('${Token[');
}

export const port = z
  .number()
  .refine((value) => isDeployTimeValue(value) || (Number.isInteger(value) && value >= 1 && value <= 65_535), {
    error: 'must be a port number from 1 to 65535',
  });

export function isHttpUrl(value: string): boolean {
  return /^https?:\/\/[^\s/]/i.test(value) && URL.canParse(value);
}

export const httpUrl = z.string().refine((value) => isDeployTimeValue(value) || isHttpUrl(value), {
  error: 'must be a whole URL that begins with http:// or https://',
});

export const host = text.refine(
  (value) => !/\/|^[^:]*:\d+$/.test(value),
  'must be a name or address alone, with no port',
);

export const inVpc = z
  .boolean()
  .optional()
  .describe('Set it for a private address: a deployment then connects from inside the VPC. Default: `false`.');
