// The page's state: the current work, kept in storage and replaced by links.

import { useCallback, useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { readLink } from "./link";
import { filed, load, merged, save, type Saved } from "./storage";
import { changed, readsAlike, withoutLeftovers, type Work } from "./work";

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
  /** The example that the work started from, if it did. */
  example: Work | null;
  /** The last work that had a game in progress. */
  shelved: Work | null;
}

function restore(first: Work): State {
  const loaded = load();
  const fresh = { work: first, isUntouched: true, earlier: [], locale: null, theme: null };
  const saved = typeof loaded === "string" ? fresh : loaded;
  const notice = loaded === "damaged" ? "damagedSave" : null;
  return { saved, notice, example: saved.isUntouched ? saved.work : null, shelved: null };
}

function replace({ saved }: State, work: Work, isExample: boolean): State {
  const isKept = !saved.isUntouched && !readsAlike(saved.work, work);
  const earlier = filed(isKept ? [saved.work, ...saved.earlier] : saved.earlier, work);
  return {
    saved: { ...saved, work, earlier, isUntouched: isExample },
    notice: isKept ? "replaced" : null,
    example: isExample ? work : null,
    shelved: null,
  };
}

function edited(state: State, change: Partial<Work>): State {
  const { saved, example } = state;
  const shelved = saved.work.played.length > 0 ? saved.work : state.shelved;
  let work = changed(saved.work, change, shelved);
  if (example && change.rules !== undefined) work = withoutLeftovers(work, example);
  const isUntouched = example !== null && readsAlike(work, example);
  return { ...state, saved: { ...saved, work, isUntouched }, shelved: change.played ? null : shelved };
}

export function useWorkspace(first: Work): Workspace {
  const [state, setState] = useState(() => restore(first));
  const notify = useCallback((notice: Notice | null) => setState((old) => ({ ...old, notice })), []);
  const edit = useCallback((change: Partial<Work>) => setState((old) => edited(old, change)), []);

  // A tab in which nothing has changed writes nothing, since another may have stored newer work.
  const stored = useRef(state.saved);
  useLayoutEffect(() => {
    const store = () => {
      if (stored.current === state.saved) return;
      const outcome = save(merged(state.saved, stored.current));
      stored.current = state.saved;
      if (outcome !== "saved") notify(outcome);
    };
    const timer = setTimeout(store, SAVING_DELAY_MS);
    addEventListener("pagehide", store);
    return () => {
      clearTimeout(timer);
      removeEventListener("pagehide", store);
    };
  }, [state.saved, notify]);

  // This notice only reassures, so it gives way as soon as the user goes on with something else.
  useEffect(() => {
    if (state.notice !== "replaced") return;
    const dismiss = ({ target }: Event) => {
      if (!(target instanceof Element && target.closest(".notice, [role=tab]"))) notify(null);
    };
    addEventListener("pointerdown", dismiss);
    addEventListener("input", dismiss);
    return () => {
      removeEventListener("pointerdown", dismiss);
      removeEventListener("input", dismiss);
    };
  }, [state.notice, notify]);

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
