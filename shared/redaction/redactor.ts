import type { Config } from '../config/config.ts';
import { assignedSecrets } from './assignments.ts';
import { throughEncodings } from './encodings.ts';
import { isDistinctive, literalDetectors, namesIn, pointersIn, secretsIn } from './literals.ts';
import { SHAPE_DETECTORS } from './shapes.ts';
import { type Detector, MARK, masked, type Span } from './spans.ts';
import { redactStructure } from './structures.ts';

/** The one place where secrets are taken out. Redacting twice changes nothing more. */
export interface Redactor {
  text(text: string): string;
  /** Redacts the strings in a JSON value, and keeps its shape. */
  value<Value>(value: Value): Value;
}

const MAX_PASSES = 5;

const redactors = new WeakMap<Config, Redactor>();

/** Without a configuration, it knows secrets only by their shape and their names. */
export function createRedactor(config?: Config): Redactor {
  const redactor = (config && redactors.get(config)) ?? build(config);
  if (config) redactors.set(config, redactor);
  return redactor;
}

function build(config: Config | undefined): Redactor {
  const ownNames = config ? namesIn(config) : new Set<string>();
  const general = [...SHAPE_DETECTORS, (text: string) => assignedSecrets(text, ownNames)];
  const secrets = config ? secretsIn(config, anyOf(general)) : [];
  const inProse = anyOf([...general, ...literalDetectors(secrets)]);
  const inStructure = anyOf([...general, ...literalDetectors(secrets.filter(isDistinctive))]);

  const pointers = new Set(pointersIn(config));
  const prose = (text: string) => settle(text, inProse);
  const structure = (text: string) => settle(text, inStructure);
  return {
    text: prose,
    value: <Value>(value: Value) => redactStructure(value, { prose, structure, ownNames, pointers }) as Value,
  };
}

function anyOf(detectors: readonly Detector[]): Detector {
  return throughEncodings((text) => {
    const spans: Span[] = [];
    for (const detect of detectors) for (const span of detect(text)) spans.push(span);
    return spans;
  });
}

/**
 * Masks until nothing changes. A proposal's digest is taken from redacted text that is redacted again when it is
 * stored, so the result must be final; text contrived never to settle is dropped whole.
 */
function settle(text: string, detect: Detector): string {
  let current = text;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const next = masked(current, detect(current));
    if (next === current) return current;
    current = next;
  }
  return MARK;
}
