import { DATABASE_WORDS } from '../stores.ts';
import { lines, type Signature } from './signature.ts';

/** Errors that say why something failed. Kinds add phrases to these, and some have no others. */
export const REASONS: readonly Signature[] = [
  {
    id: 'out-of-memory',
    cause: 'out-of-memory',
    shows: 'memory running out',
    phrases: lines(`
      out of memory
      outofmemory
      memoryerror
      oomkilled
      oom-kill
      oom killer
      cannot allocate memory
      allowed memory size of
      container killed due to memory usage
      was terminated by signal 9`),
  },
  {
    id: 'database-disk-full',
    cause: 'database-storage-full',
    shows: "the database's disk filling up",
    phrases: ['no space left on device', 'disk full', 'diskfull', "' is full"],
    near: [...DATABASE_WORDS, 'could not extend', 'could not write', 'panic:', 'the table', 'waiting for someone'],
  },
  {
    id: 'disk-full',
    cause: 'application-error',
    shows: 'a full disk',
    phrases: ['no space left on device', 'enospc', 'disk quota exceeded'],
  },
  {
    id: 'connection-quota',
    cause: 'database-connections-exhausted',
    shows: 'connections refused over the limit of a role, a database or a pooler',
    escapesChecks: true,
    phrases: [],
  },
  {
    id: 'too-many-connections',
    cause: 'database-connections-exhausted',
    shows: 'the database refusing connections over its limit',
    phrases: lines(`
      too many connections
      too many open connections`),
  },
  {
    id: 'database-login-refused',
    cause: 'database-auth-failure',
    shows: 'the database refusing a login',
    phrases: [],
  },
  {
    id: 'read-only',
    cause: 'database-read-only',
    shows: 'writes refused as read-only',
    phrases: lines(`
      read only connection`),
  },
  {
    id: 'replication-stopped',
    cause: 'database-replication-lag',
    shows: 'a standby that cannot follow its primary',
    phrases: [],
  },
  {
    id: 'lock-wait',
    cause: 'database-lock-contention',
    shows: 'queries waiting for locks',
    phrases: ['cannotacquirelock'],
  },
  {
    id: 'lock-wait-reported',
    cause: 'database-lock-contention',
    shows: 'queries waiting for locks',
    phrases: ['still waiting for'],
    near: ['sharelock', 'exclusivelock'],
  },
  {
    id: 'deadlock',
    cause: 'database-lock-contention',
    shows: 'deadlocks',
    escapesChecks: true,
    phrases: [],
  },
  {
    id: 'missing-column-or-table',
    cause: 'schema-mismatch',
    shows: 'queries for a column or table that is not there',
    phrases: ['does not exist', "doesn't exist"],
    near: ['column ', 'relation "', 'relation \\"', "table '"],
  },
  {
    id: 'unknown-column',
    cause: 'schema-mismatch',
    shows: 'queries for a column or table that is not there',
    phrases: ['no such column', 'no such table', 'schema-validation: missing'],
  },
  {
    id: 'dns',
    cause: 'dns-failure',
    shows: 'a host name that does not resolve',
    phrases: lines(`
      getaddrinfo enotfound
      eai_again
      could not translate host name
      failed to resolve
      could not resolve host
      hostname resolving error
      unknownhostexception
      could not be resolved
      host not found in upstream
      no such host
      name or service not known
      temporary failure in name resolution
      nxdomain`),
  },
  {
    id: 'dns-server',
    cause: 'dns-failure',
    shows: 'a name server that does not answer',
    phrases: [':53: i/o timeout', ':53: server misbehaving', ':53: read: connection refused'],
  },
  {
    id: 'certificate',
    cause: 'certificate-invalid',
    shows: 'a certificate being refused',
    phrases: lines(`
      certificate has expired
      certificate expired
      expired certificate
      cert_has_expired
      certificateexpiredexception
      pkix path
      certificate verify failed
      certificate_verify_failed
      certificate verify error
      x509: certificate
      tls: bad certificate
      ssl validation failed
      self-signed certificate
      self signed certificate
      unable to verify the first certificate
      unable to get local issuer certificate
      err_tls_cert_altname_invalid`),
  },
  {
    id: 'throttled',
    cause: 'throttling',
    shows: 'requests being throttled',
    phrases: lines(`
      throttlingexception
      throttledexception
      (throttling)
      requestthrottled
      toomanyrequests
      too many requests
      provisionedthroughputexceeded
      requestlimitexceeded
      (slowdown)
      please reduce your request rate
      rate exceeded
      rate limit exceeded
      limiting requests`),
  },
  {
    id: 'access-denied',
    cause: 'access-denied',
    shows: 'a permission or credential being refused',
    phrases: lines(`
      is not authorized to perform
      accessdenied
      unauthorizedoperation
      unable to locate credentials
      could not load credentials
      security token included in the request is
      expiredtoken
      invalidclienttokenid
      permission denied
      is forbidden: user
      code = permissiondenied`),
  },
  {
    id: 'function-timeout',
    cause: 'function-timeout',
    shows: 'the function running out of time',
    phrases: [],
  },
];
