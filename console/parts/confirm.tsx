import type { ComponentChildren } from 'preact';
import { useEffect, useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { isBlank } from '../../shared/text.ts';
import { useRequest } from '../data/use-request.ts';
import { Refused } from './callout.tsx';

const DOUBLE_TAP_MS = 500;

interface ConfirmProps {
  title: string;
  /** The words on the button that sends. */
  verb: string;
  /** It says no, so its button must not look like the one that approves. */
  declines?: boolean;
  /** Why it can no longer be sent. */
  obstacle?: string;
  send(form: FormData): Promise<unknown>;
  onClose(): void;
  children: ComponentChildren;
}

/** A modal form. It sends only when its button is pressed, and stays open to show a refusal. */
export function Confirm({ title, verb, declines, obstacle, send, onClose, children }: ConfirmProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const request = useRequest();
  const id = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const close = () => dialog.current?.close();

  // On a phone the button can appear under the finger that opened the form, and a double tap is no consent.
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), DOUBLE_TAP_MS);
    return () => clearTimeout(timer);
  }, []);

  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          const form = new FormData(event.currentTarget);
          if (!obstacle) request.send(() => send(form).then(close));
        }}
      >
        {/* With the focus here a long plan is read from its top, and a second Enter sends nothing. */}
        <h2 id={id} tabIndex={-1} autofocus>
          {title}
        </h2>
        {children}
        <Refused reason={request.refusal ?? (request.busy ? undefined : obstacle)} />
        <div class="buttons">
          <button type="button" class="button" onClick={close}>
            {obstacle ? 'Close' : 'Cancel'}
          </button>
          <button
            type="submit"
            class={declines ? 'button primary declines' : 'button primary'}
            disabled={!armed || obstacle !== undefined}
            aria-busy={request.busy}
          >
            {verb}
          </button>
        </div>
      </form>
    </dialog>
  );
}

/** A form's field, or nothing if it is blank. */
export function textOf(form: FormData, name: string): string | undefined {
  const text = String(form.get(name) ?? '');
  return isBlank(text) ? undefined : text.trim();
}
