import type { DataOf } from '../../shared/evidence/evidence.ts';
import type { LogPattern } from '../../shared/evidence/logs.ts';
import { plural, sentenceCase, whole } from '../../shared/text.ts';
import { routesTable } from '../../shared/views/routes.ts';
import { Badge, type Tone } from '../parts/badge.tsx';
import { Code, Facts } from '../parts/data.tsx';
import { useFirst } from '../parts/disclosure.tsx';
import { Time } from '../parts/time.tsx';
import { wholeWords } from '../parts/words.tsx';
import { citedFirst } from './cited.ts';
import { GenericView } from './generic-view.tsx';

const LEVEL_TONES: Record<LogPattern['level'], Tone> = { fatal: 'bad', error: 'bad', warn: 'warn', info: 'plain' };

export function LogsView({ data, paths }: { data: DataOf<'logs'>; paths: readonly string[] }) {
  const [patterns, toggle] = useFirst(4, citedFirst(data.patterns, 'data.patterns', paths), 'patterns');
  return (
    <>
      <Facts
        of={{
          Source: <code>{data.source}</code>,
          'Errors in the incident': data.errors,
          'Lines read in all': data.lines,
        }}
      />
      {patterns.map(({ item, cited }) => (
        <Pattern pattern={item} cited={cited} />
      ))}
      {toggle}
      {data.routes && <GenericView view={{ blocks: [routesTable(data.routes)] }} />}
      {data.tail && <Code>{data.tail.join('\n')}</Code>}
    </>
  );
}

function Pattern({ pattern, cited }: { pattern: LogPattern; cited: boolean }) {
  const during = pattern.count - pattern.before;
  return (
    <div class="pattern">
      <p class="line">
        <strong>{during > 0 ? `${whole(during)} ×` : 'Only before the incident'}</strong>
        <Badge tone={LEVEL_TONES[pattern.level]} label={sentenceCase(pattern.level)} />
        {cited && <Badge tone="busy" label="Cited" />}
        {pattern.signature && <span class="muted small">{pattern.signature.replaceAll('-', ' ')}</span>}
      </p>
      <Code>{pattern.pattern}</Code>
      {pattern.example !== pattern.pattern && (
        <p class="muted small">
          For example <code>{wholeWords(pattern.example)}</code>
        </p>
      )}
      {pattern.frame && (
        <p class="muted small">
          Thrown at <code>{wholeWords(pattern.frame)}</code>
        </p>
      )}
      <p class="muted small dotted">
        {pattern.firstAt && (
          <span>
            First <Time at={pattern.firstAt} />
          </span>
        )}
        {pattern.lastAt && pattern.count > 1 && (
          <span>
            last <Time at={pattern.lastAt} />
          </span>
        )}
        {pattern.before > 0 && (
          <span>
            {whole(pattern.before)} {during > 0 && 'more '}before the incident
          </span>
        )}
        {pattern.healthyAfter > 0 && <span>{plural(pattern.healthyAfter, 'healthy line')} since</span>}
      </p>
    </div>
  );
}
