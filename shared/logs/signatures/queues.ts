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
      consumer (cancelled|canceled) by (server|broker)`),
    loose: ['consumer (stopped|crashed|died|exited)', 'no (active |)consumers'],
  },
  {
    id: 'dead-lettered',
    cause: 'dead-letters',
    shows: 'messages being given up on',
    vague: true,
    phrases: [],
    loose: [
      '(moved|moving|sent|sending|routed|routing|published|publishing) ... to (dead letter|dlq|dlt)',
      '(dead lettered|max delivery count exceeded|max receive count exceeded)',
    ],
  },
  {
    id: 'consumer-lag',
    cause: 'queue-backlog',
    shows: 'consumers falling behind',
    vague: true,
    phrases: ['(consumer lag|messages behind|queue backlog)'],
    loose: ['(queue depth|queue length|queue size|backlog)'],
    near: ['(high|exceed|exceeds|exceeded|growing|increasing|critical)'],
  },
];
