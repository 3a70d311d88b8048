// The page's state: the current work, kept in storage and replaced by links.

import { useCallback, useEffect, useLayoutEffect, useState } from "preact/hooks";
import { readLink } from "./link";
import { load, save, type Saved } from "./storage";
import { changed, readsAlike, type Work } from "./work";

const MOST_EARLIER = 20;
const SAVING_DELAY_MS = 300;

export type Notice = "laterLink" | "damagedLink" | "damagedSave" | "inputUnsaved" | "unsaved" | "replaced" | "longLink";

export interface Workspace extends Saved {
  notice: Notice | null;
  notify: (notice: Notice | null) => void;
  edit: (change: Partial<Work>) => void;
  /** Replaces the work. Unless it was untouched, the old goes to `earlier`. */
  open: (work: Work) => void;
  prefer: (choice: Partial<Pick<Saved, "locale" | "theme">>) => void;
}

interface State {
  saved: Saved;
  notice: Notice | null;
  /** The work as it came from the gallery, which needs no keeping. */
  untouched: Work | null;
}

function restore(first: Work): State {
  const saved = load();
  if (typeof saved !== "string") return { saved, notice: null, untouched: first };
  const fresh = { work: first, earlier: [], locale: null, theme: null };
  return { saved: fresh, notice: saved === "damaged" ? "damagedSave" : null, untouched: first };
}

function replace({ saved, untouched }: State, work: Work, isExample: boolean): State {
  const isKept = !readsAlike(saved.work, work) && !(untouched && readsAlike(saved.work, untouched));
  const others = saved.earlier.filter((old) => !readsAlike(old, work) && !(isKept && readsAlike(old, saved.work)));
  const earlier = (isKept ? [saved.work, ...others] : others).slice(0, MOST_EARLIER);
  return { saved: { ...saved, work, earlier }, notice: isKept ? "replaced" : null, untouched: isExample ? work : null };
}

export function useWorkspace(first: Work): Workspace {
  const [state, setState] = useState(() => restore(first));
  const notify = useCallback((notice: Notice | null) => setState((old) => ({ ...old, notice })), []);
  const edit = useCallback((change: Partial<Work>) => {
    setState((old) => ({ ...old, saved: { ...old.saved, work: changed(old.saved.work, change) } }));
  }, []);

  useLayoutEffect(() => {
    const store = () => {
      const outcome = save(state.saved);
      if (outcome !== "saved") notify(outcome);
    };
    const timer = setTimeout(store, SAVING_DELAY_MS);
    addEventListener("pagehide", store);
    return () => {
      clearTimeout(timer);
      removeEventListener("pagehide", store);
    };
  }, [state.saved, notify]);

  useEffect(() => {
    const follow = () =>
      void readLink(location.hash).then((opened) => {
        if (!opened) return;
        if ("refusal" in opened) {
          notify(opened.refusal);
          return;
        }
        setState((old) => replace(old, opened.work, false));
        // Else a reload would put the link's work back over any edits.
        history.replaceState(null, "", location.pathname + location.search);
      });
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, [notify]);

  return {
    ...state.saved,
    notice: state.notice,
    notify,
    edit,
    open: (work) => setState((old) => replace(old, work, !old.saved.earlier.includes(work))),
    prefer: (choice) => setState((old) => ({ ...old, saved: { ...old.saved, ...choice } })),
  };
}
