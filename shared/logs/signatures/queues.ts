import { lines, type Signature } from './signature.ts';

/** What a queue's consumer says of itself. */
export const QUEUES: readonly Signature[] = [
  {
    id: 'consumer-left',
    cause: 'consumer-stopped',
    shows: 'a consumer that has stopped reading its queue',
    phrases: lines(`
      consumer poll timeout expired
      (maximum poll interval|max poll interval ms) ... (exceeded|leaving group)
      commit cannot be completed since
      delivery acknowledgement on channel ... timeout
      consumer cancelled by (server|broker)
      (heartbeat|poll|session) ... (expired|timeout) ... leaving (group|consumer group)
      (kicked out of the group|consumer crash|fatal exception during processing stopping container|stopping container due to)
      (consumer raised exception|consumer thread error|consumer failed to start|basic cancel received)
      (unknown member id|coordinator is not aware of this member)
      timeout waiting for delivery acknowledgement
      (consumer ack timeout|consumer removed from the group|consumer is not part of an active group|consumer no longer part of)
      (expired iterator exception|shard iterator expired|offset commit failed|commit failed exception|lost lease for shard)
      (will not recover until manually restarted|all stream threads have died|job stalled more than)`),
    loose: [
      '(consumer|consumers|subscriber|listener container|poller) ~ (stopped|crashed|died|exited|terminated|dead|stalled|stuck|not consuming)',
      '(stopped|stops|not|no longer) (consuming|polling|receiving messages|processing messages|processing jobs)',
      '(stopping|shutting down) (consumer|polling) ... (error|failed|exception)',
      'no (active |)consumers',
    ],
  },
  {
    id: 'dead-lettered',
    cause: 'dead-letters',
    shows: 'messages being given up on',
    vague: true,
    phrases: [
      '(moved|moving|sent|sending|routed|routing|published|publishing) ... to (dead letter|dlq|dlt|dead set|failed queue|error queue|failure transport|parking lot|morgue)',
      '(dead lettered|max delivery count exceeded|max receive count exceeded|has reached max dequeue count|has been attempted too many times)',
    ],
    loose: [
      '(dead letter|dead letters|dlq|dlt|not requeueing|poison queue|poison message)',
      'message ... (max retries|max attempts|retries exhausted) ... (discarded|dropped|discarding|dropping)',
    ],
  },
  {
    id: 'consumer-lag',
    cause: 'queue-backlog',
    shows: 'consumers falling behind',
    vague: true,
    phrases: ['(consumer lag|consumer group lag|messages behind|queue backlog)'],
    loose: [
      '(queue depth|queue length|queue size|queue latency|backlog|age of oldest message|iterator age|messages visible)',
    ],
    near: ['(high|exceed|growing|increasing|critical)'],
  },
  {
    id: 'queue-full',
    cause: 'queue-backlog',
    shows: 'a queue that takes no more',
    phrases: [
      '(slow consumer detected|buffer overflow error|buffer space has too many data|queue full exception|local queue full)',
      '(mem buf overlimit|by buffer overflow|within the configured max blocking time)',
    ],
    loose: [
      '(queue|queues|mailbox|backlog|send buffer|ring buffer|event buffer|event channel) ~ (full|overloaded|overflow|overflowed|overflowing|backed up|backing up|at capacity|limit exceeded|too long|too large|reached max|reached its max)',
      '(consumer|consumers|subscriber|processing|workers) ~ (falling behind|fallen behind|lagging|too slow|cannot keep up)',
      '(slow consumer|too many pending messages|too many pending tasks|too many pending jobs|too many messages in queue)',
      '(buffer|channel) full ... (dropping|dropped|discarding)',
      '(buffer capacity reached|dropping event from queue|messages pending in queue)',
      '(back pressure|behind latest|cannot keep up)',
    ],
  },
];
