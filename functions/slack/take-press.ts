import { isDeepStrictEqual } from 'node:util';
import { messageOf, Refusal } from '../../shared/errors.ts';
import { openingOf } from '../../shared/incident/view.ts';
import { decide } from '../api/decide.ts';
import { slackCaller } from '../approvers/people.ts';
import { persist } from '../notices/persist.ts';
import { servicesAffected } from '../resources/of-incident.ts';
import type { Runtime } from '../runtime.ts';
import type { Board } from '../storage/boards.ts';
import { message, section } from './blocks.ts';
import { type Bot, botsIn, hasButtons, signingSecretsIn } from './bots.ts';
import { type Press, pressIn } from './buttons.ts';
import { PATIENTLY } from './keep-current.ts';
import { wholePlan } from './plan.ts';
import { addPost, type Post, posts } from './posts.ts';
import { refuseReplay } from './replays.ts';
import { type SignedRequest, signersOf } from './signature.ts';
import { updatePosts } from './update-posts.ts';
import { callSlack } from './web-api.ts';

type Apps = ReturnType<typeof botsIn>;

/**
 * Decides as the press says, and shows in Slack what came of it. It throws only for a request that is not Slack's own:
 * one that is unsigned, stale or replayed.
 */
export async function takePress(runtime: Runtime, request: SignedRequest): Promise<void> {
  const { config, log } = runtime;
  // Checked again, as this may run later and elsewhere, and must know which app signed it.
  const signers = await signersOf(request, signingSecretsIn(config), runtime.now());
  const apps = botsIn(config).filter(
    ({ channel }) => hasButtons(channel) && signers.some((one) => isDeepStrictEqual(one, channel.signingSecret)),
  );
  const press = pressIn(Buffer.from(request.body, 'base64'));
  if (!press) return;

  const whyNot = await refuseReplay(runtime, request).then(
    () => decideBy(runtime, press, apps).then(() => undefined, explain),
    (error: unknown) => (error instanceof Refusal ? Promise.reject(error) : explain(error)),
  );
  const bot = (apps.find(({ channel }) => channel.channel === press.channel) ?? apps[0])?.channel;
  await Promise.all([
    whyNot && bot && tellPresser(runtime, bot, press, whyNot),
    press.incident && updatePosts(runtime, press.incident, PATIENTLY),
  ]);

  function explain(error: unknown): string {
    const fields = { incident: press?.incident, member: press?.user, reason: messageOf(error) };
    if (error instanceof Refusal) {
      log.info('A press in Slack did not count.', fields);
      return `That did not count. ${error.message}`;
    }
    log.error('A press in Slack failed.', fields);
    return 'That may not have counted, as Pizarra met an error. If the message does not change, press again.';
  }
}

async function decideBy(runtime: Runtime, press: Press, apps: Apps): Promise<void> {
  const own = apps.filter(({ channel }) => press.teams.every((team) => team === channel.team));
  if (own.length === 0) throw new Refusal(403, 'Only members of the workspace that Pizarra was set up for can decide.');
  const caller = slackCaller(runtime.config, press.user);
  if (!caller) {
    throw new Refusal(403, `Your Slack member ID, ${press.user}, is not under "people" in Pizarra's configuration.`);
  }
  if (!press.incident) throw new Refusal(404, 'That button names no incident.');
  const board = await runtime.boards.open(press.incident);
  const { service } = openingOf(board);
  // Whoever has one team's signing secret must not decide for the services of another. A follow-up also asks those who
  // were told of the incident before it.
  const known = (await posts(runtime.control).get(board.id)) ?? [];
  const told = botsIn(runtime.config, servicesAffected(runtime, board)).map(({ id }) => id);
  const asked = own.filter(({ id }) => told.includes(id) || known.some(({ destination }) => destination === id));
  if (asked.length === 0) throw new Refusal(403, `This Slack app does not take decisions for ${service}.`);
  await adoptPost(runtime, board, press, asked, known);

  const { proposal, outcome } = board.state;
  if (press.request.decision === 'approve' && proposal && !outcome && !wholePlan(runtime, board, proposal)) {
    throw new Refusal(409, 'The plan is too long to show in Slack. Read and approve it in the console or by command.');
  }
  await decide(runtime, board, caller, press.request);
}

/** A message whose posting Slack never confirmed is unknown until someone presses its button. */
async function adoptPost(
  { control }: Runtime,
  board: Board,
  { channel, ts }: Press,
  asked: Apps,
  known: Post[],
): Promise<void> {
  const twin = known.find((post) => post.channel === channel);
  const destination = twin?.destination ?? asked.find((one) => one.channel.channel === channel)?.id;
  if (!channel || !ts || !destination) return;
  const title = `${openingOf(board).service}: approve this plan?`;
  const frame = twin?.frame ?? { title, background: [], facts: [`Incident ${board.id}`] };
  await addPost(control, board.id, { destination, channel, ts, frame, unconfirmed: {} });
}

/** Through the configured API, and never the request's `response_url`, which would let a request choose whom Pizarra calls. */
async function tellPresser({ redactor, log }: Runtime, bot: Bot, { channel, user }: Press, why: string): Promise<void> {
  const text = redactor.text(why);
  const body = { ...message(text, [section(text)]), channel: channel ?? bot.channel, user };
  const { ok, detail } = await persist((signal) => callSlack(bot, 'chat.postEphemeral', body, signal), PATIENTLY);
  if (!ok) log.error('Could not tell a member in Slack why a press did not count.', { member: user, error: detail });
}
