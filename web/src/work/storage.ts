// What the browser keeps between visits. docs/web.md gives the format.

import { isRecord, readWork, type Work } from "./work";

/** The version is in the key, so that no release overwrites what a later one saved. */
const KEY = "sprague.v1";
const DAMAGED_KEY = `${KEY}.damaged`;
/** The tab's own store comes first, so that two tabs each get their own work back. */
const STORES = ["sessionStorage", "localStorage"] as const;

export interface Saved {
  work: Work;
  /** Work that a link or an example replaced, the latest first. */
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
    earlier: stored.earlier.map(readWork),
    locale: locale === "en" || locale === "zh" ? locale : null,
    theme: theme === "light" || theme === "dark" ? theme : null,
  };
}

/** Whether it was written. A store may be full or forbidden. */
function write(store: (typeof STORES)[number], key: string, text: string): boolean {
  try {
    window[store].setItem(key, text);
    return true;
  } catch {
    return false;
  }
}

export function load(): Saved | "nothing" | "damaged" {
  let outcome: "nothing" | "damaged" = "nothing";
  for (const store of STORES) {
    let text: string | null = null;
    try {
      text = window[store].getItem(KEY);
      if (text !== null) return parse(text);
    } catch {
      if (text === null) continue;
      write(store, DAMAGED_KEY, text);
      outcome = "damaged";
    }
  }
  return outcome;
}

/** A contest's input can outgrow the store, and must not cost the rules their place. */
export function save(saved: Saved): "saved" | "inputUnsaved" | "unsaved" {
  const writeAll = ({ locale, ...rest }: Saved) => {
    // The stored format calls the locale `tongue`.
    const text = JSON.stringify({ ...rest, tongue: locale });
    return STORES.map((store) => write(store, KEY, text)).every(Boolean);
  };
  if (writeAll(saved)) return "saved";
  const light = (work: Work) => ({ ...work, input: "" });
  const earlier = saved.earlier.map(light);
  if (writeAll({ ...saved, earlier })) return "saved";
  return writeAll({ ...saved, earlier, work: light(saved.work) }) ? "inputUnsaved" : "unsaved";
}
