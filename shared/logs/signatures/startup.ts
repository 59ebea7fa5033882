import { SETTINGS } from './settings.ts';
import { lines, type Signature } from './signature.ts';

/** What keeps a build from running at all. */
export const STARTUP: readonly Signature[] = [
  {
    id: 'missing-module',
    cause: 'missing-module',
    shows: 'a module or library that is not in the build',
    inCode: true,
    phrases: [
      /^(?:\S{0,20}sh: (?:line )?\d{1,6}: |exec:? )\S{1,200}: (?:not found|no such file or directory)/,
      /\bspawn [a-z][\w-]{1,30} ENOENT|\.so[.\d]{0,12}: (?:No such file|cannot open)|undefined function (?:mb|curl|pg|gd|image|bc|simplexml)_?[a-z]/,
      /\bLoadError\b|(?:Class|Interface|Trait) \\?["'][\w\\]{1,200}["'] not found/,
      ...lines(`
        no module named
        module not found
        cannot find (module|package)
        cannot import (module|name)
        (import module|no class def found|unsatisfied link|no such method) error
        (class|dll|gem) not found exception
        cannot load (such file|file or assembly|shared library|dynamic library|native binding|driver class)
        (cannot open shared object file|error while loading shared libraries|error loading shared library|dll load failed)
        (library not loaded|err dlopen failed|err package path not exported|bundler gem not found|gem missing spec)
        cannot find or load main class
        cannot find ... in (any of sources|locally installed gems)
        (failed opening required|cannot find driver|no suitable driver|distribution not found|cannot locate bindings file)
        cannot locate ... in inc
        version glibc ... not found
        undefined function error ... module ... not available
        executable file not found in
        (no required module provides package|cannot load module|cannot resolve module|cannot resolve import)
        (is not installed run|is not in the bundle|not part of the bundle)
        (no module found|package not found error|type load exception|missing method exception|no such field error)
        assembly specified in the application dependencies manifest
        (invalid elf header|compiled against a different node|wrong elf class|specified module could not be found)
        cannot (load|find|access) (jar|jarfile|plugin|extension)
        unknown driver ... forgotten import
        cannot locate the query engine
        (executable does not exist at|cannot load library|cannot find native binding|cannot find chrome)`),
    ],
    loose: [
      '(module|package|library|gem|assembly|extension|plugin|driver) ~ (not installed|cannot be found|not loaded|not enabled)',
      'missing (required |)(module|package|library|gem|dependency|dependencies)',
      'php extension ... missing',
      '(requires|required|needs) ... to be installed',
      '(package|module|library|extension|gem) is required',
      '(undefined symbol|no matching distribution found|service config error)',
      '(target class|framework microsoft) ... (does not exist|not found)',
      /\benv: \S{1,60}: No such file/,
      '(command not found|symbol lookup error)',
      /\bImportError\b/,
      '(please|need to|must|try) install ... (package|module|gem|extension|library)',
      '(pip|npm|gem|bundle|composer) (install|require)',
      '(cannot load|cannot import) ~ (module|library)',
    ],
    // A class whose initialiser threw is there, and so is a module that imports itself.
    unless: [
      '(cannot initialize class|circular import|partially initialized module|chunk load error|libcudart|libcuda|libnvinfer)',
    ],
  },
  ...SETTINGS,
  {
    id: 'syntax-error',
    cause: 'crash-loop',
    shows: 'a source file that cannot be run',
    inCode: true,
    phrases: [
      /\b(?:IndentationError|TabError|PHP Parse error)|syntax error, unexpected .{1,200}\(SyntaxError\)|syntax errors? found/,
      '(user code syntax error|err require esm|unsupported class version error|exec format error)',
    ],
    also: [
      {
        phrases: lines(`
          invalid (syntax|character|decimal literal|or unexpected token|left hand side)
          (unexpected|unterminated) (token|identifier|string|number|end of input|reserved word|eof while|character after|triple)
          (never closed|unmatched|expected|eol while scanning|f string|outside function|outside a module|only valid in async)
          (after argument list|missing parentheses|missing initializer|already been declared|does not provide an export)`),
        near: [/\bSyntaxError\b/],
        // Data that cannot be parsed is reported with the same class.
        unless: [/JSON|GraphQL|\bXML|SQL|at or near|psycopg|PG::|body-parser/],
      },
    ],
  },
];
