import type { Column } from '../../shared/report/track-record.ts';
import { useFirst } from '../parts/disclosure.tsx';
import { Section } from '../parts/section.tsx';

const ROWS_AT_FIRST = 12;

interface FigureTableProps<Row> {
  title: string;
  aside?: string;
  /** The heading of the rows' names. */
  named: string;
  rows: readonly Row[];
  nameOf(row: Row): string;
  columns: readonly Column<Row>[];
}

/** On a phone each row becomes a block, and each cell shows its column's heading. */
export function FigureTable<Row extends { service: string }>(props: FigureTableProps<Row>) {
  const { title, aside, named, rows, nameOf, columns } = props;
  const [shown, toggle] = useFirst(ROWS_AT_FIRST, rows, 'rows', title);
  if (rows.length === 0) return null;
  return (
    <Section title={title} aside={aside}>
      <div class="card figure-table">
        <table>
          <thead>
            <tr>
              {['Service', named, ...columns.map(([heading]) => heading)].map((heading) => (
                <th scope="col">{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row) => (
              <tr>
                <th scope="row">{row.service}</th>
                <th scope="row">{nameOf(row)}</th>
                {columns.map(([heading, cellOf]) => (
                  <td data-heading={heading}>{cellOf(row)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
        {toggle}
      </div>
    </Section>
  );
}
