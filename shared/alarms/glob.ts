export const WILDCARD = /[*?]/;

/** `*` stands for any run of characters, line breaks too, and `?` for one. All else is literal, and case counts. */
export function matchesGlob(pattern: string, name: string): boolean {
  const [glob, text] = [pattern.normalize(), name.normalize()];
  const firstWildcard = glob.search(WILDCARD);
  if (firstWildcard < 0) return glob === text;
  // Most patterns are another service's, and differ in their first characters.
  if (!text.startsWith(glob.slice(0, firstWildcard))) return false;
  const [wanted, given] = [[...glob], [...text]];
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
