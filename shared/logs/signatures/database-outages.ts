import { DATABASE_WORDS } from '../stores.ts';
import { sqlState } from './codes.ts';
import { lines, type Signature } from './signature.ts';

/** Why no connection to a database could be had, or kept. */
export const DATABASE_OUTAGES: readonly Signature[] = [
  {
    id: 'failing-over',
    cause: 'database-failover',
    shows: 'the database changing its primary',
    phrases: lines(`
      (interrupted due to repl state change|primary stepped down|stepping down from primary|not becoming primary)
      (failover success|failover failed) sql exception
      active sql connection has changed
      (node is recovering|not primary or secondary|not master or secondary|not in primary or recovering state)
      (failover to db instance|new primary elected|electing a new primary|switch master|primary marked stale)
      (demoting self|promoted self to leader|demoted self)
      (failed over to a new writer|reparent operation in progress|instance state changed master|error code 40197)`),
    also: [
      {
        phrases: [],
        loose: [
          '(failover|failing over|switchover)',
          '(election|primary|leader) ~ (failed|lost|changed|stepped down|stepping down)',
        ],
        near: DATABASE_WORDS,
      },
    ],
  },
  {
    id: 'idle-connection-closed',
    cause: 'stale-connections',
    shows: 'connections that the other end closed while they were idle',
    phrases: [
      '(exceeded maximum idle time|ora 02396|stale connection exception|server closed idle connection|idle connections will be closed)',
    ],
    loose: [
      '(connection|connections|socket) ~ stale',
      'connection ... (closed|terminated|dropped) (due to|because of|after) (inactivity|being idle|idle)',
      '(possibly consider using a shorter max lifetime|connection idle for too long|idle connection reset)',
    ],
  },
  {
    id: 'pooled-connection-dead',
    cause: 'stale-connections',
    shows: 'pooled connections that were dead when they were next used',
    bare: true,
    phrases: ['(cannot validate connection|connection validation failed|closing bad idle connection)'],
  },
  {
    id: 'database-restarting',
    cause: 'database-down',
    shows: 'the database starting or shutting down',
    phrases: [
      sqlState('57p03'),
      'ora (01033|01034|01089)',
      '(interrupted at shutdown|database resuming exception|code name shutdown in progress|db instance shutdown|db instance restarted)',
      'database ... on server ... not available',
    ],
  },
  {
    id: 'database-refused',
    cause: 'database-down',
    shows: 'failed connections to the database',
    addressed: true,
    phrases: lines(`
      cannot reach database server
      server selection (timeout |)error
      (no primary available|replica set no primary|no host available|all hosts tried for query failed)
      timeout ... (selecting server|waiting for server that matches)
      network related or instance specific error
      tcp ip connection to host ... failed
      (login timeout expired|adaptive server unavailable|network adapter cannot establish)
      ora (12541|12514|12170|12505)
      (listener refused the connection|tns listener|tns no listener|no hosts available in the pool|no reachable servers)
      ora (12528|12537|12543|12560)
      (error establishing a database connection|no suitable servers found|no server is available matching|not enough replicas available)
      no (replica set |)primary ~ (available|found)
      (all nodes failed exception|buffering timeout after|primary unavailable exception)
      (cannot achieve consistency level|ij 031084|ij 000604)
      (handshake inactivity timeout|script upgrade mode|cannot connect to compute node)`),
  },
];
