export type Unit =
  | { readonly of: 'bytes'; readonly perSecond?: boolean; readonly inBytes?: number }
  | { readonly of: 'time'; readonly inMs: number }
  | { readonly of: 'percent'; readonly times: number }
  | { readonly of: 'count'; readonly noun: string; readonly perSecond?: boolean }
  | { readonly of: 'unknown' };

/** Each pattern is matched against a CloudWatch metric's `NAMESPACE NAME`. */
export type UnitRules = readonly (readonly [RegExp, Unit])[];

export const BYTES: Unit = { of: 'bytes' };
export const BYTE_RATE: Unit = { of: 'bytes', perSecond: true };
export const SECONDS: Unit = { of: 'time', inMs: 1000 };
export const MILLISECONDS: Unit = { of: 'time', inMs: 1 };
export const MICROSECONDS: Unit = { of: 'time', inMs: 0.001 };
export const PERCENT: Unit = { of: 'percent', times: 1 };
export const SHARE: Unit = { of: 'percent', times: 100 };
export const UNKNOWN: Unit = { of: 'unknown' };
export const count = (noun: string, perSecond = false): Unit => ({ of: 'count', noun, perSecond });

const digits = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });
const number = (value: number) =>
  Math.abs(value) >= 100 && Math.abs(value) < 1e6 ? Math.round(value).toLocaleString('en-US') : compact.format(value);

const BYTE_STEPS = ['B', 'KiB', 'MiB', 'GiB', 'TiB'].map((name, power) => [name, 1024 ** power] as const);
const TIME_STEPS = [
  ['µs', 0.001],
  ['ms', 1],
  ['s', 1000],
  ['min', 60_000],
  ['h', 3_600_000],
] as const;

/** The unit that suits values of this size, as what follows the number, and how many stored units make one of it. */
export function scaleFor(unit: Unit, size: number): { readonly suffix: string; readonly per: number } {
  switch (unit.of) {
    case 'bytes': {
      const { inBytes = 1 } = unit;
      const [name = 'B', per = 1] = BYTE_STEPS.findLast(([, bytes]) => Math.abs(size) * inBytes >= bytes) ?? [];
      return { suffix: ` ${name}${unit.perSecond ? '/s' : ''}`, per: per / inBytes };
    }
    case 'time': {
      const ms = Math.abs(size) * unit.inMs;
      // 90 s reads better than 1.5 min.
      const [name = 'ms', per = 1] = TIME_STEPS.findLast(([, step]) => ms >= (step > 1000 ? 2 * step : step)) ?? [];
      return { suffix: ` ${name}`, per: per / unit.inMs };
    }
    case 'percent':
      return { suffix: '%', per: 1 / unit.times };
    default:
      return { suffix: unit.of === 'count' && unit.perSecond ? '/s' : '', per: 1 };
  }
}

/** `5 GiB`, `84 ms`, `12.5%`, `131 errors`, `3 requests/s`. */
export function measure(value: number, unit: Unit): string {
  const { suffix, per } = scaleFor(unit, value);
  const shown = Math.abs(value / per) < 1 ? digits.format(value / per) : number(value / per);
  const noun = unit.of === 'count' && unit.noun ? ` ${unit.noun}${shown === '1' ? '' : 's'}` : '';
  return shown + noun + suffix;
}

/** For an axis whose numbers carry no unit of their own: `errors`, `count`. */
export function axisLabel(unit: Unit): string | undefined {
  if (unit.of === 'unknown') return 'unit not known';
  return unit.of === 'count' ? (unit.noun ? `${unit.noun}s` : 'count') : undefined;
}
