import { isGoLibrary, isLibraryFile, isLibraryMethod } from './libraries.ts';

/** One line of a stack trace. `own` says where it is, if that is in the application's own code. */
export interface Frame {
  readonly own?: string;
}

const MAX_FRAME = 600;
const NOT_OWN: Frame = {};

function inFile(path = '', line = '', name?: string): Frame {
  const file = path.replace(/^file:\/\//, '');
  return isLibraryFile(file) ? NOT_OWN : { own: `${file}:${line}${name ? ` in ${name}` : ''}` };
}

const inMethod = (method: string, own: string): Frame => (isLibraryMethod(method) ? NOT_OWN : { own });

export const PYTHON_FRAME = /^[\s|]*File "([^"]+)", line (\d+)(?:, in (\S+))?/;

const FORMATS: [RegExp, (parts: string[]) => Frame][] = [
  [PYTHON_FRAME, ([, path, line, name]) => inFile(path, line, name)],
  // JVM: at app//com.example.Till.open(Till.java:7) ~[classes/:na]
  [
    /^\s*at (?:[\w.@-]*\/){0,2}([\w$.<>-]+)\(([\w$ -]+\.[a-z]+(?::\d+)?|Native Method|Unknown Source)\)/,
    ([, method = '', place]) => inMethod(method, `${method}(${place})`),
  ],
  // .NET: at Shop.Store.Save(Order order) in /src/Store.cs:line 40
  [
    /^\s*at ([A-Z][^\s(]*)\([^()]*\)(?:\+MoveNext\(\))?(?: in (.+):line (\d+))?\s*$/,
    ([, method = '', path, line]) =>
      path && !isLibraryMethod(method) ? inFile(path, line, method) : inMethod(method, method),
  ],
  // Node: at async Store.save (/srv/app/store.js:40:11)
  [
    /^\s*at (?:async )?(?:([^()]+) \()?((?:[^\s()]|\b \b)+):(\d+):\d+\)?[ {,]*$/,
    ([, name, path, line]) => inFile(path, line, name?.includes('<anonymous>') ? undefined : name),
  ],
  // PHP names the function that was called, and not the one that the line is in: #0 /srv/Store.php(40): PDO->query()
  [/^\s*#\d+ ([^(]+)\((\d+)\): /, ([, path = '', line]) => (/[./]/.test(path) ? inFile(path, line) : NOT_OWN)],
  // Ruby: from app/models/store.rb:40:in 'save'. Rails puts a gem's name and version first.
  [
    /^\s*(?:from )?([\w-]+ \([\w.]+\) )?([^\s:]+|<internal:\S+>):(\d+):in [`']([^']*)':?\s*$/,
    ([, gem, path, line, name]) => (gem ? NOT_OWN : inFile(path, line, name)),
  ],
  // Gin: /srv/app/store.go:40 (0x4a1b2c)
  [/^(\S+\.(?:go|s)):(\d+) \(0x/, ([, path, line]) => inFile(path, line)],
  [/^\s+at \S|^at [\w$.<>]+\(|^#\d{1,4} (?:\{main\}|\[internal)/, () => NOT_OWN],
];
const MAY_BE_FRAME = /^[\s|]{0,60}(?:at |File "|#\d)|:\d{1,7}(?::in | \(0x)/;

export function frameIn(line: string): Frame | undefined {
  const start = line.slice(0, MAX_FRAME);
  if (!MAY_BE_FRAME.test(start)) return undefined;
  for (const [format, read] of FORMATS) {
    const parts = format.exec(start);
    if (parts) return read(parts);
  }
  return undefined;
}

/** Go writes a frame on two lines: the function, and then its file. */
export function goFrameIn(line: string, before: string): Frame | undefined {
  const [, path, number] = /^\s+(\S{1,300}\.(?:go|s)):(\d+)(?: |$)/.exec(line) ?? [];
  if (!path) return undefined;
  const name = before.slice(0, MAX_FRAME).replace(/\([^()]*\)$|^created by | in goroutine \d+$/g, '');
  return isGoLibrary(name, path) ? NOT_OWN : inFile(path, number, name.slice(name.lastIndexOf('/') + 1));
}

const PHP_PLACE = / (?:in|at) (\S{1,300}\.php)(?::| on line | line )(\d+)/;
export const RUBY_PLACE = /^([^\s:]{1,300}):(\d+):in [`']([^']{0,200})': /;

/** PHP and Ruby name the top frame in the error's own line. */
export function frameInMessage(message: string): string | undefined {
  const [, path, line, name] = (message.includes('.php') ? PHP_PLACE : RUBY_PLACE).exec(message) ?? [];
  return path && inFile(path, line, name).own;
}
