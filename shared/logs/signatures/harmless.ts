import type { Wording } from '../phrasebook.ts';
import { HUNG_UP, OWN_CONNECTION } from './hang-ups.ts';
import { lines } from './signature.ts';
import { BAD_LOGINS, NOT_THERE, SCANNED } from './strangers.ts';

const ADVICE: readonly Wording[] = [
  // Python says so of an error in a finaliser, and goes on.
  { phrases: [/^(?:\S{1,40} )?Exception ignored (?:in|on)\b/] },
  // Apache and nginx log whatever PHP prints as an error of theirs.
  {
    phrases: [/PHP (?:message: PHP )?(?:Warning|Notice|Strict Standards): /],
    unless: ['(fatal error|parse error|uncaught|failed|cannot|exceeded|no such|timeout)'],
  },
  {
    phrases: [
      /(?:Deprecation|Future|Experimental|Syntax|Runtime|Dependency|Unordered\w{1,20}|User|Resource|InsecureRequest|RemovedIn\w{1,20})Warning|DEPRECAT|\bDeprecated:|\bSLF4J\b.{0,4}: /,
      // These are routine, though logged as errors.
      'canceling autovacuum task',
      'status logger ... (no log 4 j 2 config|cannot find logging implementation|using default)',
      'web application ... (appears to have started a thread|registered the jdbc driver|created a thread local)',
      '(max listeners exceeded warning|cannot load native hadoop library|cannot reliably determine the server)',
      '(not use it in a production deployment|not for production use|running pip as the root user|new release of pip)',
      '(update available|new version available)',
      '(not all bytes were read from|too old resource version|password on the command line interface|left in connection|buffered to a temporary file)',
      '(unclosed client session|unclosed connector|task was destroyed but it is pending|inappropriate ioctl for device)',
      '(while requesting certificate status|please apply your changes to the latest version|cannot get cgroup stats)',
      '(picked up java tool options|please ignore|harmless|safe to ignore|safely ignored|safely ignore|can be ignored|non fatal)',
      'worker pid ... was sent (sigterm|sighup)',
      '(deprecation warning|deprecated and will be removed|illegal reflective access|superfluous response write header)',
    ],
    unless: [/[a-z](?:Error|Exception)\b/],
  },
];

/** The process was asked to stop, or a task to give up. */
const STOPPING: readonly Wording[] = [
  {
    phrases: [
      /http: Server closed|^(?:\S{1,40} )?(?:KeyboardInterrupt|SystemExit: 0|SignalException: SIGTERM)/,
      ...lines(`
        (received|caught|got|handling|signal|by signal) (sigterm|sigint|sighup|term signal|signal terminated|signal interrupt)
        (shutting down gracefully|graceful shutdown complete|gracefully stopping)
        accept ... use of closed network connection
        (exit|exited|exited with)( code| status|) 143`),
    ],
    unless: ['(timeout|cannot|fatal error|unhealthy|health check)'],
  },
  {
    phrases: ['(canceled error|task canceled exception|job cancellation exception|abort error|interrupted exception)'],
    unless: [...OWN_CONNECTION, '(timeout|deadline)'],
  },
];

/** What a server on a public address logs while nothing is wrong with it. */
export const HARMLESS = [...HUNG_UP, ...SCANNED, ...NOT_THERE, ...BAD_LOGINS, ...ADVICE, ...STOPPING];
