// What the library is asked, and what it replies. `src/browser` is the other side, and `reports.ts` has the reports.

import type { Certainty, Law, Player, Proof, Solution, Verification } from "./reports";
import type { Table } from "./table";

export type Language = "cpp" | "python" | "rust";

/** Why there is no answer. The library gives the first three kinds, and the page the rest. */
export interface Fault {
  kind: "input" | "time" | "limit" | "stack" | "crash" | "load";
  message: string;
  remarks: string[];
  /** The text at fault, such as `rules` or `position`, and the range in it. */
  place: { name: string; text: string; from: number; to: number } | null;
}

export interface Progress {
  task: string;
  done: number;
  total: number | null;
}

/** What every request about a game has. `patient` lifts the time limit. */
export interface Setting {
  rules: string;
  misere: boolean;
  patient?: boolean;
}

interface Answered<Answer> {
  /** What the command prints with `--format json`. */
  answer: Answer;
  warnings: string[];
}

export interface Library {
  functions: { name: string; params: string }[];
  games: { name: string; params: string; description: string; rules: string }[];
}

/** The first game of the rules as a family, and a position of it. */
export interface Outline {
  family: string | null;
  position: string | null;
  /** The family's variables, if all are integers. */
  integers: string[] | null;
  hasProblem: boolean;
}

export interface Found extends Answered<Law | { law: null; seen: string }> {
  family: string;
  /** Whether the family is one integer with no bound. */
  isSequence: boolean;
  emitted: Record<Language, { code: string } | { fault: Fault }> | null;
}

export interface Options {
  position: string;
  /** The first few. */
  options: { position: string; value: string | null; winner: Player }[];
  /** How many there are, unless they are too many to list. */
  count: number | null;
  values: string[];
  mex: string | null;
  certainty: Certainty;
}

export interface Heap {
  kind: "heap";
  name: string;
  size: number;
  /** A heap of this game is written as `before`, its size, and `after`. */
  before: string;
  after: string;
  splits: boolean;
}

export interface Board {
  kind: "coins" | "cram" | "chomp";
  name: string;
  number: number;
  rows: string[];
  /** The side of a coin that lets it anchor a move. */
  live?: string;
}

export interface Scene {
  position: string;
  misere: boolean;
  figures: (Heap | Board | { kind: "other"; name: string })[];
  /** Whether the figures make up the whole position. */
  isDrawnWhole: boolean;
  moves: string[];
  /** Whether there are no other moves. */
  isComplete: boolean;
}

/** A move as it can be typed, and the position that it leaves. */
export interface Turn {
  move: string;
  after: string;
}

export interface Advice {
  outlook: "won" | "lost" | "unknown";
  certainty: Certainty | null;
  /** A winning move, or else any move. */
  turn: Turn | null;
}

export interface Written {
  text: string;
  certainty: Certainty;
  warnings: string[];
}

type Playing = Setting & { start: string; position: string };

export interface Verbs {
  library: [object, Library];
  outline: [{ rules: string }, Outline];
  table: [Setting & { family: string; to: string; winner: boolean }, Table];
  options: [Setting & { family: string; at: string[]; winner: boolean }, Options];
  find: [Setting & { family: string; winner: boolean }, Found];
  prove: [Setting & { family: string; law: string }, Answered<Proof>];
  check: [Setting & { family: string; law: string }, Answered<Verification>];
  solve: [Setting & { position: string }, Answered<Solution> & { move: string | null }];
  scene: [Playing, Scene];
  move: [Playing & { move: string }, Turn];
  advise: [Playing, Advice];
  judge: [Setting & { input: string }, Written];
  generate: [Setting & { seed: string; lost: string; isSmall: boolean }, Written];
  submit: [Setting & { language: Language }, Written];
}

export type Verb = keyof Verbs;
export type Fields<V extends Verb> = Verbs[V][0];
export type Reply<V extends Verb> = Verbs[V][1];

export interface ToWorker {
  module: WebAssembly.Module;
  request: { verb: Verb };
}

export type FromWorker = { progress: Progress } | { reply: unknown } | { fault: Fault };

export function plainFault(kind: Fault["kind"], message: string): Fault {
  return { kind, message, remarks: [], place: null };
}
