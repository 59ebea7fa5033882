import { withDriver } from './drivers.ts';
import { type Frame, frameIn, frameInMessage, goFrameIn, PYTHON_FRAME } from './frames.ts';
import { Reasons } from './reasons.ts';

const anyStart = (...patterns: RegExp[]) => new RegExp(`^(?:${patterns.map(({ source }) => source).join('|')})`);

export const TRACEBACK = /(?:\+ Exception Group )?Traceback \(most recent call last\):?\s*$/;
const CHAINED = /^[\s|]{0,40}(?:During handling of the above|The above exception was)/;
/** `KeyError: 'total'`, or `socket.timeout`, but not `INFO:root:started`. */
const PYTHON_EXCEPTION = /^(?:[\w<>]{1,80}\.){1,12}\w{1,80}(?::|\s*$)|^_?[A-Z]\w{0,80}[a-z]\w{0,20}(?::|\s*$)/;
const CAUSE = /^\s{0,40}(?:Caused by:|\[cause\]:|\[previous exception\])/;
/** Further exceptions, whose frames are no nearer to the root cause than those before them. */
const FURTHER = /^\s{0,40}(?:---> |Suppressed: |Wrapped by: |Next [\w\\]{1,200}(?::| in ))/;
/** Lines of a trace that say nothing. */
const FILLER = anyStart(
  /\s{0,40}(?:\.\.\. \d|[\^~]{1,200}\s*$)|\^{1,200}$|\):\s*$|:$/,
  /\s{1,40}-{20}$/, // Before the frames of the caller
  /\s{0,40}--- End of |\s{0,40}<---\s*$/, // .NET
  /\s{0,40}"?[}\]]\W{0,3}$|Node\.js v\d|<--- |----- Native stack| ?\d{1,3}: 0x|Emitted '\w{1,40}' event /, // Node
  /#\d{1,4} |\[stacktrace\]|(?:PHP )?Stack trace:|PHP {1,4}\d{1,3}\. |\s{1,9}thrown in /, // PHP
  /\[signal |Information for(?: cause)?: /, // Go, Rails
  /\[SQL: |\[parameters: |\(Background on this error/, // SQLAlchemy
);
const MAX_NEAREST = 16;
const GOROUTINE = /^(?:goroutine \d|runtime stack:)/;
const GO_CALL = /^(?:\t|created by |exit status |[\w./*()[\]-]{1,300}\(.{0,300}\)$)/;

/** An error's stack trace, read a line at a time, for what it says and for the application's own top frame. */
export class Trace {
  readonly reasons: Reasons;
  frame: string | undefined;
  hasFrames = false;
  /** Python's frames come before their exception, and a sentence announces each further exception of a chain. */
  python: 'frames' | 'message' | 'chained' | undefined;
  /** The frames of libraries between the error and the application's own code. */
  #nearest: string[] = [];
  #goroutines = 0;
  #settled: boolean;
  #previous = '';
  /** Python draws a bar before each line of an exception group. */
  #grouped = false;
  /** Some collectors strip indentation, so the source that Python quotes after a frame looks like any line. */
  #flatSource = false;

  constructor(first: string) {
    this.reasons = new Reasons(first);
    this.frame = frameInMessage(first);
    this.#settled = this.frame !== undefined;
  }

  get text(): string {
    return withDriver(this.reasons.text, this.#nearest);
  }

  /** What to do with a line that is surely part of the trace; nothing for any other. */
  stepFor(line: string): (() => void) | undefined {
    const bare = this.#grouped ? line.replace(/^\s{1,40}\| /, '') : line;
    if (this.python && this.#grouped && /^\s{1,40}\+-/.test(line))
      return () => this.#expect(/\d/.test(line) ? 'chained' : 'message');
    if (CHAINED.test(bare)) return () => this.#expect('chained');
    if (this.python === 'chained' && TRACEBACK.test(bare)) return () => this.beginPython(bare);
    // A syntax error has a frame with no Traceback before it, and is no part of the exception above.
    if (PYTHON_FRAME.test(bare)) return this.python === 'message' ? undefined : () => this.#pythonFrame(bare);
    if (this.python === 'frames' && /^\s/.test(bare)) return () => {};
    if ((this.python === 'frames' || this.python === 'chained') && PYTHON_EXCEPTION.test(bare))
      return () => this.#pythonException(bare);
    if (this.#flatSource) return () => (this.#flatSource = false);

    if (GOROUTINE.test(line)) return () => this.#goroutine();
    const frame = frameIn(line) ?? goFrameIn(line, this.#previous);
    if (frame) return () => this.#topFirst(frame, line);
    if (this.#goroutines > 0 && GO_CALL.test(line)) return () => this.remember(line);
    if (CAUSE.test(line)) return () => this.begin(line);
    if (FURTHER.test(line)) return () => this.reasons.begin(line);
    return FILLER.test(line) ? () => {} : undefined;
  }

  /** An exception that is nearer to the root cause than those before it. */
  begin(line: string): void {
    this.reasons.begin(line);
    const own = frameInMessage(line);
    this.frame = own ?? this.frame;
    this.#settled = own !== undefined;
  }

  beginPython(line: string): void {
    this.#grouped ||= line.includes('Exception Group');
    this.python = 'frames';
  }

  /** The line may name the Go function whose file comes next. */
  remember(line: string): void {
    this.#previous = line;
  }

  #expect(next: 'chained' | 'message'): void {
    this.python = next;
  }

  /** The last frame is the nearest to the error, and the first exception of a chain is its root. */
  #pythonFrame(line: string): void {
    this.python = 'frames';
    this.#flatSource = line.startsWith('File');
    this.hasFrames = true;
    if (this.#settled) return;
    const own = frameIn(line)?.own;
    this.frame = own ?? this.frame;
    this.#nearest = own ? [] : [line, ...this.#nearest.slice(0, MAX_NEAREST)];
  }

  #pythonException(line: string): void {
    this.python = 'message';
    this.#flatSource = false;
    this.#settled = this.frame !== undefined && !line.includes('ExceptionGroup');
    this.reasons.begin(line);
  }

  /** Only the first goroutine is the one that failed. */
  #goroutine(): void {
    this.hasFrames = true;
    if (++this.#goroutines > 1) this.#settled = true;
  }

  #topFirst({ own }: Frame, line: string): void {
    this.hasFrames = true;
    if (!this.#settled && !own && this.#nearest.length < MAX_NEAREST) this.#nearest.push(line);
    if (this.#settled || !own) return;
    this.frame = own;
    this.#settled = true;
  }
}
