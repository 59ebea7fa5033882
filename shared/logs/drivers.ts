import { storeNamedIn, storeOfPackage } from './stores.ts';

/** The package that a frame is in: its folder in Node, Python, Ruby, PHP and Go, or its name on the JVM and .NET. */
const PACKAGE =
  /(?:node_modules|-packages|gems|vendor|pkg\/mod\/[\w.]{1,40})\/((?:[@\w.-]{1,60}\/)?[\w.-]{1,60})(?!.{0,200}(?:node_modules|gems)\/)|\bat (?:[\w.@-]{0,60}\/){0,2}(\w{1,30}\.\w{1,30}\.\w{1,30})[\w$.<>]{0,200}\(/;
/** The system words these the same way, whatever was at the other end. */
const OF_A_SOCKET = /ECONN|EPIPE|ETIMEDOUT|EOF|[Cc]onnect|[Ss]ocket|closed|[Bb]roken pipe|[Tt]ime(?:d )?out/;

/** Adds the store to an error such as "read ECONNRESET", where only the frames nearest to it name the driver. */
export function withDriver(text: string, frames: readonly string[]): string {
  if (frames.length === 0 || !OF_A_SOCKET.test(text)) return text;
  for (const frame of frames) {
    const [, folder, name] = PACKAGE.exec(frame) ?? [];
    const store = storeOfPackage(folder ?? name ?? '');
    if (store) return storeNamedIn(text) ? text : `${text} | in the ${store.type} driver`;
  }
  return text;
}
