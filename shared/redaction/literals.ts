import type { Config } from '../config/config.ts';
import { isSecretFlag, isSecretName } from './names.ts';
import { type Detector, matching } from './spans.ts';

/** Passwords that are everyday words of logs. Blanking those would spoil the evidence, and give the password away. */
const EVERYDAY = new Set(
  'admin database default error example failed local localhost pass password pizarra postgres postgresql root secret test token user'.split(
    ' ',
  ),
);
const SHORTEST = 4;

/** The names of the services, dependencies, actions and agents. */
export function namesIn({ services, agents }: Config): Set<string> {
  const inServices = Object.values(services).flatMap(({ dependencies, actions }) => [dependencies, actions]);
  return new Set([services, agents, ...inServices].flatMap((named) => Object.keys(named)));
}

/** The names of the secrets in Secrets Manager that the configuration points to. */
export function pointersIn(value: unknown, key = ''): string[] {
  if (typeof value === 'string') return key === 'secret' ? [value] : [];
  return value instanceof Object ? Object.entries(value).flatMap(([name, item]) => pointersIn(item, name)) : [];
}

/** The secrets that the configuration itself holds, in each spelling that a log could show. */
export function secretsIn(config: Config, detect: Detector): string[] {
  const secrets = [...config.redact];
  const open = [...namesIn(config)];
  // A span may run past its secret, as in `PGPASSWORD=x pg_ctl restart`, so its first word counts too.
  const found = (text: string) =>
    detect(text).flatMap((span) => [text.slice(...span), ...text.slice(...span).split(' ', 1)]);

  function visit(value: unknown, key: string): void {
    if (typeof value === 'string') {
      // These only point to one in Secrets Manager.
      if (key === 'secret' || value.startsWith('arn:aws')) open.push(value);
      else secrets.push(...(isSecretName(key) ? [value] : found(value)));
      if (key === 'url') open.push(...openPartsOf(value));
    } else if ((key === 'command' || key === 'undo') && Array.isArray(value)) {
      secrets.push(
        ...[value.join(' '), ...value.map(String)].flatMap(found),
        ...value.filter((_, index) => isSecretFlag(String(value[index - 1]))),
      );
    } else if (typeof value === 'object' && value !== null) {
      for (const [name, item] of Object.entries(value)) visit(item, name);
    }
  }
  visit(config, '');

  for (const channel of [...config.notify, ...Object.values(config.services).flatMap(({ notify }) => notify)]) {
    if ('url' in channel) secrets.push(...randomPartsOf(channel.url ?? ''));
  }
  const words = new Set(open.flatMap((name) => [name, ...name.split(/[._-]/)]).map((word) => word.toLowerCase()));
  const isOpen = (secret: string) => words.has(secret.toLowerCase()) || EVERYDAY.has(secret.toLowerCase());
  const spellings = secrets.flatMap(spellingsOf);
  return [...new Set(spellings)].filter((secret) => secret.trim().length >= SHORTEST && !isOpen(secret));
}

/** A secret that no id, enum or date could equal or hold by chance. */
export function isDistinctive(secret: string): boolean {
  return secret.length >= 8 && !/^(?:[a-z]+|\d+)(?:[_-](?:[a-z]+|\d+))*$/.test(secret);
}

/** Finds a distinctive secret anywhere, and any other as a whole word. */
export function literalDetectors(secrets: readonly string[]): Detector[] {
  const patterns = secrets
    .toSorted((a, b) => b.length - a.length)
    .map((secret) => {
      const exact = secret.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
      return isDistinctive(secret) ? exact : `(?<![A-Za-z0-9])${exact}(?![A-Za-z0-9])`;
    });
  return patterns.length > 0 ? [matching(new RegExp(patterns.join('|')))] : [];
}

/** What evidence shows of a database's URL in any case: the engine, the user, the host and the database. */
function openPartsOf(url: string): string[] {
  if (/^https?:/i.test(url) || !URL.canParse(url)) return [];
  const { protocol, username, hostname, port, pathname } = new URL(url);
  return [protocol.slice(0, -1), username, hostname, port, pathname.slice(1)];
}

/** Whoever has a webhook's URL can post to it, and the secret in it is the part that is no word. */
function randomPartsOf(url: string): string[] {
  const [, , , ...parts] = url.split(/[/?&=#]/);
  return parts.filter((part) => part.length >= 20 || (part.length >= 10 && /\d|[a-z][A-Z]/.test(part)));
}

function spellingsOf(secret: string): string[] {
  try {
    const plain = /%[0-9a-f]{2}/i.test(secret) ? decodeURIComponent(secret) : secret;
    return [secret, plain, encodeURIComponent(plain), JSON.stringify(plain).slice(1, -1)];
  } catch {
    return [secret];
  }
}
