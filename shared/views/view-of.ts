import { KIND_VIEW } from '../../kinds/parts/view.ts';
import type { Evidence, EvidenceData } from '../evidence/evidence.ts';
import { COMMON_VIEWS } from './common-views.ts';
import type { Block, View, Views } from './view.ts';

const VIEWS: Views = Object.assign({}, COMMON_VIEWS, ...KIND_VIEW);

/** Logs and metrics have none, as each reader draws those in its own way. */
export function viewOf({ data, tool }: Pick<Evidence, 'data' | 'tool'>): View | undefined {
  if (!data) return undefined;
  const draw = VIEWS[data.kind] as ((data: EvidenceData, tool: string) => View) | undefined;
  return draw?.(data, tool);
}

/** The blocks that have something to show. */
export function blocksOf({ blocks = [] }: View): Block[] {
  return blocks.flatMap((block) => {
    const isEmpty =
      !block || ('rows' in block && block.rows.length === 0) || ('items' in block && block.items.length === 0);
    return isEmpty ? [] : block;
  });
}

export function factsOfView({ facts = {} }: View) {
  return Object.entries(facts).flatMap(([label, value]) =>
    value === undefined || value === false ? [] : { label, value },
  );
}
