import { isObject } from '../alarms/fields.ts';

/** `tool_call_id` and `toolCallId` both become `toolcallid`. */
export function plainKey(key: string): string {
  return key.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

/** A record's fields, whichever way their keys are spelt. A null counts as absent, since Python writes one for that. */
export class Fields {
  readonly #values = new Map<string, unknown>();

  static of(record: unknown): Fields {
    const fields = new Fields();
    for (const [key, value] of Object.entries(isObject(record) ? record : {})) {
      const isAbsent = value == null || (key === 'error' && !value);
      if (!isAbsent) fields.#values.set(plainKey(key), value);
    }
    return fields;
  }

  has(key: string): boolean {
    return this.#values.has(key);
  }

  first(keys: readonly string[], fits = (_value: unknown) => true): unknown {
    return this.#values.get(keys.find((key) => this.has(key) && fits(this.#values.get(key))) ?? '');
  }

  text(keys: readonly string[]): string | undefined {
    const found = this.first(keys, (value) => typeof value === 'string');
    return typeof found === 'string' ? found : undefined;
  }

  object(keys: readonly string[]): Fields | undefined {
    const found = this.first(keys, isObject);
    return found === undefined ? undefined : Fields.of(found);
  }
}
