import fc from 'fast-check';
import { expect, it } from 'vitest';
import { escapeText, firstLines, shownLines } from '../../../functions/slack/blocks.ts';
import { BACKGROUND_SIZE } from '../../../functions/slack/post-request.ts';
import { requestMessage } from '../../../functions/slack/request-message.ts';
import { buttonsOf, faultOf, textsIn, wordsOf } from './slack-server.ts';
import { askInSlack } from './slack-shop.ts';

const piece = fc.constantFrom('a', ' ', '&', '<!channel>', '"', '\n', '\u0007', '語', '😀');
const line = fc.tuple(piece, piece, fc.oneof(fc.nat(20), fc.nat(900))).map(([a, b, count]) => (a + b).repeat(count));
const lines = fc.oneof(fc.array(line, { maxLength: 4 }), fc.array(piece, { minLength: 60, maxLength: 3000 }));

it('is always a message that Slack takes, with no live markup, and has Approve only beside the whole plan', async () => {
  const { engine, incident, slack } = await askInSlack();
  const { runtime } = engine;
  const board = await runtime.boards.open(incident.id);
  const seen = new Set();
  const check = (summary, details, sideEffects, background, reasons) => {
    const proposal = { ...incident.proposal, summary, details, sideEffects };
    const approvals = reasons.slice(0, 9).map((reason) => ({ by: 'ana@example.com', at: '', reason }));
    const all = (family) => (family === 'approval' ? approvals : board.all(family));
    const log = { id: board.id, state: { ...board.state, proposal }, entries: board.entries, all };
    const frame = { title: `shop: ${summary}`, background: firstLines(background, BACKGROUND_SIZE), facts: [] };
    const message = requestMessage(runtime, log, proposal, slack.bot, frame);

    expect(faultOf(message)).toBeUndefined();
    expect(textsIn(message.blocks).filter(({ type, text }) => type !== 'plain_text' || /[<>]/.test(text))).toEqual([]);
    const mayApprove = buttonsOf(message).some(({ action_id }) => action_id === 'approve');
    seen.add(mayApprove);
    const words = wordsOf(message);
    const owed = mayApprove ? shownLines([summary, ...details, ...sideEffects]) : ['too long'];
    expect(owed.filter((one) => !words.includes(escapeText(one)))).toEqual([]);
  };
  fc.assert(fc.property(line, lines, lines, lines, lines, check), { seed: 1, numRuns: 300 });
  expect(seen.size).toBe(2);
});
