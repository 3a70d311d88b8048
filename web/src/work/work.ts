// Everything that the user has typed or chosen. A link and the browser's storage each hold one of these.

export const TABS = ["law", "table", "solve", "play", "problem"] as const;
export const LANGUAGES = ["cpp", "python", "rust"] as const;

export interface Played {
  byEngine: boolean;
  move: string;
  after: string;
}

export interface Work {
  rules: string;
  tab: (typeof TABS)[number];
  misere: boolean;
  /** Blank for the first game of the rules. */
  family: string;
  to: string;
  winner: boolean;
  guess: string;
  language: (typeof LANGUAGES)[number];
  /** Blank for a small position of the first game. */
  position: string;
  engineStarts: boolean;
  played: Played[];
  input: string;
  seed: string;
  lost: string;
  isSmall: boolean;
}

export const BLANK: Work = {
  rules: "",
  tab: "law",
  misere: false,
  family: "",
  to: "",
  winner: false,
  guess: "",
  language: "cpp",
  position: "",
  engineStarts: false,
  played: [],
  input: "",
  seed: "1",
  lost: "0.5",
  isSmall: true,
};

/** A game in progress means nothing once one of these changes. */
const TERMS_OF_PLAY = ["rules", "misere", "position", "engineStarts"] as const;

function playsAlike(one: Work, other: Work): boolean {
  return TERMS_OF_PLAY.every((field) => one[field] === other[field]);
}

/** `shelved` is the last work that had a game in progress. That game goes on if its terms come back. */
export function changed(work: Work, change: Partial<Work>, shelved: Work | null): Work {
  const next = { ...work, ...change };
  if (playsAlike(next, work)) return next;
  return { ...next, played: shelved && playsAlike(next, shelved) ? shelved.played : [] };
}

const DEFINED = /^[^#\n]*?\bgame\s+([\p{L}\p{N}_]+)/gmu;
const gamesIn = (rules: string) => Array.from(rules.matchAll(DEFINED), ([, name]) => name);

/** Once the rules define only games that an example lacks, what the example asked about is blank again. */
export function withoutLeftovers(work: Work, example: Work): Work {
  const games = gamesIn(work.rules);
  if (games.length === 0 || gamesIn(example.rules).some((game) => games.includes(game))) return work;
  const own = (field: "family" | "position" | "to") => (work[field] === example[field] ? "" : work[field]);
  return { ...work, family: own("family"), position: own("position"), to: own("to") };
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isPlayed(turn: unknown): boolean {
  return (
    isRecord(turn) && typeof turn.byEngine === "boolean" && [turn.move, turn.after].every((s) => typeof s === "string")
  );
}

function fits(field: string, value: unknown, blank: unknown): boolean {
  if (field === "played") return Array.isArray(value) && value.every(isPlayed);
  if (field === "tab") return TABS.some((tab) => tab === value);
  if (field === "language") return LANGUAGES.some((language) => language === value);
  return typeof value === typeof blank;
}

/** Reads stored work. A field that is missing is blank, and one that is unknown is dropped. It throws on any other. */
export function readWork(stored: unknown): Work {
  if (!isRecord(stored)) throw new TypeError("the work is not an object");
  const fields = Object.entries(BLANK).map(([field, blank]: [string, unknown]) => {
    const value = stored[field] ?? blank;
    if (!fits(field, value, blank)) throw new TypeError(`the field ${field} has the wrong type`);
    return [field, value];
  });
  return Object.fromEntries(fields) as Work;
}

/** Whether the two hold the same typed texts. */
export function readsAlike(one: Work, other: Work): boolean {
  return (["rules", "family", "guess", "position", "input"] as const).every((field) => one[field] === other[field]);
}
