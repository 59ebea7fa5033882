import type { IncidentSummary } from '../../shared/contract/incident.ts';
import { useNow } from '../data/clock.ts';
import { useMayChange, useSignedIn } from '../data/signed-in.ts';
import { textOf } from '../parts/confirm.tsx';
import { FormButton, type Weight } from '../parts/form-button.tsx';
import { standingHolds } from './ended.ts';
import type { ChangeProps } from './props.ts';

interface TakeOverProps extends Pick<ChangeProps, 'change'> {
  incident: IncidentSummary;
  weight?: Weight;
}

export function TakeOver({ incident, change, weight }: TakeOverProps) {
  const { api } = useSignedIn();
  const mayChange = useMayChange(incident.service);
  const isHeld = standingHolds(incident.holds, useNow(10_000)).length > 0;
  return (
    <FormButton
      label="I'm handling this"
      icon="person"
      weight={weight}
      offered={mayChange && (!incident.ending || incident.needsPerson) && !isHeld}
      title={`Take over this incident of ${incident.service}?`}
      verb="Take over"
      send={(form) => change(api.takeOver(incident.id, textOf(form, 'holdFor')))}
    >
      <p class="muted">
        Pizarra withdraws any proposal for this service or for what it blames, and makes no new one, so that it does not
        act while you do. Their alarms page nobody meanwhile. An action that has already started is not stopped.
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
    </FormButton>
  );
}
