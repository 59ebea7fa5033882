import { expect, it } from 'vitest';
import { MENDS, runFixes } from './outage.ts';

it('tells an undo as an undo, with no cause that had to hold', async () => {
  const run = await runFixes({ mend: MENDS });
  const undo = await run.approve(await run.undo(await run.approve(await run.raise('shop'))));
  const report = await run.api.report(undo.id);
  for (const words of [
    '| Proposed the undo of `mend`: ',
    'Pizarra proposed the undo of `mend`: ',
    '| The request for approval was sent |',
    '| Checked again, and found nothing against the action |',
  ])
    expect(report).toContain(words);
});

it('dates what happened before, and says that a follower waits', async () => {
  const run = await runFixes({ first: 'exit 1', second: MENDS }, { names: ['shop', 'cart'] });
  const [leader, follower] = [await run.raise('shop'), await run.raise('cart')];
  expect(await run.api.report(follower.id)).toMatch(/Status:\*\* waiting for another[\s\S]*No action has run yet/);
  const next = await run.settled((await run.approve(leader)).next);
  expect(await run.api.report(next.id)).toMatch(/Earlier: first failed at \d{4}-\d\d-\d\d \d\d:\d\d UTC/);
});
