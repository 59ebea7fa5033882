export const WILDCARD = /[*?]/;

/** `*` stands for any run of characters, line breaks too, and `?` for one. All else is literal, and case counts. */
export function matchesGlob(pattern: string, name: string): boolean {
  if (!WILDCARD.test(pattern)) return pattern.normalize() === name.normalize();
  const wanted = [...pattern.normalize()];
  const given = [...name.normalize()];
  // Only the latest star is ever tried again, which a regular expression would not promise.
  let star: { after: number; end: number } | undefined;
  let next = 0;
  for (let index = 0; index < given.length; ) {
    if (wanted[next] === '*') {
      star = { after: ++next, end: index };
    } else if (wanted[next] === '?' || wanted[next] === given[index]) {
      next++;
      index++;
    } else if (star) {
      next = star.after;
      index = ++star.end;
    } else {
      return false;
    }
  }
  return wanted.slice(next).every((character) => character === '*');
}
