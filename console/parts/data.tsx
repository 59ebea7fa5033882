import type { ComponentChildren } from 'preact';
import { whole } from '../../shared/text.ts';
import { wholeWords } from './words.tsx';

/** Labelled values. One that is absent is left out. */
export function Facts({ of }: { of: Record<string, ComponentChildren> }) {
  const present = Object.entries(of).filter(([, value]) => value !== undefined && value !== null && value !== false);
  return (
    <dl class="facts">
      {present.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{typeof value === 'number' ? whole(value) : value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Bulleted when there is more than one. */
export function Lines({ lines }: { lines: readonly string[] }) {
  return (
    <ul class="bullets">
      {lines.map((line) => (
        <li class="prose">{wholeWords(line)}</li>
      ))}
    </ul>
  );
}

interface TableProps {
  label: string;
  columns: readonly string[];
  rows: readonly (readonly ComponentChildren[])[];
}

export function Table({ label, columns, rows }: TableProps) {
  if (rows.length === 0) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard can only scroll what it can focus
    <div class="table" tabIndex={0}>
      <table>
        <caption>{label}</caption>
        <thead>
          <tr>
            {columns.map((column) => (
              <th scope="col">{column}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {row.map((cell) => (
                <td>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** Text from a log, a query or a response, without the characters that could make it read backwards. */
export function Code({ children }: { children: string }) {
  return <pre class="code">{wholeWords(children)}</pre>;
}

interface MeterProps {
  label: string;
  value: number;
  limit: number;
  /** `value of limit` unless given. */
  text?: string;
}

/** How much of a limit is used. */
export function Meter({ label, value, limit, text = `${whole(value)} of ${whole(limit)}` }: MeterProps) {
  const share = limit > 0 ? Math.min(1, value / limit) : 1;
  return (
    <div class={`meter ${share >= 0.9 ? 'bad' : share >= 0.75 ? 'warn' : 'busy'}`}>
      <span class="muted">{label}</span>
      <span>{text}</span>
      <div aria-hidden="true">
        <i style={{ width: `${share * 100}%` }} />
      </div>
    </div>
  );
}
