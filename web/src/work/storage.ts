// What the browser keeps between visits. docs/web.md gives the format.

import { isRecord, readsAlike, readWork, type Work } from "./work";

/** The version is in the key, so that no release overwrites what a later one saved. */
const KEY = "sprague.v1";
const DAMAGED_KEY = `${KEY}.damaged`;
const MOST_EARLIER = 20;

/** Each tab has a `sessionStorage` of its own, and all share the `localStorage`. */
type Store = "sessionStorage" | "localStorage";

export interface Saved {
  work: Work;
  /** Whether the work is an example as the gallery gave it, which needs no keeping. */
  isUntouched: boolean;
  /** Work that a link, an example or another tab replaced, the latest first. */
  earlier: Work[];
  /** Each is `null` while it follows the system. */
  locale: "en" | "zh" | null;
  theme: "light" | "dark" | null;
}

function parse(text: string): Saved {
  const stored: unknown = JSON.parse(text);
  if (!isRecord(stored) || !Array.isArray(stored.earlier)) throw new TypeError("this is not saved work");
  const { tongue: locale, theme } = stored;
  return {
    work: readWork(stored.work),
    isUntouched: stored.isUntouched === true,
    earlier: stored.earlier.map(readWork),
    locale: locale === "en" || locale === "zh" ? locale : null,
    theme: theme === "light" || theme === "dark" ? theme : null,
  };
}

/** Whether it was written. A store may be full or forbidden. */
function write(store: Store, key: string, text: string): boolean {
  try {
    window[store].setItem(key, text);
    return true;
  } catch {
    return false;
  }
}

function read(store: Store): Saved | "nothing" | "damaged" {
  let text: string | null = null;
  try {
    text = window[store].getItem(KEY);
    return text === null ? "nothing" : parse(text);
  } catch {
    if (text === null) return "nothing";
    write(store, DAMAGED_KEY, text);
    return "damaged";
  }
}

/** The first of the works that differ from each other and from the current one. */
export function filed(works: Work[], current: Work): Work[] {
  const isNew = (work: Work, place: number) =>
    ![current, ...works.slice(0, place)].some((other) => readsAlike(other, work));
  return works.filter(isNew).slice(0, MOST_EARLIER);
}

const worthKeeping = ({ work, isUntouched, earlier }: Saved) => (isUntouched ? earlier : [work, ...earlier]);

/** The tab's own work, if it has any, with whatever other tabs have left. */
export function load(): Saved | "nothing" | "damaged" {
  const own = read("sessionStorage");
  const shared = read("localStorage");
  if (typeof own === "string") return shared === "nothing" ? own : shared;
  if (typeof shared === "string") return own;
  return { ...own, earlier: filed([...worthKeeping(shared), ...own.earlier], own.work) };
}

/** What to save, with the work that other tabs have stored since this one read or wrote `before`. */
export function merged(saved: Saved, before: Saved): Saved {
  const shared = read("localStorage");
  if (typeof shared === "string") return saved;
  const newlyFiled = saved.earlier.filter((work) => !before.earlier.includes(work));
  const others = worthKeeping(shared).filter((work) => !readsAlike(work, before.work));
  return { ...saved, earlier: filed([...newlyFiled, ...others, ...saved.earlier], saved.work) };
}

/** A contest's input can outgrow the store, and must not cost the rules their place. */
export function save(saved: Saved): "saved" | "inputUnsaved" | "unsaved" {
  const writeAll = ({ locale, ...rest }: Saved) => {
    // The stored format calls the locale `tongue`.
    const text = JSON.stringify({ ...rest, tongue: locale });
    return [write("sessionStorage", KEY, text), write("localStorage", KEY, text)].every(Boolean);
  };
  if (writeAll(saved)) return "saved";
  const light = (work: Work) => ({ ...work, input: "" });
  const earlier = saved.earlier.map(light);
  if (writeAll({ ...saved, earlier })) return "saved";
  return writeAll({ ...saved, earlier, work: light(saved.work) }) ? "inputUnsaved" : "unsaved";
}
