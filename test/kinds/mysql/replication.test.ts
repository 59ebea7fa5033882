import { expect, it } from 'vitest';
import { replicationOf } from '../../../kinds/mysql/replication.ts';

const channel = (lag, more = {}) => ({
  Seconds_Behind_Source: lag,
  Replica_IO_Running: 'Yes',
  Replica_SQL_Running: 'Yes',
  SQL_Delay: 0,
  ...more,
});

it('reports the slowest source, less any delay that was asked for', () => {
  expect(replicationOf([channel(0), channel(45), channel(3610, { SQL_Delay: 3600 })])).toEqual({
    inRecovery: true,
    replicaLagSeconds: 45,
  });
});

it('takes a replica with no lag to report, or one that is still connecting, for stopped', () => {
  expect(replicationOf([channel(0), channel(null)])).toEqual({
    inRecovery: true,
    replicationStopped: 'receiving: Yes, applying: Yes',
  });
  const cutOff = channel(0, { Replica_IO_Running: 'Connecting', Last_IO_Error: 'error reconnecting' });
  expect(replicationOf([cutOff]).replicationStopped).toBe('error reconnecting');
});
