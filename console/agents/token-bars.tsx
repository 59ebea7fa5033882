import type { AgentStatus } from '../../shared/contract/agents.ts';
import { whole } from '../../shared/text.ts';
import { now } from '../data/clock.ts';
import { clockTime } from '../format.ts';

/** Tokens per iteration for each run, oldest first, against the baseline. */
export function TokenBars({ agent: { runs, baseline } }: { agent: AgentStatus }) {
  const bars = runs.map((run) => ({ ...run, mean: run.tokens / Math.max(1, run.iterations) })).reverse();
  // A run whose model never answered has no iterations to measure.
  const latest = bars.findLast(({ iterations, tokens }) => iterations > 0 || tokens > 0)?.mean ?? 0;
  const top = Math.max(1, (baseline ?? 0) * 1.5, ...bars.map(({ mean }) => mean));
  const height = (tokens: number) => ({ height: `${(tokens / top) * 100}%` });
  const growth = baseline ? Math.round((latest / baseline - 1) * 100) : undefined;

  return (
    <figure class="padded tokens">
      <figcaption>
        <p class="label">Tokens per iteration</p>
        <p class="line">
          <strong>{whole(latest)}</strong>
          {growth !== undefined && <span>{`${growth < 0 ? '−' : '+'}${Math.abs(growth)}%`}</span>}
        </p>
        <p class="legend muted small">
          {baseline === null ? (
            'Five runs will set its baseline'
          ) : (
            <span class="key-baseline">Baseline {whole(baseline)}</span>
          )}
        </p>
      </figcaption>
      {/* The table of runs gives the same in words. */}
      <div class="bars" aria-hidden="true">
        {bars.map(({ id, at, mean, violations }) => (
          <i
            key={id}
            class={violations.length > 0 ? 'flagged' : undefined}
            style={height(mean)}
            title={`${whole(mean)} at ${clockTime(at, now())}`}
          />
        ))}
        {baseline !== null && <span style={height(baseline)} />}
      </div>
    </figure>
  );
}
