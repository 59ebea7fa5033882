/** CloudWatch Logs refuses a longer filter. */
export const MAX_FILTER = 1024;

/** Terms are case-sensitive and match inside a word, so `rror` finds `Error` and `error`. A `_` at an end is a space. */
const anyOf = (terms: string) =>
  terms
    .trim()
    .split(/\s*[,\n]\s*/)
    .map((term) => term.replace(/^_|_$/g, ' '))
    .map((term) => `?${/^[A-Za-z]+$/.test(term) ? term : JSON.stringify(term)}`)
    .join(' ');

/**
 * Filters for the lines that the rules can use, for a log too busy to read whole. Words that routine lines have too
 * are in a search of their own, so that a flood of them cannot crowd out the errors.
 */
export const TROUBLE_FILTERS = [
  // What any error has, whatever it is about: a level, an exception's name, or the way in which Lambda ends.
  anyOf(`
    ERROR, rror, FATAL, atal, CRIT, crit:, ritical, SEVERE, PANIC, panic, emerg, xception, Traceback, Caused by
    "level":50, "level":60, Killed, killed, OOM, imed out, Status: timeout, "status":"timeout", Timedout
    refused, ECONN, ETIMEDOUT, ENOTFOUND, EAI_AGAIN, ENOSPC, EMFILE, ENOMEM, EACCES, UNREACH, EADDR, EPIPE
    ut of memory, OutOfMemory, o space left, oo many, Too Many, eadlock, egmentation fault, core dumped, SIGKILL, SIGSEGV
    signal 9, code 137, status 137, WORKER TIMEOUT, HARAKIRI, max_children, seems busy, MaxRequestWorkers, ORA-, SQLSTATE
    READONLY, MISCONF, CLUSTERDOWN, NOAUTH, WRONGPASS, LOADING, max number of, connection slots, gone away, No module
    QueuePool, isten queue, SYN flood, ot permitted, too quickly, was missed, igh CPU`),
  // The words of known errors that are logged as warnings, or with no level.
  anyOf(`
    FAIL, ailed, ailure, fail:, annot, an't, ould not, ouldn't, nable to, enied, orbidden, nauthorized, ot authorized
    xceeded, xhausted, hrottl, xpired, nvalid, navailable, UNAVAILABLE, nreachable, o such, oes not exist, oesn't exist
    imeout, is full, are busy, not enough, nsufficient, disk space, watermark, limit reached, ate limit, limiting requests
    too large, Too Large, too long, too slow, read-only, read only, is locked, still waiting, not available, not known
    not set, is required, issing, ndefined, nknown, already in use, reset by peer, roken pipe, ost connection
    onnection lost, onnection closed, onnection is closed, closed the conn, hang up, erminat, shutting down, recovery mode
    no live, no healthy, prematurely, no server, ertificate, reaker, onsumer lag, backlog, messages behind, leak detect`),
  // Requests that failed.
  anyOf('_500_, _502_, _503_, _504_, _429_, ":500, ":502, ":503, ":504, =500, =502, =503, =504'),
];
