/** Only this much of a record decides its shape. */
export const SHAPE_LENGTH = 600;
/** It can begin only where a word does, or a long word would be searched again from each of its letters. A path's `v2/` stays. */
const WORD_WITH_DIGIT = /(?<![\w.-])(?!v\d\/)[A-Za-z_.-]*\d[\w.-]*/g;

/** The text with every word that holds a digit masked: ids, numbers, addresses and times. */
export function mask(text: string): string {
  return text.replace(WORD_WITH_DIGIT, '#');
}

/** What lines of one kind have in common. Loggers pad their columns, so a run of spaces is one space. */
export function shapeOf(text: string): string {
  return mask(text.slice(0, SHAPE_LENGTH)).replace(/ {2,}/g, ' ');
}

/** A short number or code, and the letters of a name such as `psycopg2.errors.DiskFull` or `S3_BUCKET`. */
const SIGN =
  /(?<![\w.])[A-Z]{0,6}(\d{1,7})(?:[A-Z]\d{1,3})?(?!\w|\.\d)|[A-Z][a-z]{2,30}[A-Z][a-z]{2}[A-Za-z]{0,60}|_[A-Z]{3,30}/g;

/** What a shape may have masked that can change the meaning of a line: `exit code 137` is not `exit code 1`. */
export function maskedSignsIn(text: string, isCode: (digits: string) => boolean): string {
  let signs = '';
  SIGN.lastIndex = 0;
  for (let match = SIGN.exec(text); match; match = SIGN.exec(text)) {
    signs += match[1] === undefined || isCode(match[1]) ? `${match[0]},` : ',';
  }
  return signs;
}

/** The pattern that covers both, where they differ in one word of many: a name, or an id with no digit in it. */
export function sharedPattern(a: string, b: string): string | undefined {
  const [left, right] = [a.split(' '), b.split(' ')];
  if (left.length !== right.length || left.length < 6) return undefined;
  const shared = left.map((word, index) => (word === right[index] ? word : '#'));
  return left.filter((word, index) => word !== right[index]).length <= 1 ? shared.join(' ') : undefined;
}
