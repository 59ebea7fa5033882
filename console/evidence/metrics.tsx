import { useEffect, useRef, useState } from 'preact/hooks';
import type { DataOf, Evidence } from '../../shared/evidence/evidence.ts';
import type { Points, Series } from '../../shared/evidence/metrics.ts';
import { continued, keyOf } from '../../shared/metrics/later.ts';
import { statisticWords } from '../../shared/metrics/statistic-words.ts';
import { unitOf } from '../../shared/metrics/unit-of.ts';
import { measure, type Unit } from '../../shared/metrics/units.ts';
import { Badge } from '../parts/badge.tsx';
import { useFirst } from '../parts/disclosure.tsx';
import { Time } from '../parts/time.tsx';
import type { Mark } from './chart.ts';
import { citedFirst } from './cited.ts';

interface MetricsViewProps {
  data: DataOf<'metrics'>;
  query: string | undefined;
  /** The same probe's later looks, which show what followed the action. */
  later: readonly Evidence[];
  paths: readonly string[];
  marks: readonly Mark[];
}

export function MetricsView({ data, query, later, paths, marks }: MetricsViewProps) {
  const [shown, toggle] = useFirst(4, citedFirst(data.series, 'data.series', paths), 'metrics');
  return (
    <>
      <p class="legend small muted">
        {marks.map(({ kind, at }) => (
          <span class={`key-${kind}`}>
            {kind === 'alarm' ? 'Alarm' : 'Action'} <Time at={at} />
          </span>
        ))}
        <span class="key-baseline">Usual level</span>
      </p>
      <div class="charts">
        {shown.map(({ item, cited }) => (
          <Metric
            key={keyOf(item)}
            series={continued(item, later)}
            unit={unitOf(item, query)}
            cited={cited}
            marks={marks}
          />
        ))}
      </div>
      {toggle}
    </>
  );
}

interface MetricProps {
  series: Series;
  unit: Unit;
  cited: boolean;
  marks: readonly Mark[];
}

function Metric({ series, unit, cited, marks }: MetricProps) {
  const frame = useRef<HTMLDivElement>(null);
  const [pointed, setPointed] = useState<Points[number]>();
  const [failed, setFailed] = useState(false);

  // Each refresh brings equal data in new objects, and drawing again would drop the cursor.
  const drawn = JSON.stringify([series, marks]);
  useEffect(() => {
    const element = frame.current;
    if (!element) return;
    const removal = import('./chart.ts')
      .then(({ drawChart }) => drawChart(element, series, unit, marks, setPointed))
      .catch(() => setFailed(true));
    return () => void removal.then((remove) => remove?.());
  }, [drawn]);

  const statistic = statisticWords(series);
  const point = pointed ?? series.points.at(-1);
  const values = series.points.map(([, value]) => value);
  const range = `${series.name} ranged from ${measure(Math.min(...values), unit)} to ${measure(Math.max(...values), unit)}`;
  return (
    <figure class="metric">
      <figcaption>
        <p class="line">
          <strong>{series.name}</strong>
          {cited && <Badge tone="busy" label="Cited" />}
          {point && <strong class="pushed">{measure(point[1], unit)}</strong>}
        </p>
        <p class="line spread muted small">
          <span class="dotted">
            <span>{series.component}</span>
            {statistic && <span>{statistic}</span>}
            {series.baseline && <span>usually {measure(series.baseline.median, unit)}</span>}
          </span>
          {point && <Time at={point[0] * 1000} />}
        </p>
      </figcaption>
      {point && !failed ? (
        <div ref={frame} class="chart" role="img" aria-label={range} />
      ) : (
        <p class="chart blank muted small">{point ? `The chart did not load. ${range}.` : 'No data points'}</p>
      )}
    </figure>
  );
}
