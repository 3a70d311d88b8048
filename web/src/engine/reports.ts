// Generated from the Rust reports by `BLESS=1 cargo test --lib declarations`. Do not edit.

export type Certainty = "proved" | "conjectured";

export interface Comparison {
  equal: boolean;
  certainty: Certainty;
  at: Record<string, string> | null;
  values: [string, string] | null;
  witness: string | null;
  winners: [Player, Player] | null;
  notes?: Array<string>;
}

export interface Counterexample {
  at: Record<string, string>;
  expected: string;
  got: string;
  options: Array<ValuedOption>;
}

export interface Law {
  law: string;
  of: Quantity;
  lost?: string;
  certainty: Certainty;
  evidence: string;
  period?: string;
  preperiod?: string;
  saltus?: string;
}

export interface Mismatch {
  heap: string;
  expected: string;
  got: string;
}

export interface Move {
  from: string;
  to: string;
  after: string;
  cells?: Array<[number, number]>;
}

export type Player = "first" | "second";

export interface Proof {
  holds: boolean | null;
  certainty: Certainty | null;
  law: string | null;
  of: Quantity | null;
  method: string | null;
  period?: string;
  preperiod?: string;
  saltus?: string;
  counterexample: Counterexample | null;
  obstacle?: string;
  explanation?: string;
  strategy?: string;
  lean?: string;
}

export type Quantity = "value" | "winner";

export interface Quotient {
  order: string;
  lost: string;
  period: string | null;
  preperiod: string | null;
  certainty: Certainty;
  generators: Array<string>;
  relations: Array<string>;
  p_portion: Array<string>;
  map: Record<string, string>;
}

export interface Solution {
  winner: Player;
  value: string | null;
  certainty: Certainty;
  move: Move | null;
  winning_moves?: string;
  moves?: Array<Move>;
  genus?: string;
  form?: string;
  explanation?: string;
  notes?: Array<string>;
}

export interface Surveyed {
  code: string;
  period: string | null;
  preperiod: string | null;
  saltus: string | null;
  certainty: Certainty | null;
  max: string;
  last_rare: string | null;
  heaps: string;
  order?: string;
  lost?: string;
}

export interface Tally {
  first: string;
  second: string;
  certainty: Certainty;
  first_sum?: string;
  second_sum?: string;
}

export interface ValuedOption {
  position: string;
  value: string;
}

export interface Verification {
  holds: boolean;
  counterexample: Counterexample | null;
  evidence: string;
}

export interface Verified {
  holds: boolean;
  code: string;
  from: string;
  to: string;
  heaps: string;
  mismatch: Mismatch | null;
}
