import * as z from 'zod';
import { type Path, pathText, unknownKey } from '../shared/config/problems.ts';
import { nearest } from '../shared/nearest.ts';
import { DEPLOYMENT_KEYS } from './deployment.ts';
import type { Problem, Written } from './document.ts';
import { fitScalar } from './scalars.ts';
import { bare, type Schema, type Shape, shapeOf } from './shape.ts';
import { type Environment, expand } from './variables.ts';

type Scalar = Extract<Written, { kind: 'scalar' }>;
type Entries = ReadonlyMap<string, Written>;

/** Where a value came from. */
interface Origin {
  readonly line: number;
  /** It came from the environment, so no message may show it. */
  fromVariable?: boolean;
  /** Its problem has been reported, and the schema's complaint would only repeat it. */
  reported?: boolean;
}

const ANYTHING = z.unknown();

/**
 * Turns what a person wrote into what the schema expects, wherever the meaning is certain: `"3"` for a number, `5432`
 * for text, `Observe` for `observe`, one value for a list. It leaves the rest for the schema to refuse.
 */
export class Fitting {
  readonly problems: Problem[] = [];
  /** The environment variables that were read. */
  readonly variables = new Map<string, string>();
  readonly #origins = new Map<string, Origin>();
  readonly #environment: Environment;

  constructor(environment: Environment) {
    this.#environment = environment;
  }

  fit(written: Written, wrapped: Schema, path: Path): unknown {
    const schema = bare(wrapped);
    this.#origins.set(JSON.stringify(path), { line: written.line });
    if (schema instanceof z.ZodArray) return this.#list(written, schema.element, path);
    if (written.kind === 'list') return this.#list(written, elementOf(schema), path);
    if (written.kind === 'scalar') return this.#scalar(written, schema, path);

    const shape = shapeOf(schema, (key) => {
      const value = written.entries.get(key);
      return value?.kind === 'scalar' ? expand(value.source, this.#environment).text : '';
    });
    if (shape) return this.#object(written.entries, shape, path);
    // Zod would drop it without a word.
    if (written.entries.has('__proto__')) this.#report(path, 'has __proto__, which is not a valid name.');
    const values = schema instanceof z.ZodRecord ? schema.valueType : ANYTHING;
    return Object.fromEntries([...written.entries].map(([key, item]) => [key, this.fit(item, values, [...path, key])]));
  }

  /** A key that is missing has no origin of its own, and gets the line of its nearest parent. */
  originOf(path: Path): Origin {
    const own = this.#origins.get(JSON.stringify(path));
    return own ?? { line: path.length > 0 ? this.originOf(path.slice(0, -1)).line : 1 };
  }

  #list(written: Written, element: Schema, path: Path): unknown[] {
    if (
      ['command', 'undo'].includes(String(path.at(-1))) &&
      written.kind === 'scalar' &&
      /\s/.test(written.source.trim())
    ) {
      this.#report(path, 'must be a list, such as [systemctl, restart, shop], since no shell splits it into words.');
    }
    const items = written.kind === 'list' ? written.items : [written];
    return items.map((item, index) => this.fit(item, element, [...path, index]));
  }

  #object(entries: Entries, shape: Shape, path: Path): unknown {
    const known = Object.keys(shape);
    const fitted: Record<string, unknown> = {};
    for (const [given, written] of entries) {
      const key = known.includes(given) ? given : nearest(given, known);
      if (path.length === 0 && this.#isAside(given, written, key, shape)) continue;
      if (key !== given) {
        // In { }, a comma ends a value, and what follows becomes a key. That may be part of a secret.
        const message =
          !key && isBlank(written) && !given.includes(':') && path.length > 0
            ? `${pathText(path)} has a key with no value. If it is text that holds a comma, put the text in quotes.`
            : unknownKey(given, path, known);
        this.problems.push({ line: written.line, message });
      }
      // Reading on as if a key were spelled right finds the mistakes inside it, and reports none for its absence.
      const schema = key === undefined || (key !== given && entries.has(key)) ? undefined : shape[key];
      if (!key || !schema || isBlank(written)) continue;
      const value = this.fit(written, schema, [...path, key]);
      if (value !== '') fitted[key] = value;
    }
    return fitted;
  }

  /** A top-level key that is there for an editor, or to hold anchors, and is not a misspelling of the key `near`. */
  #isAside(key: string, written: Written, near: string | undefined, shape: Shape): boolean {
    if (key === '$schema' || key.startsWith('x-')) return true;
    if (!holdsAnchors(written)) return false;
    if (near === undefined) return true;
    // The deployment's keys are common words: `slack: &slack` is no misspelling of `stack`.
    if (!Object.hasOwn(DEPLOYMENT_KEYS, near)) return false;
    if (near !== key) return true;
    // And `account: &account { ... }` may hold a service.
    const schema = shape[key] ?? ANYTHING;
    const trial = new Fitting(this.#environment);
    const fits = z.safeParse(schema, trial.fit(written, schema, [key])).success && trial.problems.length === 0;
    return written.kind !== 'scalar' && !fits;
  }

  #scalar(written: Scalar, schema: Schema, path: Path): unknown {
    if (isBlank(written) && shapeOf(schema, () => '')) return {};
    if (typeof written.value !== 'string') return fitScalar(written.source, written.value, schema);

    const { text, used, missing } = expand(written.source, this.#environment);
    for (const [name, value] of used) this.variables.set(name, value);
    this.originOf(path).fromVariable = used.size > 0;
    for (const name of missing) {
      const state = this.#environment[name] === undefined ? 'not set' : 'empty';
      const mend = `Set it, or give a default as in \${${name}:-value}.`;
      this.#report(path, `reads the environment variable ${name}, which is ${state}. ${mend}`);
    }
    return missing.length > 0 ? written.source : fitScalar(text, text, schema);
  }

  #report(path: Path, message: string): void {
    const origin = this.originOf(path);
    origin.reported = true;
    this.problems.push({ line: origin.line, message: `${pathText(path)} ${message}` });
  }
}

/** What a list holds, where one of a value's forms is a list. */
function elementOf(schema: Schema): Schema {
  const forms = schema instanceof z.ZodUnion ? schema.options : [];
  return forms.find((form) => form instanceof z.ZodArray)?.element ?? ANYTHING;
}

function isBlank(written: Written): boolean {
  return written.kind === 'scalar' && written.value === null;
}

function holdsAnchors(written: Written): boolean {
  if (written.anchored || written.kind === 'scalar') return written.anchored === true;
  const children = written.kind === 'list' ? written.items : [...written.entries.values()];
  return children.length > 0 && children.every(holdsAnchors);
}
