import { DATABASE_WORDS } from '../stores.ts';
import { lines, type Signature } from './signature.ts';

const CPU_SHORT = [
  'cpu ~ (starving|saturated|overloaded|exhausted|exceeded|too high|throttled|throttling|pegged|maxed)',
  '(high|excessive|insufficient|too much) cpu',
  'cpu (usage|utilization|load) (at |)(95|96|97|98|99|100)',
  '(of cpu is in use|out of cpu credits)',
  'cpu (credits|credit balance) ~ (exhausted|low)',
  'cpu (usage|utilization|utilisation|load) ~ (high|critical|above|over)',
];

/** More work than there is room for. */
export const LOAD: readonly Signature[] = [
  {
    id: 'database-cpu',
    cause: 'database-cpu-saturation',
    shows: 'the database running short of CPU',
    phrases: [],
    loose: CPU_SHORT,
    near: DATABASE_WORDS,
  },
  {
    id: 'cpu-short',
    cause: 'cpu-saturation',
    shows: 'the process running short of CPU',
    warns: true,
    phrases: lines(`
      thread starvation or clock leap
      (soft lockup|heartbeat took longer than|heartbeat has been running for)
      (sigxcpu|cpu time limit exceeded|exceeded cpu limit|exceeded cpu time limit|cpu throttling high)`),
    loose: [
      ...CPU_SHORT,
      'event loop ~ (blocked|stalled|lag|lagging|delay|starved|unresponsive)',
      '(load average|system load) ~ (high|exceeds|above)',
      '(thread starvation|no gcs detected)',
    ],
  },
  {
    id: 'flooded',
    cause: 'traffic-surge',
    shows: 'more connections arriving than can be taken',
    phrases: [
      'possible syn flooding',
      'conntrack table full',
      '(listen|accept) queue overflow',
      'drop open request from',
    ],
    loose: [
      '(traffic|request|requests|load) (spike|surge)',
      '(spike|surge|flood) (in|of) (traffic|requests)',
      '(load shedding|shedding load|shedding requests|ddos|under heavy load|server too busy)',
      '(increase in traffic|too many incoming connections|too many incoming requests)',
    ],
  },
  {
    id: 'workers-busy',
    cause: 'workers-exhausted',
    shows: 'requests finding no free worker or thread',
    phrases: lines(`
      (reached|reached pm) (max children|max request workers|max clients setting)
      pool ... seems busy
      scoreboard full
      worker connections not enough
      listen queue of socket ... full
      request queue (full|overflow)
      all (server |worker |)(threads|workers) ... (currently busy|in use)
      all (server |worker |)(threads|workers) busy
      (thread|worker|executor) pool (exhausted|full|saturated|starvation)
      cannot (start|create|spawn) (new |native |new native |new os |worker )thread
      pthread create ... (eagain|resource temporarily unavailable)
      fork (retry |failed |)(resource temporarily unavailable|eagain)
      task queue depth
      total open connections reached connection limit
      exceeded concurrency limit
      bulkhead ... full
      cannot be queued for execution
      insufficient (configured |)threads
      no (free|idle|available) (workers|worker|threads)
      no (workers|threads) available
      (reached|hit) (max threads|maximum number of threads|max workers)
      maximum number of threads ... created for connector
      (max instances|maximum instance count) ... (reached|limit)
      no available instance
      cannot (fork|create thread|spawn thread|spawn worker)
      async queue is full
      (too many simultaneous queries|fork rejected by pids controller|rejected by the executor)
      all ... (threads|workers|handlers) (busy|blocked|occupied)
      (reset reason overflow|upstream overflow|too many goroutines|waiting for a free worker|waiting for an available worker)
      rejected from ... thread pool executor ... running
      max (number of |)concurrent (requests|streams|jobs) ... (reached|exceeded)
      blocked thread pool
      (low on threads|cannot apply process slot|out of threads|out of workers)
      resource temporarily unavailable ... (fork|pthread create)
      failed 11 resource temporarily unavailable while connecting to upstream`),
    loose: [
      '(workers|worker pool|threads|thread pool|executor|thread limit|max threads|executors|concurrency limit|work queue|task queue) ~ (exhausted|saturated|busy|full|starved|reached|at capacity)',
      '(too many|maximum number of) (threads|workers|processes)',
      '(process|child|children|worker|thread) limit ~ (reached|exceeded)',
    ],
    unless: ['clock leap'],
    also: [
      {
        phrases: ['(rejected execution|task rejected) (exception|error)'],
        // An executor that is being shut down rejects tasks too.
        unless: ['(terminated|shutting down|shutdown|es rejected)'],
      },
    ],
  },
];
