// Loaded on demand. It must import no schema, or the bundler would run that before ../no-eval.ts.
import uPlot from 'uplot';
import type { Points, Series } from '../../shared/evidence/metrics.ts';
import { periodOf } from '../../shared/metrics/period.ts';
import { axisLabel, scaleFor, type Unit } from '../../shared/metrics/units.ts';
import { brief } from '../format.ts';

/** A moment drawn across every chart. */
export interface Mark {
  readonly kind: 'alarm' | 'action';
  readonly at: string;
}

const FONT = '11px Inter, system-ui, sans-serif';

/** Draws one series to fill `frame`, and returns what removes it. */
export function drawChart(
  frame: HTMLElement,
  { points, baseline }: Series,
  unit: Unit,
  marks: readonly Mark[],
  onPoint: (point: Points[number] | undefined) => void,
): () => void {
  // Asked for at each draw, so that the chart follows the theme.
  const colour = (name: string) => () => getComputedStyle(frame).getPropertyValue(`--chart-${name}`);
  // Drawn in the unit of its largest value, so that the ticks are round numbers of that unit.
  const { suffix, per } = scaleFor(
    unit,
    Math.max(baseline?.median ?? 0, ...points.map(([, value]) => Math.abs(value))),
  );
  const usual = baseline && baseline.median / per;
  const [times, values] = withGaps(points.map(([time, value]) => [time, value / per]));
  const moments = marks.map(({ kind, at }) => ({ kind, time: Date.parse(at) / 1000 }));
  const [from, to] = timeRange(times, moments);
  const size = () => ({ width: frame.clientWidth, height: frame.clientHeight });
  const axis = { font: FONT, stroke: colour('text'), ticks: { show: false }, gap: 4 };

  function drawRules(plot: uPlot) {
    const { left, top, width, height } = plot.bbox;
    const rule = (name: string, dash: number[], x: number, y: number, toX: number, toY: number) => {
      plot.ctx.save();
      Object.assign(plot.ctx, { strokeStyle: colour(name)(), lineWidth: 1.25 * uPlot.pxRatio });
      plot.ctx.setLineDash(dash.map((length) => length * uPlot.pxRatio));
      plot.ctx.stroke(new Path2D(`M${x} ${y}L${toX} ${toY}`));
      plot.ctx.restore();
    };
    if (usual !== undefined) {
      const y = plot.valToPos(usual, 'y', true);
      rule('text', [1, 3], left, y, left + width, y);
    }
    for (const { kind, time } of moments.filter(({ time }) => time >= from && time <= to)) {
      const x = plot.valToPos(time, 'x', true);
      rule(kind, kind === 'alarm' ? [4, 3] : [], x, top, x, top + height);
    }
  }

  function reportCursor({ cursor: { idx } }: uPlot) {
    onPoint(typeof idx === 'number' ? points.find(([time]) => time === times[idx]) : undefined);
  }

  const plot = new uPlot(
    {
      ...size(),
      padding: [8, 12, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false, y: false } },
      scales: {
        x: { range: [from, to] },
        y: { range: (_, min, max) => [Math.min(0, min), Math.max(0, max, usual ?? 0) * 1.1 || 1] },
      },
      axes: [
        { ...axis, size: 22, space: 64, grid: { show: false }, values: '{HH}:{mm}' },
        {
          ...axis,
          size: 36 + 6 * suffix.length,
          space: 28,
          label: axisLabel(unit),
          labelFont: FONT,
          labelSize: 14,
          grid: { stroke: colour('grid'), width: 1 },
          values: (_, ticks) => ticks.map((tick) => brief(tick) + suffix),
        },
      ],
      series: [{}, { stroke: colour('line'), fill: colour('fill'), width: 1.75, points: { filter: lonePoints } }],
      hooks: { draw: [drawRules], setCursor: [reportCursor] },
    },
    [times, values],
    frame,
  );

  const resizes = new ResizeObserver(() => plot.setSize(size()));
  resizes.observe(frame);
  const theme = matchMedia('(prefers-color-scheme: dark)');
  const redraw = () => plot.redraw();
  theme.addEventListener('change', redraw);
  return () => {
    theme.removeEventListener('change', redraw);
    resizes.disconnect();
    plot.destroy();
  };
}

/** A period with no data breaks the line: drawing through it would show values that nobody measured. */
function withGaps(points: Points): [number[], (number | null)[]] {
  const steps = points.map(([time], index) => time - (points[index - 1]?.[0] ?? -Infinity));
  // Later looks may use longer steps than the first did.
  const period = Math.max(periodOf(points) ?? Infinity, periodOf(points.slice(-5)) ?? 0);
  const rows = points.flatMap(([time, value], index): [number, number | null][] => {
    const afterGap = index > 0 && (steps[index] ?? 0) > period * 1.5;
    return afterGap
      ? [
          [time - period, null],
          [time, value],
        ]
      : [[time, value]];
  });
  return [rows.map(([time]) => time), rows.map(([, value]) => value)];
}

/** A point between two gaps is on no line, so it gets a dot. */
function lonePoints({ data }: uPlot): number[] {
  const values = [...(data[1] ?? [])];
  const has = (index: number) => typeof values[index] === 'number';
  return [...values.keys()].filter((index) => has(index) && !has(index - 1) && !has(index + 1));
}

/** The data's span, widened to take in each mark that is near enough not to squash it. */
function timeRange(times: readonly number[], moments: readonly { time: number }[]): [number, number] {
  const [first = 0, last = 0] = [times[0], times.at(-1)];
  const reach = Math.max(last - first, 3600);
  const near = moments.map(({ time }) => time).filter((time) => time > first - reach && time < last + reach);
  const to = Math.max(last, ...near);
  const from = Math.min(first, ...near, to - 300);
  return [from, to + (to - from) * 0.02];
}
