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
  /** The best law that a search has found so far. */
  best: string | null;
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

export type Emitted = Record<Language, { code: string } | { fault: Fault }>;

export interface Discovery extends Answered<Law | { law: null; seen: string }> {
  emitted: Emitted | null;
}

export interface Found extends Discovery {
  family: string;
  /** Whether the family is one integer with no bound. */
  isSequence: boolean;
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

interface Figure {
  name: string;
  /** The index of its term in the position. */
  term: number;
}

export interface Heap extends Figure {
  kind: "heap";
  size: number;
  /** A heap of this game is written as `before`, its size, and `after`. */
  before: string;
  after: string;
  /** Whether a move may take tokens and leave one heap, cut the heap in two, or leave several in another way. */
  takes: boolean;
  cuts: boolean;
  splits: boolean;
}

export interface Board extends Figure {
  kind: "coins" | "cram" | "chomp";
  number: number;
  rows: string[];
  /** The side of a coin that lets it anchor a move. */
  live?: string;
}

export type Edge = [from: number, to: number];

/** A move on a graph, with what a player would point at to make it, and the amounts that it changes. */
export interface GraphMove {
  text: string;
  vertices: number[];
  edges: Edge[];
  amounts: Record<string, number>;
}

export interface Graph extends Figure {
  kind: "graph";
  vertices: number[];
  edges: Edge[];
  isDirected: boolean;
  /** The vertices that hold a token, or are in a list that moves change. */
  marked: number[];
  /** The number at each vertex, such as its coins. */
  amounts: Record<string, number | undefined>;
  moves: GraphMove[];
}

export interface Scene {
  position: string;
  misere: boolean;
  figures: (Heap | Board | Graph | (Figure & { kind: "other" }))[];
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
  /** The index of the term that it is made in. */
  term: number | null;
}

export interface Written {
  text: string;
  certainty: Certainty;
  warnings: string[];
}

export type Layout = "icpc" | "polygon" | "oj";

export interface Packaged {
  /** Each file's path and text. */
  files: [string, string][];
  tests: number;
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
  findForInput: [Setting, Discovery];
  prove: [
    Setting & { family: string; law: string; emit?: boolean; lean?: boolean },
    Answered<Proof> & { emitted: Emitted | null },
  ];
  check: [Setting & { family: string; law: string }, Answered<Verification>];
  solve: [Setting & { position: string }, Answered<Solution> & { move: string | null }];
  scene: [Playing, Scene];
  move: [Playing & { move: string; term?: number }, Turn];
  advise: [Playing & { latest?: string; before?: string }, Advice];
  judge: [Setting & { input: string }, Written];
  generate: [Setting & { seed: string; lost: string; isSmall: boolean }, Written];
  submit: [Setting & { language: Language }, Written];
  package: [Setting & { name: string; layout: Layout }, Omit<Packaged, "files"> & { zip: Blob }];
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
