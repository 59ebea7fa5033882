const RING = 'M8 1.75a6.25 6.25 0 1 0 0 12.5 6.25 6.25 0 0 0 0-12.5';

const PATHS = {
  check: 'M3 8.5l3.25 3.25L13 4.75',
  cross: 'M4 4l8 8M12 4l-8 8',
  dash: 'M4 8h8',
  unseen: `${RING}M3.6 12.4l8.8-8.8`,
  eye: 'M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8M8 6.5a1.5 1.5 0 1 0 0 3 1.5 1.5 0 0 0 0-3',
  clock: `${RING}M8 4.75V8l2.25 1.5`,
  warning: 'M8 2.25l6.25 11H1.75zM8 6.5v3M8 11.4v.1',
  info: `${RING}M8 7.5V11M8 5.1v.1`,
  working: 'M8 1.75A6.25 6.25 0 1 1 1.75 8',
  pause: 'M5.5 3.5v9M10.5 3.5v9',
  model: 'M8 1.75l1.6 4.65L14.25 8 9.6 9.6 8 14.25 6.4 9.6 1.75 8 6.4 6.4z',
  person: 'M8 2.25a2.75 2.75 0 1 0 0 5.5 2.75 2.75 0 0 0 0-5.5M2.75 14c.5-2.6 2.6-3.75 5.25-3.75s4.75 1.15 5.25 3.75',
  link: 'M3.5 2.75v4.5a2.5 2.5 0 0 0 2.5 2.5h7M10 6.5l3.25 3.25L10 13',
  next: 'M6 3.5L10.5 8 6 12.5',
  back: 'M10 3.5L5.5 8l4.5 4.5',
  external: 'M9.5 2.75h3.75V6.5M13 3L7.5 8.5M11.5 9.5v3.75H2.75V4.5H6.5',
  undo: 'M5.75 3L2.75 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7',
  list: 'M6 4h7.25M6 8h7.25M6 12h7.25M2.75 4h.1M2.75 8h.1M2.75 12h.1',
  download: 'M8 2.25v8M4.75 7.25L8 10.5l3.25-3.25M2.75 13.5h10.5',
};

export type IconName = keyof typeof PATHS;

/** Always beside words that say the same. */
export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
