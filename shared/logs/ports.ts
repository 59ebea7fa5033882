/** `host:port`, and not a source file with its line, a time, or the address that the request came from. */
const ADDRESS =
  /:(?=\d\d)(?<=[\w\]>]:)(?<!(?:\.(?:go|py|rb|[cm]?js|ts|java|kt|php|rs|exs?|cs|cc?)|client:? [\d.]{7,15}|\bnode:[\w/]{1,60}|[ T]\d\d|[ T]\d\d:\d\d):)(\d{2,5})\b(?![:.]\d)/g;
/** Surest first: a proxy's upstream, the far end in Go's `a->b`, `port=1` or "port 1", and Python's `('x', 1)`. */
const NAMED = [
  /upstream: "\w{1,12}:\/\/[^\s"/]{1,260}:(\d{2,5})\b/,
  /->[\w.:[\]]{1,60}:(\d{2,5})\b/,
  /\bport['"]?[ =:]{1,3}(\d{2,5})\b/i,
  /\('[^']{1,260}', (\d{2,5})[,)]/,
];
const CONNECTING = /ECONNREFUSED|ETIMEDOUT|dial tcp|connect/i;

/** The port that a failed connection was made to. */
export function portIn(text: string): number | undefined {
  const addressFrom = (index: number) => {
    ADDRESS.lastIndex = index;
    return ADDRESS.exec(text)?.[1];
  };
  const named = NAMED.reduce<string | undefined>((found, pattern) => found ?? pattern.exec(text)?.[1], undefined);
  const port = Number(named ?? addressFrom(Math.max(0, text.search(CONNECTING))) ?? addressFrom(0));
  return port > 0 && port < 65_536 ? port : undefined;
}
