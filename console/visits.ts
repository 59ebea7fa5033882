// A browser restores a page's place before the console has loaded its data, which is too early. So the console keeps the
// place itself, for each entry of the tab's history.
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import * as z from 'zod';

/** Parts of a page load one after another, and each can push the place further down. */
const SETTLE_MS = 2000;

const placeSchema = z.object({ scroll: z.number(), unfolded: z.array(z.string()) });

/** One entry of the history. */
interface Visit extends z.infer<typeof placeSchema> {
  readonly key: string;
  readonly hash: string;
  /** Reached by Back, Forward or a reload. */
  readonly isReturn: boolean;
  /** The page is not yet long enough for `scroll`, so where it stands now is not the reader's place. */
  isRestoring: boolean;
}

let visit: Visit | undefined;

/** The entry that the address belongs to. On moving to another, it saves the place of the one that is left. */
function currentVisit(): Visit {
  const key = z.string().safeParse(history.state?.visit).data;
  // A link to the page that is already shown wipes the entry's state.
  if (!visit || (key ? key !== visit.key : location.hash !== visit.hash)) {
    savePlace();
    const place = placeSchema.safeParse(JSON.parse((key && sessionStorage.getItem(key)) ?? 'null')).data;
    visit = {
      key: key ?? `pizarra.visit.${crypto.randomUUID()}`,
      hash: location.hash,
      isReturn: place !== undefined,
      isRestoring: place !== undefined,
      ...(place ?? { scroll: 0, unfolded: [] }),
    };
  }
  if (!key) history.replaceState({ visit: visit.key }, '');
  return visit;
}

function savePlace(): void {
  if (!visit) return;
  if (!visit.isRestoring) visit.scroll = scrollY;
  sessionStorage.setItem(visit.key, JSON.stringify(placeSchema.parse(visit)));
}

/** Scrolls to the visit's place each time the page grows, until the reader takes over. Returns how to stop. */
function restore(returned: Visit): () => void {
  const listening = new AbortController();
  const growth = new ResizeObserver(() => {
    scrollTo(0, returned.scroll);
    if (!returned.isRestoring || scrollY < returned.scroll - 1) return;
    returned.isRestoring = false;
    setTimeout(stop, SETTLE_MS);
  });
  function stop() {
    returned.isRestoring = false;
    growth.disconnect();
    listening.abort();
  }
  growth.observe(document.body);
  for (const input of ['wheel', 'pointerdown', 'keydown']) addEventListener(input, stop, { signal: listening.signal });
  return stop;
}

/** Starts a new `page` at its top, and puts the reader back where they were on Back, Forward and reload. */
export function useKeptPlace(page: string, scrollsItself: boolean): void {
  const shown = currentVisit();

  useLayoutEffect(() => {
    history.scrollRestoration = 'manual';
    const listening = new AbortController();
    const { signal } = listening;
    // These come before the next page is drawn, while the scroll position is still the old page's.
    for (const move of ['popstate', 'hashchange']) addEventListener(move, currentVisit, { signal });
    addEventListener('pagehide', savePlace, { signal });
    // A phone may discard a hidden tab with no further event.
    document.addEventListener('visibilitychange', savePlace, { signal });
    return () => listening.abort();
  }, []);

  useLayoutEffect(() => {
    if (!shown.isReturn && !scrollsItself) scrollTo(0, 0);
  }, [page]);
  useEffect(() => (shown.isReturn && !scrollsItself ? restore(shown) : undefined), [shown]);
}

/** Whether a long list is shown whole. With a name, that is part of the place. */
export function useUnfolded(name?: string) {
  const [isUnfolded, setUnfolded] = useState(() => name !== undefined && currentVisit().unfolded.includes(name));
  function toggle() {
    setUnfolded(!isUnfolded);
    if (name === undefined) return;
    const shown = currentVisit();
    shown.unfolded = isUnfolded ? shown.unfolded.filter((other) => other !== name) : [...shown.unfolded, name];
  }
  return [isUnfolded, toggle] as const;
}
