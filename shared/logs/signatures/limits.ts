import { AWS_OVER_LIMIT } from './aws.ts';
import { errno, httpStatus } from './codes.ts';
import { lines, type Signature } from './signature.ts';

const SIZED =
  '(payload|body|message|request|record|entity|file|upload|document|packet|frame|item|batch|response|header|headers|content|object|event|attachment|size|content length)';

/** A shop's or a bank's own rules have limits too. */
const BUSINESS = '(card|withdrawal|withdrawals|basket|cart|coupon|voucher|booking|guests|overdraft)';

/** A limit that someone else sets. A size or a quota comes before a rate, as all three may be answered with 429. */
export const LIMITS: readonly Signature[] = [
  {
    id: 'too-large',
    cause: 'payload-too-large',
    shows: 'something being refused for its size',
    phrases: [
      errno('90'),
      ...lines(`
        (payload|entity|record|record batch|message|message size|request|body|content|document|frame|item|header|header fields|response size|request data) too large
        (message too long|emsgsize|too large body|too big header|too long frame|too large frame|request too long)
        (message|message size) ... larger than (max|configured max)
        (max upload size|size limit|file size limit|max size|max payload size|max message size|max request size) exceeded
        exceeded (max|maximum allowed|maximum permitted) (payload |message |request |body |upload |item |)size
        (exceeded limit on max bytes to buffer|data buffer limit exception|limit file size)
        (body|content length|request body) (larger than max body length|exceeded settings)
        max content length size of ... exceeded
        post content length of ... exceeds
        (request|message|payload) must be (smaller|shorter) than
        exceeding maximum number of (bytes|characters)
        (maximum request length|context length) exceeded
        (maximum context length|prompt too long)
        bson ... too large
        (object|value|data|payload) too large for (cache|item|buffer)
        (item too big|value too big|data limit exceeded|message size exceeds|max body size exceeded)
        (multipart body length|request body size) limit
        (max bytes error|length limit exceeded|exceeds its maximum permitted size|payload string too long)
        (request uri|uri|header line|request line) too (long|large)
        exceeds the (upload max filesize|capacity limit)
        scanner token too long
        (input too long for|request size exceeded|response too large|exceeded the frame size|frame size exceeded|read limit exceeded)
        (size|requests|request|message|payload|body) (must be smaller|must be less|cannot be longer|cannot be larger) than ... (bytes|kb|mb)
        bytes when serialized which is larger than`),
    ],
    loose: [
      ...httpStatus('413|431'),
      `${SIZED} ~ (too large|oversized|larger than|bigger than)`,
      `${SIZED} (size|length) ... (exceeds|over limit|greater than)`,
      `${SIZED} exceeds ... (size|bytes|kb|mb|kib|mib)`,
      `max ${SIZED} (size |length |)(exceeded|reached)`,
      'row size ... exceeds',
      'string value length ... exceeded',
      '(more than|larger than) (allowed|max) (response |request |message |)size',
    ],
    also: [
      {
        phrases: [],
        loose: ['(exceeded|larger than) ... (max|limit) ... (bytes|kb|mb|kib|mib)'],
        unless: ['(memory|disk|heap|quota|storage)'],
      },
    ],
    unless: ['(call stack|for column|pool size|queue size|event queue|result window|cache size)'],
  },
  {
    id: 'over-quota',
    cause: 'quota-exceeded',
    shows: 'a quota being used up',
    phrases: lines(`
      quota (exceeded|exhausted|reached|limit reached|limit exceeded)
      (exceeded|over|insufficient|out of) (your |your current |its |approved |)quota
      (daily|monthly|usage|billing hard|spending|plan|account|vcpu|instance|address|code storage|resource|daily request|max daily requests) limit (exceeded|reached)
      (credit balance too low|insufficient credits|out of credits|maximum credits exceeded|402 payment required)
      (reached|hit|used up) (your|its|the) (current |monthly |daily |)quota
      (exceeded|reached|hit) (your|its) (daily|monthly|usage|plan|spending|free tier)
      (exceeded|reached|hit) (daily|weekly|monthly|usage) (usage |)(quota|limit)
      (cannot exceed quota|over query limit|maximum number of addresses|billing not active)
      more vcpu capacity than your current`),
    loose: [
      ...httpStatus('402'),
      '(quota|allowance|credits) ~ (exceeded|exhausted|reached|used up|insufficient)',
      '(daily|monthly|subscription|free tier) ... limit (exceeded|reached)',
      'reached the limit on the number of',
      'limit exceeded exception',
      '(than your current instance limit|too many certificates|limit of total fields|plan allows only|plan only allows)',
      '(more|too many) (buckets|instances|shards|projects) than allowed',
      '(maximum shards open|limit exceeded fault|limit reached exception|over the account limit)',
    ],
    also: [
      AWS_OVER_LIMIT,
      {
        phrases: [],
        // AWS names each quota in the error's code.
        loose: [
          /\b[A-Z][A-Za-z]{2,60}LimitExceeded|\bTooMany[A-Z][A-Za-z]{2,40}(?:Exception)?[:)]/,
          '(reached|exceeded|hit) your ... (limit|limits)',
          'maximum (number of|permitted|allowed number) ... (reached|exceeded)',
          '(reached|exceeded) max (number of|permitted)',
          'exceeded max ... (count|per account|per user|per region)',
          '(limit on number of|per user|per account|per tenant) ... exceeded',
          '(upgrade your plan|request a limit increase|request a quota increase|service limit)',
          'no (available|free) ip ... addresses',
          'insufficient free addresses',
        ],
        unless: [
          '(rate limit|retry|retries|tries|attempts|redirects|iterations|recursion|depth|time limit|errors)',
          /failures/,
          BUSINESS,
          '(connections|clients|sessions|threads|workers|requests|restarts|results|rows|arguments|values|characters)',
        ],
      },
    ],
    unless: ['(retry quota|time limit|size limit|per minute|per second)', BUSINESS],
  },
  {
    id: 'throttled',
    cause: 'throttling',
    shows: 'requests being throttled',
    phrases: [
      /\((?:Throttling|SlowDown)\)|\bSlowDown\b/,
      ...lines(`
        (throttling|throttled|throttle|throttle requests|rate limit|rate limited) (exception|error)
        (request|requests) throttled
        too many requests
        provisioned throughput exceeded
        throughput exceeds current capacity
        request limit exceeded
        reduce your request rate
        rate (exceeded|limit exceeded|limit reached|limit hit)
        (exceeded|hit|reached) (your |secondary |call |api |)rate limit
        (being|you are) rate limited
        request rate (too |)large
        (limiting requests|limiting connections by zone|es rejected execution)
        (too many concurrent requests|too many calls|slow down error)
        (maximum sending rate|maximum rate|throughput|tps|concurrent request limit) exceeded
        sending (requests |messages |)too (fast|quickly|frequently)
        quota exceeded ... per (minute|second)
        (abuse detection mechanism|cannot get rate limit token)`),
    ],
    loose: [
      ...httpStatus('429'),
      '(throttled|throttling|rate limited|due to rate limiting|spike arrest|resource exhausted|flood wait|flood control exceeded)',
      '(rate limit|rate limits|request rate|requests per second|requests per minute) ~ (exceeded|reached|hit|too high)',
      '(rate limit|per minute|per second) ... (exceeded|reached)',
      '(quota|exceeded|reached) ... per (minute|second)',
      '(server busy|slow down)',
      '(api|request|requests|call|calls|qps|rpm|concurrency|burst) limit (reached|exceeded|hit)',
      '(enhance your calm|m limit exceeded)',
      'too many (api |)(calls|queries|messages|tokens|attempts) ... (try again|retry|wait|per second|per minute)',
      'try again later ... too many',
      '(throughput|throughput limit|throughput limits) ~ exceeded',
      'unprocessed (items|keys|reads|writes)',
    ],
    unless: ['client side throttling'],
  },
];
