import type { ComponentChildren } from 'preact';
import type { Block, Fact, Item, View } from '../../shared/views/view.ts';
import { blocksOf, factsOfView } from '../../shared/views/view-of.ts';
import { Badge } from '../parts/badge.tsx';
import { Code, Facts, Meter, Table } from '../parts/data.tsx';
import { Time } from '../parts/time.tsx';
import { wholeWords } from '../parts/words.tsx';

export function GenericView({ view }: { view: View }) {
  const facts = factsOfView(view);
  return (
    <>
      {facts.length > 0 && <Facts of={Object.fromEntries(facts.map(({ label, value }) => [label, drawn(value)]))} />}
      {blocksOf(view).map((block) => (
        <BlockView block={block} />
      ))}
    </>
  );
}

function drawn(fact: Fact): ComponentChildren {
  if (typeof fact === 'string') return wholeWords(fact);
  if (typeof fact !== 'object') return fact;
  return 'code' in fact ? <code>{wholeWords(fact.code)}</code> : <Time at={fact.at} />;
}

function BlockView({ block }: { block: Block }) {
  if ('code' in block) return <Code>{block.code}</Code>;
  if ('note' in block) return <p class="muted small">{block.note}</p>;
  if ('meter' in block) return <Meter label={block.meter} value={block.value} limit={block.limit} text={block.text} />;
  if ('table' in block)
    return <Table label={block.table} columns={block.columns} rows={block.rows.map((row) => row.map(drawn))} />;
  return (
    <div>
      <p class="label">{block.list}</p>
      <Items items={block.items} />
    </div>
  );
}

function Items({ items }: { items: readonly Item[] }) {
  return (
    <ul class="happenings">
      {items.map(({ text, flag, at, details = [], code, items: inner = [] }) => (
        <li>
          {wholeWords(text)} {flag && <Badge tone="warn" icon="warning" label={flag} />}
          {(at || details.some(Boolean)) && (
            <p class="muted small dotted">
              {at && <Time at={at} />}
              {details.map((detail) => detail && <span>{wholeWords(detail)}</span>)}
            </p>
          )}
          {code && <Code>{code}</Code>}
          {inner.length > 0 && <Items items={inner} />}
        </li>
      ))}
    </ul>
  );
}
