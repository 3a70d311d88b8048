// Writes what was clicked as the move that the library reads, and finds what to point at for a hint.

import type { Board, Heap } from "../../engine/protocol";
import type { Played } from "../../work/work";

/** A cell as a move names it: `(row,column)`, from 1. */
export const cellName = (row: number, column: number) => `(${row + 1},${column + 1})`;

export function boardMove(board: Board, cells: string[]): string {
  return `${board.number}: ${cells.join(" ")}`;
}

/** The cells of this board that a move names. Among several boards, a move starts with its board's number. */
export function namedCells(board: Board, move: string): string[] {
  const [, number = "1", cells = ""] = /^(?:(\d+): )?(?:turn|cover|take) (.*)$/.exec(move) ?? [];
  return Number(number) === board.number ? cells.split(" ") : [];
}

const heapOf = ({ before, after }: Heap, size: number) => `${before}${size}${after}`;

/** The move that takes the given tokens, counted from 0. Each run of tokens that is left is a heap. */
export function heapMove(heap: Heap, taken: number[]): string {
  const ends = [...taken.toSorted((one, other) => one - other), heap.size];
  const left = ends.map((end, index) => end - (ends[index - 1] ?? -1) - 1).filter((size) => size > 0);
  return `${heapOf(heap, heap.size)} -> ${left.map((size) => heapOf(heap, size)).join(" + ") || "end"}`;
}

/** The move that cuts the heap after its first `size` tokens. */
export function cutMove(heap: Heap, size: number): string {
  return `${heapOf(heap, heap.size)} -> ${heapOf(heap, size)} + ${heapOf(heap, heap.size - size)}`;
}

/** What a move does to this heap, if it leaves at most two heaps of the same game: it takes `count` after `kept`. */
export function heapChange(heap: Heap, move: string): { kept: number; count: number } | null {
  const [from, to = ""] = move.split(" -> ");
  const terms =
    to === "end"
      ? []
      : to.split(" + ").flatMap((term) => (term.startsWith("2 * ") ? [term.slice(4), term.slice(4)] : term));
  const sizes = terms.map((left) => {
    const size = Number(left.slice(heap.before.length, -heap.after.length));
    return left === heapOf(heap, size) ? size : NaN;
  });
  if (from !== heapOf(heap, heap.size) || sizes.length > 2 || sizes.some(Number.isNaN)) return null;
  const [kept = 0, second = 0] = sizes;
  return { kept, count: heap.size - kept - second };
}

/** For each cell that a domino of these moves covers, the side on which its other half lies. */
export function dominoes(board: Board, played: Played[]) {
  const halves = new Map<string, { side: string; byEngine: boolean }>();
  for (const { move, byEngine } of board.kind === "cram" ? played : []) {
    const [first, second] = namedCells(board, move);
    if (!first || !second) continue;
    const isAcross = first.split(",")[0] === second.split(",")[0];
    halves.set(first, { side: isAcross ? "right" : "below", byEngine });
    halves.set(second, { side: isAcross ? "left" : "above", byEngine });
  }
  return halves;
}

export function toggled<T>(items: T[], item: T): T[] {
  return items.includes(item) ? items.filter((other) => other !== item) : [...items, item];
}
