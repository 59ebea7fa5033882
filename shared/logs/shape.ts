/** Only this much of a record decides its shape. */
const SHAPE_LENGTH = 600;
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

/** The pattern that covers both, where they differ in one word of many: a name, or an id with no digit in it. */
export function sharedPattern(a: string, b: string): string | undefined {
  const [left, right] = [a.split(' '), b.split(' ')];
  if (left.length !== right.length || left.length < 6) return undefined;
  const shared = left.map((word, index) => (word === right[index] ? word : '#'));
  return left.filter((word, index) => word !== right[index]).length <= 1 ? shared.join(' ') : undefined;
}
