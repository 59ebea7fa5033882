import { useState } from 'preact/hooks';
import { isFinal } from '../../shared/incident/records.ts';
import { useSignedIn } from '../data/signed-in.ts';
import { Confirm, textOf } from '../parts/confirm.tsx';
import { Icon } from '../parts/icon.tsx';
import type { ChangeProps } from './props.ts';

export function TakeOver({ incident, change }: ChangeProps) {
  const { api, session } = useSignedIn();
  const [asking, setAsking] = useState(false);
  const offered = session.mayDecide && !isFinal(incident.status) && !incident.takenOver;

  return (
    <>
      {offered && (
        <button type="button" class="button take-over" onClick={() => setAsking(true)}>
          <Icon name="person" />
          I'm handling this
        </button>
      )}
      {asking && (
        <Confirm
          title="Take over this incident?"
          verb="Take over"
          send={(form) => change(api.takeOver(incident.id, textOf(form, 'holdFor')))}
          onClose={() => setAsking(false)}
        >
          <p class="muted">
            Pizarra withdraws any proposal for this service or for what it blames, and makes no new one, so that it does
            not act while you do. Their alarms page nobody meanwhile. An action that has already started is not stopped.
          </p>
          <label class="field">
            Hold new proposals for
            <select name="holdFor">
              <option value="30m">30 minutes</option>
              <option value="1h" selected>
                1 hour
              </option>
              <option value="4h">4 hours</option>
              <option value="12h">12 hours</option>
            </select>
          </label>
        </Confirm>
      )}
    </>
  );
}
