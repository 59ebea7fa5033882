import { isPasswordName, isSecretFlag, type Kind, kindOf } from './names.ts';
import { isSecret } from './secrecy.ts';
import { MARK } from './spans.ts';

export interface Knowledge {
  readonly prose: (text: string) => string;
  /** For ids, enums and the names of fields. */
  readonly structure: (text: string) => string;
  /** Services and the like, which may well be called `reset-password`. */
  readonly ownNames: ReadonlySet<string>;
  /** What Pizarra's own field `secret` holds: names in Secrets Manager. */
  readonly pointers: ReadonlySet<string>;
}

/** Fields that code decides by. A password that happens to be a word, such as `running`, must not change them. */
const STRUCTURE = new Set(
  `account action by cause component confidence consumer definition digest evidence field fixedBy guard hash id incident
   key kind level link path probe realCause region replaces resource result round scope service services signal signature
   source state status subject subjects thread tool type unmet urgency`.split(/\s+/),
);
const TIMESTAMP = /^\d{4}-\d\d-\d\d[T ][\d:.]{5,18}(?:Z|[+-][\d:]{2,5})?$/;
/** The two members of a record such as `{ name: 'DB_PASSWORD', value: 'x' }`. */
const LABEL = /(?:name|key)$|^(?:header|field|param|parameter|variable|k)$/i;
const VALUE = /values?$|^(?:val|v|args)$/i;
/** No colon, so a blackboard's field such as `evidence:dependency:token` says nothing of what it holds. */
const IDENTIFIER = /^[\w ./[\]-]{1,80}$/;

/** Redacts a JSON value, in which a secret's name is a key, the item before it, or the `name` beside it. */
export function redactStructure(root: unknown, { prose, structure, ownNames, pointers }: Knowledge): unknown {
  const isName = (name: unknown): name is string =>
    typeof name === 'string' && IDENTIFIER.test(name) && !ownNames.has(name);

  /** `name` is what the value is called, which is more than its `key` within `{ password: { old: 'x' } }`. */
  function redact(value: unknown, key: string, name: string, kind: Kind | undefined): unknown {
    if (typeof value === 'string') {
      if (kind && isSecret(value, kind) && !(key === 'secret' && pointers.has(value))) return MARK;
      if (TIMESTAMP.test(value)) return value;
      return STRUCTURE.has(key) && !/\s/.test(value) ? structure(value) : prose(value);
    }
    // A small number under a token's name is a count.
    if (typeof value === 'number') return kind === 'password' || (kind === 'token' && value > 99_999) ? MARK : value;
    if (typeof value !== 'object' || value === null) return value;
    if (value instanceof Date) return value.toJSON();
    if (!Array.isArray(value)) return redactMembers(value, kind && isName(name) ? name : undefined);
    return value.map((item, index) => {
      const itemKey = Array.isArray(item) && !STRUCTURE.has(key) ? '' : key;
      return redact(item, itemKey, name, kind ?? kindAfter(value, index, key));
    });
  }

  function redactMembers(object: object, parent: string | undefined): object {
    const members = Object.entries(object);
    const label = members.find(([key, item]) => LABEL.test(key) && isName(item) && kindOf(item))?.[1];
    // `db` is no secret's name, but is one within `passwords` or `secrets`.
    const inherited = parent ? (isPasswordName(parent) ? 'password' : 'possible') : undefined;
    return Object.fromEntries(
      members.map(([given, item]) => {
        const key = /^[a-z]+(?:[A-Z][a-z]+){0,2}$/.test(given) ? given : structure(given);
        if (typeof label === 'string' && VALUE.test(key)) return [key, redact(item, key, label, kindOf(label))];
        const name = parent && !kindOf(key) ? `${parent}.${key}` : key;
        return [key, redact(item, key, name, kindOf(name) ?? inherited)];
      }),
    );
  }

  /** `['--password', 'x']` and `[['password', 'x']]`. In another list, the next item may be just another name. */
  function kindAfter(items: readonly unknown[], index: number, key: string): Kind | undefined {
    const [name, item] = [items[index - 1], items[index]];
    if (!isName(name) || name.includes(' ') || STRUCTURE.has(key)) return undefined;
    if (name.startsWith('-') && (name.startsWith('--no-') || String(item).startsWith('-'))) return undefined;
    const kind = kindOf(name);
    return isSecretFlag(name) || (items.length === 2 && key === '') ? kind : kind && 'possible';
  }

  return redact(root, '', '', undefined);
}
