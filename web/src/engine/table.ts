// A table in columns, which pass between threads far faster than rows. The worker builds it.

import type { Certainty } from "./reports";

/** Numbers, where a double holds each exactly, and otherwise as the language writes them. */
export type Column = Float64Array | string[];

/** Where the rows of two variables lie. */
export interface Grid {
  /** The values of each variable, ascending. */
  labels: [Float64Array, Float64Array];
  /** For each pair of labels in reading order, its row, or -1. */
  rows: Int32Array;
}

export interface Table {
  variables: string[];
  of: "value" | "winner";
  certainty: Certainty;
  columns: Column[];
  /** For winners, 1 where the first player wins, and 0 elsewhere. */
  values: Column;
  /** The values as near as doubles come, for drawing. */
  heights: Float64Array;
  highestRow: number;
  lostRows: Int32Array;
  grid: Grid | null;
  csv: Blob;
  /** The bound that was used, if the family takes one. */
  to: string | null;
  warnings: string[];
}

export interface PackedTable {
  json: string;
  csv: string;
  to: string | null;
  warnings: string[];
}

/** A grid with more cells is nearly all gaps, since no table has half as many rows. */
const MOST_CELLS = 1 << 23;

export function unpack({ json, csv, to, warnings }: PackedTable): Table {
  type Printed = Pick<Table, "variables" | "of" | "certainty"> & { rows: string[][] };
  const { variables, of, certainty, rows } = JSON.parse(json) as Printed;
  const field = (index: number) => rows.map((row) => row[index] ?? "");
  const columns = variables.map((_, index) => column(field(index)));
  const entries = field(variables.length);
  const values = of === "winner" ? Float64Array.from(entries, (winner) => Number(winner === "first")) : column(entries);
  const heights = Array.isArray(values) ? Float64Array.from(values, (value) => Math.min(Number(value), 1e300)) : values;
  return {
    variables,
    of,
    certainty,
    columns,
    values,
    heights,
    highestRow: highestRow(values),
    lostRows: Int32Array.from(heights.keys()).filter((row) => heights[row] === 0),
    grid: grid(columns),
    csv: new Blob([csv], { type: "text/csv" }),
    to,
    warnings,
  };
}

function column(entries: string[]): Column {
  const numbers = Float64Array.from(entries, Number);
  return numbers.every(Number.isSafeInteger) ? numbers : entries;
}

function highestRow(values: Column): number {
  const exact: ArrayLike<number | bigint> = Array.isArray(values) ? values.map(BigInt) : values;
  let highest = 0;
  for (let row = 1; row < exact.length; row++) {
    if ((exact[row] ?? 0) > (exact[highest] ?? 0)) highest = row;
  }
  return highest;
}

function grid(columns: Column[]): Grid | null {
  const [first, second] = columns;
  if (columns.length !== 2 || !(first instanceof Float64Array && second instanceof Float64Array)) return null;
  const down = Float64Array.from(new Set(first)).sort();
  const across = Float64Array.from(new Set(second)).sort();
  if (down.length * across.length > MOST_CELLS) return null;
  const places = (labels: Float64Array) => new Map(Array.from(labels, (label, place) => [label, place]));
  const lineOf = places(down);
  const columnOf = places(across);
  const rows = new Int32Array(down.length * across.length).fill(-1);
  first.forEach((label, row) => {
    rows[(lineOf.get(label) ?? 0) * across.length + (columnOf.get(second[row] ?? 0) ?? 0)] = row;
  });
  return { labels: [down, across], rows };
}

/** A row's variables, as the language writes them. */
export function pointAt(table: Table, row: number): string[] {
  return table.columns.map((entries) => String(entries[row]));
}

/** A row's variables with their names, such as `x = 1, y = 2`. */
export function nameOf(table: Table, row: number): string {
  return pointAt(table, row)
    .map((value, index) => `${table.variables[index] ?? ""} = ${value}`)
    .join(", ");
}
