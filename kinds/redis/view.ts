import { milliseconds, sentenceCase } from '../../shared/text.ts';
import { NETWORK_ANSWERS } from '../../shared/views/network.ts';
import { errorBlock, type Views } from '../../shared/views/view.ts';
import { megabytes } from './troubles.ts';

export const view: Views = {
  redis({ address, tls, result, latencyMs, error, reply, inside }) {
    const { version, role, linkUp, paused, memory, clients, recent } = inside ?? {};
    return {
      title: 'Cache',
      facts: {
        Address: { code: address },
        TLS: tls && 'On',
        Answer: error ? NETWORK_ANSWERS[error.kind] : sentenceCase(result),
        Latency: latencyMs !== undefined && milliseconds(latencyMs),
        Server: version,
        Role: role && sentenceCase(role),
        'Link to primary': linkUp !== undefined && (linkUp ? 'Up' : 'Down'),
        Writes: paused && 'Paused',
        Memory: memory?.limitBytes === 0 && `${megabytes(memory.usedBytes)}, with no limit`,
        'Eviction policy': memory && { code: memory.policy },
        'Keys that it may evict': memory?.evictable,
        'Blocked clients': clients?.held || undefined,
        // Between the two samples.
        'Keys just evicted': recent?.evictions || undefined,
        'Connections just turned away': recent?.connectionsRejected || undefined,
        'Just refused with OOM': recent?.refusedForMemory || undefined,
        'Just refused with READONLY': recent?.refusedAsReplica || undefined,
        'Just refused with NOREPLICAS': recent?.refusedForReplicas || undefined,
      },
      blocks: [
        errorBlock(error),
        reply !== undefined && { code: reply },
        memory !== undefined &&
          memory.limitBytes > 0 && {
            meter: 'Memory',
            value: memory.usedBytes,
            limit: memory.limitBytes,
            text: `${megabytes(memory.usedBytes)} of ${megabytes(memory.limitBytes)}`,
          },
        clients?.limit !== undefined && { meter: 'Connections', value: clients.connected, limit: clients.limit },
      ],
    };
  },
};
