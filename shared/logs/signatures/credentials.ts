import { httpStatus, sqlState } from './codes.ts';
import { lines, type Signature } from './signature.ts';

const CREDENTIAL =
  '(token|jwt|credentials|api key|access key|secret|secret key|secret keys|password|signature|ticket|sas)';

export const CREDENTIALS: readonly Signature[] = [
  {
    id: 'credential-expired',
    cause: 'credentials-expired',
    shows: 'a token or key that has expired',
    phrases: lines(`
      expired (token|jwt|signature|credentials|access token|api key|authentication token) (exception|error)
      (token|jwt|credentials|api key|access key|client secret|password|signature|ticket|sso session|authentication|authorization grant) expired
      (token included in request|session associated with this profile|credentials still|token or refresh token) expired
      client secret keys ... expired
      (code|occurred) expired token
      expired api key provided
      aadsts (7000222|700082|70043|50173)
      lifetime validation failed
      exp claim timestamp check failed
      request expired
      (reauthentication is needed|reauthentication required|signed expiry time)
      invalid grant ... expired
      (license|licence|kerberos credentials|service account key|access key|signed url) expired
      (token refresh required|token must be refreshed|token past its expiration)
      (oauth|sso|login|aws|sts) session ... expired`),
    loose: [
      /INVALID_SESSION_ID/,
      `${CREDENTIAL} ~ (expired|no longer valid|no longer active|not active|outdated|lapsed)`,
      'expired ... (reauthenticate|log in again)',
      '(used after expiration|refresh token revoked)',
      '(token|credentials|api key|secret) ... (expired at|expired on)',
    ],
    // These tokens are a visitor's, or are no credentials.
    unless: [
      '(csrf|page token|next token|continuation token|iterator|reset token|reset link|lock token|lease|invalid or expired|expired or invalid)',
    ],
  },
  {
    id: 'access-denied',
    cause: 'access-denied',
    shows: 'access being refused',
    phrases: [
      sqlState('42501'),
      'unexpected status ... (401 unauthorized|403 forbidden)',
      ...lines(`
        not authorized (to perform|to access|to execute|to use|on)
        (access|permission) denied
        (eacces|permission error|access refused|unauthorized operation|unauthorized access exception)
        (cannot locate|cannot load|cannot find default|cannot get iam security) (aws |)credentials
        (no credentials|credentials provider|default credentials|missing credentials) error
        no valid (providers in chain|credential sources)
        security token included in request invalid
        (invalid client token id|unrecognized client exception|invalid access key id|signature does not match)
        forbidden user ... cannot
        insufficient (privilege|permission|scope|scopes|authentication scopes)
        does not have (permission|sufficient permissions|required permissions)
        (authorization failed|authorization permission mismatch|topic authorization|group authorization|sasl authentication)
        (code|statuscode) unauthenticated
        (incorrect|invalid) api key
        (username and password not accepted|smtp authentication error|resource not accessible by integration)
        cannot assume the role
        role ... cannot be assumed
        (caller does not have|no identity based policy allows|explicit deny in|execution role does not have)
        (does not have authorization to perform|must be owner of|must be superuser|requested access to the resource is denied)
        (security exception|authorization) ... (action is unauthorized|no permissions for)
        (missing authentication credentials|no basic auth credentials|invalid authentication credentials)
        (authorization violation|authentication revoked)
        (request signature we calculated|no ec 2 imds role found|cannot refresh cached credentials|not authed|error invalid auth)
        (not allowed|not permitted) to (perform|access|assume|invoke)
        (user|role|account|principal|project|key|token) does not have access to
        (invalid identity token|message rejected email address not verified)
        (access key id you provided does not exist|missing authentication token|access to kms not allowed)
        (cannot validate the provided access credentials|kms disabled exception|unauthorized client|missing scope)`),
    ],
    loose: [
      '(credentials|api key|access key|access token|client secret|auth token) ~ (invalid|not valid|incorrect|rejected|revoked|bad|wrong)',
      '(permission|privilege) ~ (missing|lacks|lacking|required|not granted)',
      'not granted ... permission',
      'your account ~ (suspended|deactivated)',
      'access to ... (denied|refused)',
      '(authorization|authentication) (error|exception|denied|required)',
      '(no permission|lack of permission|missing scopes)',
      '(invalid grant|invalid client|not authorized|authentication failed|cannot authenticate)',
      '(directory|folder|file|path) ... (not writable|not writeable|not readable)',
      '(error from server forbidden|must be logged in to the server)',
    ],
    // The service is turning a visitor away.
    unless: [
      '(mod security|preauth|invalid user|sshd|smtpd|dovecot|auth guard|full authentication required|anonymous user)',
    ],
    // Servers warn of this as they try out optional features of the kernel.
    also: [
      { phrases: [], loose: ['(operation not permitted|eperm)'], unless: ['(warn|warning)'] },
      {
        phrases: [],
        loose: ['cannot (get|retrieve|resolve|obtain|fetch|find) (aws |iam role |role |default |)credentials'],
        unless: ['(timeout|connection|send request failed)'],
      },
    ],
  },
  {
    id: 'call-refused',
    cause: 'access-denied',
    shows: 'calls answered with 401 or 403',
    vague: true,
    phrases: [],
    loose: [
      ...httpStatus('401|403'),
      '(401 unauthorized|403 forbidden|16 unauthenticated|error unauthorized)',
      '(forbidden|unauthorized|unauthenticated) (error|exception)',
      '(error|errors|exception|reason|failed) (forbidden|unauthorized)',
    ],
  },
];
