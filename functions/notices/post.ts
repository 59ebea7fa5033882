import { unescape as percentDecoded } from 'node:querystring';
import { isHttpUrl } from '../../shared/config/values.ts';
import { readSecret } from '../aws/secrets.ts';
import { NoticeRefused } from './channel.ts';

/** A channel's URL or key: from its secret, where it names one. */
export async function credentialOf(given: string | undefined, secret: string | undefined): Promise<string> {
  const value = (secret ? await readSecret(secret) : (given ?? '')).trim();
  if (!value.startsWith('{')) return value;
  // The Secrets Manager console stores key/value pairs unless told otherwise.
  const values = valuesOf(value);
  if (values.length === 1 && typeof values[0] === 'string') return values[0].trim();
  throw new NoticeRefused('its secret must be plain text, or JSON with one key');
}

function valuesOf(json: string): unknown[] {
  try {
    return Object.values(JSON.parse(json));
  } catch {
    return [];
  }
}

/** Posts JSON to a receiver whose answer says nothing more than its status. */
export async function postJson(address: string, body: unknown, signal: AbortSignal): Promise<void> {
  await (await post(address, body, signal)).body?.cancel().catch(() => {});
}

/** Posts JSON, and throws unless the status is a success. The address may be a credential, so no error repeats it. */
export async function post(
  address: string,
  body: unknown,
  signal: AbortSignal,
  moreHeaders: Record<string, string> = {},
): Promise<Response> {
  if (!isHttpUrl(address)) throw new NoticeRefused('its secret does not hold an http or https URL');
  const url = new URL(address);
  const headers = new Headers({ 'content-type': 'application/json', 'user-agent': 'pizarra', ...moreHeaders });
  if (url.username || url.password) {
    const credentials = [url.username, url.password].map((part) => percentDecoded(part)).join(':');
    headers.set('authorization', `Basic ${Buffer.from(credentials).toString('base64')}`);
    url.username = '';
    url.password = '';
  }
  const response = await fetch(url, {
    method: 'POST',
    headers,
    body: JSON.stringify(body),
    redirect: 'manual',
    signal,
  });
  if (response.ok) return response;

  const answer = await startOf(response);
  const { status } = response;
  if (status < 400) throw new NoticeRefused(`HTTP ${status}, a redirect, which is never followed`);
  // Slack answers with a word such as `invalid_token`. Anything longer may echo the address.
  const message = `HTTP ${status}${/^[a-z_ ]{1,40}$/i.test(answer) ? ` ${answer}` : ''}`;
  const passing = status >= 500 || status === 408 || status === 429;
  throw new NoticeRefused(message, passing ? 1000 * (Number(response.headers.get('retry-after')) || 0) : undefined);
}

/** Only the first piece of a refusal's body is read. */
async function startOf(response: Response): Promise<string> {
  const reader = response.body?.getReader();
  const first = await reader?.read().catch(() => undefined);
  await reader?.cancel().catch(() => {});
  return new TextDecoder().decode(first?.value?.subarray(0, 100)).trim();
}
