import { errno, exitCode } from './codes.ts';
import { lines, type Signature } from './signature.ts';

/** What the process or its machine has run out of. These come first, as they make every other thing fail. */
export const RESOURCES: readonly Signature[] = [
  {
    id: 'too-many-open-files',
    cause: 'file-descriptors-exhausted',
    shows: 'the limit on open files being met',
    phrases: [
      errno('23|24'),
      '(code|error|errno) 10024',
      ...lines(`
        too many (open files|files open|open sockets|file descriptors|open file descriptors)
        (emfile|enfile|wsaemfile)
        (out of|no|no free|no more) file descriptors
        file descriptor out of range in select
        file table overflow
        file max limit ... reached
        limit for number of file watchers reached
        inotify (watch|instance|watches|instances) (limit |)reached
        limit ... on number of inotify
        (file descriptor|open file|open files|fd) limit (reached|exceeded|exhausted)
        (reached|hit|exceeded) ... (file descriptor|open file|open files) limit
        file descriptors exhausted
        too many open directories
        file descriptor limit alarm set`),
    ],
    loose: [
      '(file descriptor|file handles|open files|open file|fds|fd limit|nofile) ~ (exhausted|exceeded|reached|hit|ran out|run out|too low|leak)',
    ],
  },
  {
    id: 'cache-full',
    cause: 'cache-memory-full',
    shows: 'a cache that refuses writes for lack of memory',
    phrases: ['out of memory storing object', 'server error out of memory', '(apc|apcu) ... cannot allocate memory'],
    also: [
      {
        phrases: ['(out of memory|cannot allocate object)'],
        near: ['(dalli|memcached|pylibmc|pymemcache)'],
        unless: ['out of memory error'],
      },
    ],
    loose: [
      'no memory in cache',
      'cache max memory ... exceeded',
      '(evict|evicting|evictions) ... max memory',
      'cache (is full|out of space|capacity exceeded|memory full)',
    ],
  },
  {
    id: 'worker-killed',
    cause: 'out-of-memory',
    shows: 'a process being killed, as happens when memory runs out',
    vague: true,
    phrases: [
      exitCode('137'),
      /(?:code|status):? Negsignal\.SIGKILL/,
      /^Killed\s*$|\d Killed(?: {2}|$)/,
      ...lines(`
        perhaps out of memory
        (sent|signal|with|by|received) sigkill
        (due to|by|on|with|prematurely) signal 9
        (signal killed|exited with return code 9)
        code killed status 9`),
    ],
    unless: ['(graceful|gracefully|shutdown|shutting down|stopping|sigterm|liveness|deadline|timeout)'],
  },
  {
    id: 'out-of-memory',
    cause: 'out-of-memory',
    shows: 'memory running out',
    phrases: [
      errno('12'),
      ...lines(`
        out of memory
        (no memory error|enomem|bad alloc|system oom|oom error)
        oom (kill|killed|killer|killing)
        cannot (allocate|reserve|alloc) (enough |)memory
        cannot allocate ... (bytes|for array|kib|mib|gib)
        memory allocation (failed|error)
        memory allocation of ... failed
        allowed memory size of
        not enough (heap |free |available |)memory
        (native memory allocation|memory cgroup limit)
        killed process ... total vm
        (java heap space|gc overhead limit|reached heap limit|ineffective mark compacts|array buffer allocation failed)
        killed due to memory
        memory (quota|quota vastly|limit|budget) exceeded
        memory limit ... exceeded ... would use
        exceeded (its |soft |hard |soft private |physical |)memory limit
        exceeding (physical |)memory limits
        low on resource memory
        cannot resize shared memory segment
        circuit breaking exception ... data too large
        server process ... terminated by signal 9
        heap exhausted
        (used too much|using too much|ran out of) memory
        memory limit (total|for query) exceeded
        exceeds max memory restart
        worker (exceeded|reached) ... memory (budget|limit)
        memory (resource limit alarm set|high watermark set)
        direct buffer memory
        (beyond physical memory limits|beyond virtual memory limits|malloc failed|cannot malloc)
        data too large ... would be
        exceeded ... memory limit of
        gc ... overhead spent ... collecting in the last
        paging file is too small`),
      /\bMemoryError\b|ArrayMemoryError/,
    ],
    loose: [
      '(memory|heap|ram) ~ (exhausted|exceeded|ran out)',
      'oom',
      'memory (limit|usage) ... (exceeded|reached|too high)',
      '(low|critically low) (on |)memory',
      'memory pressure',
    ],
    unless: ['(perhaps out of memory|max blocking time)'],
  },
];
