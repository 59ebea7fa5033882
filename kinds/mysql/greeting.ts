const HEADER = 4;
const PROTOCOL_10 = 10;
const ERROR = 0xff;
const CLIENT_SSL = 0x0800;

/** The errors that a server sends in place of its greeting, with the port still open. */
const REFUSALS: Record<number, string> = {
  1040: 'has no connection to spare',
  1129: 'has blocked this host already',
  1130: 'does not let this host log in',
};

type Greeting = { readonly version: string; readonly offersTls: boolean } | { readonly errno: number };

/** The first packet of MySQL's protocol. Gives nothing for other bytes, or for too few. */
export function readGreeting(bytes: Uint8Array): Greeting | undefined {
  const twoBytesAt = (at: number) => (bytes[at] ?? 0) | ((bytes[at + 1] ?? 0) << 8);
  const end = HEADER + twoBytesAt(0);
  // The header holds a length of three bytes, of which a greeting needs two at most, and the packet's number, 0.
  if (end < HEADER + 3 || bytes.length < end || twoBytesAt(2) !== 0) return undefined;
  if (bytes[HEADER] === ERROR) return { errno: twoBytesAt(HEADER + 1) };

  const versionEnd = bytes.indexOf(0, HEADER);
  // After the version come the connection's id, eight bytes of salt and a filler.
  const flagsAt = versionEnd + 14;
  if (bytes[HEADER] !== PROTOCOL_10 || versionEnd < 0 || flagsAt + 2 > end) return undefined;
  // MariaDB 10 puts a false version first, for old replicas.
  const version = /^(?:5\.5\.5-)?(\d+\.\d+[\w.-]{0,40})/.exec(
    new TextDecoder().decode(bytes.subarray(HEADER + 1, versionEnd)),
  )?.[1];
  return version ? { version, offersTls: (twoBytesAt(flagsAt) & CLIENT_SSL) !== 0 } : undefined;
}

export function adviceOnGreeting(bytes: Uint8Array): string | undefined {
  const greeting = readGreeting(bytes);
  if (!greeting || ('errno' in greeting && !REFUSALS[greeting.errno])) return undefined;
  const seen =
    'errno' in greeting
      ? `answers like a MySQL server that ${REFUSALS[greeting.errno]} (error ${greeting.errno}), which a tcp check takes for health`
      : `greets like MySQL (${greeting.version})`;
  return `${seen}. MySQL blocks a host after 100 connections in a row that do not log in (max_connect_errors). Give it type: mysql and a url, so that the check logs in.`;
}
