import { alarmEvent, alertGroup } from '../support/alarm-event.ts';

/** A caller tries again until it has an answer, as EventBridge and a person both would. */
export async function insist(chaos, call, { tries = 50, ...process } = {}) {
  for (let n = 0; n < tries; n++) {
    const answer = await chaos.inProcess('api', call, process).then(
      (value) => ({ value }),
      (error) => ({ error }),
    );
    if (!answer.error || answer.error.status < 500) return answer.value;
  }
}

/** A story's monitoring system. It keeps the truth that Pizarra is held against: which alarms fire, and since when. */
export function createSender(story, { api, chaos }) {
  const firing = new Map();
  const accepted = new Set();
  const deliver = (payload, options) => insist(chaos, () => api.deliverAlarm(payload), options);
  const payloadOf = (name, fires, at) =>
    story.sender === 'cloudwatch'
      ? alarmEvent(name, fires ? 'ALARM' : 'OK', at)
      : // Always the same startsAt, as an alert that lapses and fires again keeps its old one.
        alertGroup({ alertname: name, ...(fires ? {} : { status: 'resolved', endsAt: at }) });

  return {
    firing,
    accepted,
    async raise(name, { tries, ahead = 0 } = {}) {
      const since = Date.now();
      const payload = payloadOf(name, true, new Date(since + ahead));
      // Chance alone seldom leaves an incident with no execution and no redelivery to start one.
      const diesAt = tries === 1 && story.copies === 1 ? 'StartExecution' : undefined;
      const answers = await Promise.all(
        Array.from({ length: story.copies }, () => deliver(payload, { tries, diesAt, ahead })),
      );
      if (!answers.some(Boolean)) return;
      accepted.add(name);
      firing.set(name, { since, payload });
    },
    clear(name, { dated = 0, ahead = 0 } = {}) {
      firing.delete(name);
      return deliver(payloadOf(name, false, new Date(Date.now() + dated + ahead)), { ahead });
    },
    resend: () => Promise.all([...firing.values()].map(({ payload }) => deliver(payload))),
  };
}
