/** Where an AWS resource is, as far as that is known. `endpoint` is the part of a database's host that stands for its account. */
export interface Place {
  readonly region?: string;
  readonly account?: string;
  readonly endpoint?: string;
}

/** Such as `KIND:jobs?region=eu-west-1&account=123456789012`, or `KIND:jobs` where nothing says where it is. */
export function nameIn(name: string, { region, account, endpoint }: Place): string {
  const known = Object.entries({ region, account, endpoint }).filter(([, value]) => value);
  return known.length > 0 ? `${name}?${known.map((part) => part.join('=')).join('&')}` : name;
}

/** The name without its place, which is the key of its rows in `Control`. */
export const keyOf = (name: string): string => name.split('?')[0] ?? name;

/** Namesakes are one resource unless they are known to be in different places. */
export function isSameResource(a: string, b: string): boolean {
  if (a === b || keyOf(a) !== keyOf(b)) return a === b;
  const other = new URLSearchParams(b.split('?')[1]);
  return [...new URLSearchParams(a.split('?')[1])].every(([part, value]) => (other.get(part) ?? value) === value);
}

/** Whether an item in the row of `name` is about that resource, and not a namesake. */
export const isAbout = (name: string) => (item: { resource?: string }) =>
  isSameResource(item.resource ?? keyOf(name), name);
