import { commandLine } from '../../shared/commands.ts';
import type { Notice } from '../../shared/contract/notice.ts';
import { deliverNotice } from '../notices/deliver.ts';
import type { Runtime } from '../runtime.ts';
import type { Agent } from './agents.ts';
import { changeLedger, type Ledger } from './ledger.ts';

/** False when there are channels and none of them took it. */
export async function tellPeople(
  { config, deployment, redactor, log }: Runtime,
  agent: Agent,
  { urgency, title, lines }: Pick<Notice, 'urgency' | 'title' | 'lines'>,
): Promise<boolean> {
  const { account, region, consoleUrl } = deployment;
  const notice: Notice = {
    kind: 'agent',
    thread: `agent:${agent.name}`,
    urgency,
    title,
    lines: redactor.value(agent.description ? [...lines, `${agent.name}: ${agent.description}`] : lines),
    services: [],
    account,
    region,
    link: consoleUrl && `${consoleUrl.replace(/\/$/, '')}/#/agents/${agent.name}`,
  };
  const deliveries = await deliverNotice(notice, config);
  for (const { channel, ok, detail } of deliveries) {
    if (!ok) log.error('A notice about an agent was not delivered.', { agent: agent.name, channel, detail });
  }
  return deliveries.length === 0 || deliveries.some(({ ok }) => ok);
}

/** Tells people of a pause. It stays untold until that has worked, and the sweeper tries again. */
export async function tellOfPause(runtime: Runtime, agent: Agent, { pause }: Ledger): Promise<void> {
  if (!pause || pause.told) return;
  const told = await tellPeople(runtime, agent, {
    urgency: 'page',
    title: `The agent ${agent.name} is paused`,
    lines: [
      ...pause.violations.map(({ guard, reason }) => `${guard}: ${reason}`),
      `It stays paused until someone runs: ${commandLine(`agent resume ${agent.name}`, runtime.deployment)}`,
    ],
  });
  if (!told) return;
  await changeLedger(runtime, agent.name, (ledger) =>
    ledger.pause?.run === pause.run ? { ...ledger, pause: { ...ledger.pause, told } } : undefined,
  );
}
