import type { PlanContext } from '../../functions/actions/action.ts';
import { demand } from '../../functions/actions/aws-action.ts';
import { databaseChecks } from '../../shared/evidence/across-kinds.ts';
import { gaveUpWaiting } from '../../shared/evidence/database.ts';
import { type Evidence, ofKind } from '../../shared/evidence/evidence.ts';
import { signatureNamed } from '../../shared/logs/signatures.ts';
import { DATABASE_PORTS } from '../../shared/logs/stores.ts';

/** Something other than the probe has lost the database: the service's logs say so, or RDS counts no connection. */
function othersHaveLostIt(dependency: string, ports: readonly number[], evidence: readonly Evidence[]): boolean {
  const logged = ofKind(evidence, 'logs')
    .flatMap(({ data }) => data.patterns)
    .filter(({ count, before }) => count > before)
    .some((line) =>
      line.port ? ports.includes(line.port) : signatureNamed(line.signature)?.cause === 'database-down',
    );
  const deserted = ofKind(evidence, 'metrics')
    .flatMap(({ data }) => data.series)
    .filter(({ component, name }) => component === dependency && name === 'DatabaseConnections')
    .some(({ points, baseline }) => points.at(-1)?.[1] === 0 && (baseline?.median ?? 0) > 0);
  return logged || deserted;
}

/** A security group or a stale password looks, to the probe alone, just like a dead database. */
export function demandWitnessesForReboot(dependency: string, { evidence, chosenBy }: PlanContext): void {
  const seen = databaseChecks(evidence).findLast(({ subject }) => subject === dependency)?.data;
  // With no probe that could have misled them, the person who picked the reboot is the witness.
  if (!seen && chosenBy) return;
  const { result, address } = seen ?? {};
  // With no direct check, its port may be any engine's.
  const ports = address ? [Number(address.split(':').at(-1))] : DATABASE_PORTS;
  demand(result !== 'starting', `${dependency} is starting or recovering, and a reboot would begin that again.`);
  const byServer = seen && !seen.pooler && !gaveUpWaiting(seen);
  const reached = byServer && (result === 'ok' || result === 'full' || result === 'statement-timeout');
  const own = result === 'auth' || result === 'tls';
  demand(
    reached || (!own && othersHaveLostIt(dependency, ports, evidence)),
    `RDS says that ${dependency} is available, and only Pizarra's probe cannot connect (${result ?? 'it did not run'}). Check the probe's network and credentials.`,
  );
}
