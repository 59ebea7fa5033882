import { expect, it } from 'vitest';

/** Plans an action and starts it. `undo` is then its reverse, and `blind` the reverse where the reply was lost. */
export async function ran(action, { evidence, meanwhile } = {}) {
  const done = await action.plan(evidence);
  await meanwhile?.();
  const started = await action.start(done);
  return { done, started, undo: action.reverse(done, started), blind: action.reverse(done) };
}

/** Plans an undo, runs it, and gives how it ended. */
export async function runUndo(undo) {
  const plan = await undo.plan();
  expect(plan.declined).toBeUndefined();
  const started = await undo.start(plan);
  return started.result === 'running' ? undo.poll(plan, started) : started;
}

/**
 * What holds for every reverse. `stage` makes a resource and gives its `action`, any `evidence` that the plan needs,
 * `state` to read what the action changes, and `settle` to finish what AWS would finish by itself.
 * `changes` are what someone else may do to the staged resource, by the words in which the undo must tell of it.
 */
export function undoContract(aws, stage, changes) {
  const writes = () => aws.calls.filter(({ action }) => !/:(Describe|Get|List|Lookup)/.test(action)).length;

  async function afterTheAction() {
    const staged = await stage();
    const before = await staged.state();
    const run = await ran(staged.action, staged);
    await staged.settle?.();
    expect(await staged.state()).not.toEqual(before);
    return { ...staged, ...run, before, staged };
  }

  it('puts back what was there, and does so once', async () => {
    const { done, undo, state, settle, before } = await afterTheAction();
    const plan = await undo.plan();
    expect([done.undo.possible, plan.undo.possible, plan.target]).toEqual([true, false, done.target]);
    expect((await undo.poll(plan, { minutesLater: 2 })).result).toBe('failed');
    const started = await undo.start(plan);
    await settle?.();
    expect([(await undo.poll(plan, started)).result, await state()]).toEqual(['succeeded', before]);
    expect([await undo.plan(), (await undo.start(plan)).result]).toEqual([{ declined: expect.any(String) }, 'refused']);
  });

  it('goes by the plan where the reply to the start was lost', async () => {
    const { blind, state, settle, before } = await afterTheAction();
    await blind.start(await blind.plan());
    await settle?.();
    expect(await state()).toEqual(before);
  });

  it('declines where the action never took hold', async () => {
    const { action, evidence } = await stage();
    expect((await action.reverse(await action.plan(evidence)).plan()).declined).toContain('nothing to undo');
  });

  it('leaves alone a resource that the configuration has named since', async () => {
    const { action, done, started } = await afterTheAction();
    const undo = action.reverse({ ...done, target: `${done.target}-old` }, started);
    expect((await undo.plan()).declined).toContain('The configuration now names');
  });

  it.each(Object.entries(changes))('is declined, and refused once approved: %s', async (words, change) => {
    const { undo, staged } = await afterTheAction();
    const plan = await undo.plan();
    await change(staged);
    const before = writes();
    const saying = expect.stringContaining(words);
    expect([await undo.plan(), await undo.start(plan), writes()]).toEqual([
      { declined: saying },
      { result: 'refused', detail: saying },
      before,
    ]);
  });
}
