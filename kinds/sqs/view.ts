import { sentenceCase, span } from '../../shared/text.ts';
import type { Views } from '../../shared/views/view.ts';

export const view: Views = {
  queue: (data) => ({
    title: 'Queue',
    facts: {
      Waiting: data.depth,
      'In flight': data.inFlight,
      'Oldest message': data.oldestAgeSeconds !== undefined && span(data.oldestAgeSeconds * 1000),
      Consumer: sentenceCase(data.consumer),
      Sent: data.sent,
      Received: data.received,
      Deleted: data.deleted,
      'Dead letters': data.deadLetters,
    },
  }),
};
