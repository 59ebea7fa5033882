import type { SslOptions } from 'mysql2';
import { tlsOptionsOf } from '../database/tls.ts';
import type { MysqlUrl } from './url.ts';

/** MySQL's own modes, each with the words that other clients have for it. */
const MODES = [
  ['DISABLED', 'disabled disable none false 0'],
  ['PREFERRED', 'preferred prefer'],
  ['REQUIRED', 'required require trust skipverify noverify acceptinvalidcerts'],
  ['VERIFY_CA', 'verifyca'],
  ['VERIFY_IDENTITY', 'verifyidentity verifyfull strict true 1 amazonrds'],
] as const;

export interface Tls {
  readonly mode: (typeof MODES)[number][0];
  /** Paths. */
  readonly ca?: string;
  readonly cert?: string;
  readonly key?: string;
}

/** What the URL asks for, or else the secret. `mustVerify` decides where neither says. */
export function tlsOf(url: MysqlUrl | undefined, secretMode: string | undefined, mustVerify: boolean): Tls {
  const option = url?.option ?? (() => undefined);
  const [cert, key] = [option('sslcert'), option('sslkey')];
  // With no key beside it, `sslcert` is the authority, as Prisma has it.
  const ca = option('sslca', 'serversslcert') ?? (key ? undefined : cert);
  const word = modeIn(option) ?? secretMode;
  const usual = mustVerify ? 'VERIFY_IDENTITY' : ca ? 'VERIFY_CA' : 'PREFERRED';
  return { mode: word ? modeNamed(word) : usual, ca, ...(key && { cert, key }) };
}

function modeIn(option: MysqlUrl['option']): string | undefined {
  const isOn = (...names: string[]) => /^(true|1)$/i.test(option(...names) ?? '');
  const word = option('sslmode', 'sslaccept', 'tls', 'ssl');
  // mysql2 takes its TLS options as JSON.
  if (word?.startsWith('{')) return /"rejectUnauthorized"\s*:\s*false/.test(word) ? 'required' : 'verify-identity';
  if (word) return word;
  if (isOn('sslverifyidentity')) return 'verify-identity';
  if (isOn('sslverifycert', 'verifyservercertificate')) return 'verify-ca';
  if (isOn('ssldisabled') || /^false$/i.test(option('usessl') ?? '')) return 'disabled';
  if (!isOn('usessl', 'requiressl')) return undefined;
  return option('verifyservercertificate') || isOn('trustservercertificate') ? 'required' : 'verify-identity';
}

function modeNamed(word: string): Tls['mode'] {
  const plain = word.toLowerCase().replace(/[-_ ]/g, '');
  const [mode] = MODES.find(([, words]) => words.split(' ').includes(plain)) ?? [];
  if (!mode) throw new Error(`the database's ssl-mode must be one of ${MODES.map(([name]) => name).join(', ')}`);
  return mode;
}

export async function sslOptions({ mode, ...files }: Tls): Promise<SslOptions | undefined> {
  if (mode === 'DISABLED') return undefined;
  const options = await tlsOptionsOf(
    files,
    mode.startsWith('VERIFY') ? 'verified' : mode === 'REQUIRED' ? 'required' : 'optional',
  );
  return { ...options, verifyIdentity: mode === 'VERIFY_IDENTITY' };
}
