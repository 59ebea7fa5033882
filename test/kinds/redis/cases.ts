import { evidenceSchema } from '../../../shared/evidence/evidence.ts';
import { ago, diagnosed, postgres } from '../../shared/rules/cases.ts';
import { serviceWith } from '../../support/looks.ts';

/** What the servers and their clients print. */
export const SAID = {
  oom: "ReplyError: OOM command not allowed when used memory > 'maxmemory'.",
  readOnly: "ReplyError: READONLY You can't write against a read only replica.",
  full: 'ReplyError: ERR max number of clients reached',
  login: 'ReplyError: WRONGPASS invalid username-password pair or user is disabled.',
  timeout: 'io.lettuce.core.RedisCommandTimeoutException: Command timed out after 1 second(s)',
};

export const asEvidence = (
  observation,
  { subject = 'cache', tool = 'check_dependency', id = `dependency:${subject}` } = {},
) =>
  evidenceSchema.parse({
    id,
    probe: id,
    tool,
    subject,
    round: 'first',
    at: ago(0),
    status: 'found',
    summary: 'seen',
    ...observation,
  });

const CACHE = { type: 'redis', url: 'redis://cache' };

/** A service with a cache and a PostgreSQL database. */
export const shop = (dependencies = { cache: CACHE }, more = {}) =>
  serviceWith({ dependencies: { db: { type: 'postgres', url: 'postgres://db/app' }, ...dependencies }, ...more });

/** The diagnosis of that service, whose database passes its check. */
export const diagnosisOf = (evidence, options) => diagnosed([postgres(), ...evidence], { service: shop(), ...options });

export function verdictOf(evidence, options) {
  const { cause, subject, confidence } = diagnosisOf(evidence, options);
  return `${cause} ${subject} ${confidence}`;
}
