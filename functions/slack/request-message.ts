import { commandLine } from '../../shared/commands.ts';
import type { IncidentLog } from '../../shared/incident/board.ts';
import { nameOfFix } from '../../shared/incident/follow-up.ts';
import type { Proposal } from '../../shared/incident/proposal.ts';
import { openingOf } from '../../shared/incident/view.ts';
import type { Runtime } from '../runtime.ts';
import { consoleLink, firstLines, footer, header, message, sections } from './blocks.ts';
import { type Bot, hasButtons } from './bots.ts';
import { buttons } from './buttons.ts';
import { wholePlan } from './plan.ts';
import type { Frame } from './posts.ts';
import { standingOf } from './standing.ts';

const STANDING_SIZE = 1200;
const SUMMARY_SIZE = 1000;

/** A request for approval, as it should read now. */
export function requestMessage(runtime: Runtime, log: IncidentLog, proposal: Proposal, bot: Bot, frame: Frame) {
  const { verdict, lines } = standingOf(runtime, log, proposal);
  const title = verdict ? `${openingOf(log).service}: ${nameOfFix(proposal)} ${verdict}` : frame.title;
  const plan = wholePlan(runtime, log, proposal);
  const standing = sections(firstLines(lines, STANDING_SIZE));
  const elsewhere = `${frame.link ? 'in the console, or ' : ''}with: ${commandLine(`approve ${log.id}`, runtime.deployment)}`;
  const tooLong = [
    ...firstLines([`Proposed: ${proposal.summary}`], SUMMARY_SIZE),
    `The plan is too long to show here.${verdict ? '' : ` Read and approve it ${elsewhere}`}`,
  ];
  const asking = hasButtons(bot)
    ? buttons(log.id, proposal, plan !== undefined)
    : sections(plan ? [`Decide ${elsewhere}`] : []);

  return message(title, [
    header(title),
    // Once it is decided, the news comes first. Until then, the count stands by the buttons.
    ...(verdict ? standing : []),
    ...sections(frame.background),
    { type: 'divider' },
    ...(plan ?? sections(tooLong)),
    ...(verdict ? [] : [...standing, ...asking]),
    ...consoleLink(frame.link),
    ...footer(frame.facts),
  ]);
}
