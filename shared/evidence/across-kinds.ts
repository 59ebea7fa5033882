import { KIND_EVIDENCE } from '../../kinds/parts/evidence.ts';
import type { DatabaseData } from './database.ts';
import type { Evidence } from './evidence.ts';
import type { KindEvidence, PlatformReport } from './kind-evidence.ts';

export type DatabaseCheck = Evidence & { data: DatabaseData };

function kindOf({ data }: Pick<Evidence, 'data'>): KindEvidence | undefined {
  return KIND_EVIDENCE.find(({ schema }) => schema.shape.kind.value === data?.kind);
}

/** The direct checks of databases, whatever their engine. */
export function databaseChecks(evidence: readonly Evidence[]): DatabaseCheck[] {
  return evidence.filter((item): item is DatabaseCheck => kindOf(item)?.isDatabase === true);
}

export function platformReports(evidence: readonly Evidence[], subject: string): PlatformReport[] {
  return evidence.flatMap(
    (item) => (item.subject === subject && item.data && kindOf(item)?.report?.(item.data, item.ok)) || [],
  );
}

export function suggestsOwnFault(look: Pick<Evidence, 'data'>): boolean {
  return (look.data && kindOf(look)?.ownFault?.(look.data)) === true;
}

export function backlogIn(item: Evidence): number | undefined {
  return item.data && kindOf(item)?.backlog?.(item.data);
}

export function provableAt(item: Evidence, action: string): string | undefined {
  return item.data && kindOf(item)?.provableAt?.(item.data, action);
}
