import type { Level } from '../evidence/logs.ts';

/** What the wrappers around a line say of it: Docker's, syslog's or CloudWatch Logs', for example. */
export interface Origin {
  readonly at?: number | undefined;
  /** Who wrote it. Only the lines of one stream are joined. */
  readonly stream: string;
  /** For a line that states no level of its own. */
  readonly level?: Level | undefined;
  /** It began with a syslog priority. */
  readonly syslog?: true;
  /** The program's name, to go before the text. */
  readonly tag?: string | undefined;
}

/** A plain line, without its wrappers and its time. */
export interface Line {
  readonly text: string;
  readonly origin: Origin;
  readonly at: number | undefined;
  /** It had a time in it, as the first line of a record does, or every line under `docker logs --timestamps`. */
  readonly stamped: boolean;
}
