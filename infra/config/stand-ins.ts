import { Aws, Token } from 'aws-cdk-lib';
import { Construct } from 'constructs';
import { InputError } from '../../shared/errors.ts';

const MARK = 'pizarra0token';
const OWN_ACCOUNT = '909090909090';
const UNKNOWN_ACCOUNT = '000000000000';
const PSEUDO_PARAMETERS: [token: string, standIn: string][] = [
  [Aws.PARTITION, `aws-${MARK}`],
  [Aws.REGION, 'xx-pizarra-1'],
  [Aws.ACCOUNT_ID, OWN_ACCOUNT],
];

/** A token that begins one of these keys' values hides its shape, which the schema or a probe checks. */
const SHAPES: Record<string, (word: string) => string> = {
  url: (word) => `https://${word}/`,
  prometheus: (word) => `https://${word}/`,
  secret: (word) => `arn:aws:secretsmanager:${word}:${UNKNOWN_ACCOUNT}:secret:${word}`,
  topic: (word) => `arn:aws:sns:${word}:${UNKNOWN_ACCOUNT}:${word}`,
  instance: (word) => `i-${word}`,
  launchTemplate: (word) => `lt-${word}`,
  iam: (word) => `arn:aws:iam::${UNKNOWN_ACCOUNT}:role/${word}`,
  role: (word) => `arn:aws:iam::${UNKNOWN_ACCOUNT}:role/${word}`,
  roles: (word) => `arn:aws:iam::${UNKNOWN_ACCOUNT}:role/${word}`,
};

export const isStandInAccount = (account: string) => account === OWN_ACCOUNT || account === UNKNOWN_ACCOUNT;

/** The literal pieces and the tokens of a string, in order. */
export function piecesOf(text: string): string[] {
  return text.split(/(\$\{Token\[[\w:.-]+\]\})/).filter(Boolean);
}

/**
 * Swaps deploy-time values for plain words, and back. In between, the configuration passes through the same schema,
 * probes and actions as a file's does, and none of them knows of the CDK.
 */
export class StandIns {
  readonly #standIns = new Map(PSEUDO_PARAMETERS);

  hide(value: unknown, key = ''): unknown {
    if (typeof value === 'number') return Token.isUnresolved(value) ? 1 : value;
    if (typeof value === 'string') {
      return piecesOf(value)
        .map((piece, index) => (Token.isUnresolved(piece) ? this.#standInFor(piece, index === 0 ? key : '') : piece))
        .join('');
    }
    if (Array.isArray(value)) return value.map((item) => this.hide(item, key));
    if (Construct.isConstruct(value))
      throw new InputError(`${key} cannot take the object ${value.node.path}. Give its name.`);
    if (!value || typeof value !== 'object') return value;
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, this.hide(item, name)]));
  }

  restore(text: string): string {
    let restored = text;
    for (const [token, standIn] of this.#standIns) restored = restored.replaceAll(standIn, () => token);
    if (restored.includes(MARK)) throw new Error(`Pizarra cannot derive "${text}" from a deploy-time value.`);
    return restored;
  }

  #standInFor(token: string, key: string): string {
    const word = `${MARK}${this.#standIns.size}x`;
    const standIn = this.#standIns.get(token) ?? (Object.hasOwn(SHAPES, key) ? SHAPES[key]?.(word) : undefined) ?? word;
    this.#standIns.set(token, standIn);
    return standIn;
  }
}
