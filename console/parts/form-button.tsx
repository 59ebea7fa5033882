import type { ComponentProps } from 'preact';
import { useState } from 'preact/hooks';
import { Confirm } from './confirm.tsx';
import { Icon, type IconName } from './icon.tsx';

interface FormButtonProps extends Omit<ComponentProps<typeof Confirm>, 'onClose'> {
  label: string;
  icon: IconName;
  /** A form that is open outlives its button, so that the server can say what happened meanwhile. */
  offered: boolean;
  weight?: Weight;
}

/** How much a button draws the eye. */
export type Weight = 'primary' | 'usual' | 'quiet';

/** A button that opens a form. */
export function FormButton({ label, icon, offered, weight = 'usual', ...form }: FormButtonProps) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      {offered && (
        <button type="button" class={`button ${weight}`} onClick={() => setAsking(true)}>
          <Icon name={icon} />
          {label}
        </button>
      )}
      {asking && <Confirm {...form} onClose={() => setAsking(false)} />}
    </>
  );
}
