// Heaps and boards that are played by clicking. The library judges every move.

import { useLayoutEffect, useState } from "preact/hooks";
import type { Board, Heap } from "../../engine/protocol";
import { useWords } from "../../text/words";
import { moveFocus, place } from "../../ui/arrows";
import { Rules } from "../../ui/Code";
import { boardMove, cellName, heapMove, hintedCells, hintedTokens, toggled } from "./moves";

export interface Handling {
  /** The picks are forgotten whenever this changes. */
  position: string;
  hint: string;
  onMove: (move: string) => void;
}

function usePicks<T>(position: string) {
  const [picks, setPicks] = useState<T[]>([]);
  useLayoutEffect(() => setPicks([]), [position]);
  return [picks, setPicks] as const;
}

const classes = (wanted: Record<string, boolean>) =>
  Object.keys(wanted)
    .filter((name) => wanted[name])
    .join(" ");

/** A click takes a token and all after it. Where a move may split the heap, the tokens are picked one by one. */
export function HeapFigure({ heap, position, hint, onMove }: Handling & { heap: Heap }) {
  const words = useWords();
  const [picks, setPicks] = usePicks<number>(position);
  const tokens = Array.from({ length: heap.size }, (_, token) => token);
  const hinted = hintedTokens(heap, hint);
  return (
    <div class="figure heap" role="group" aria-label={heap.name}>
      <Rules text={heap.name} />
      <div class={heap.splits ? "tokens" : "tokens from-end"} onKeyDown={moveFocus}>
        {tokens.map((token) => (
          <button
            key={token}
            class={classes({ hinted: hinted.includes(token) })}
            aria-label={heap.splits ? words.token(token + 1) : words.takeTokens(heap.size - token)}
            aria-pressed={heap.splits ? picks.includes(token) : undefined}
            {...place(0, token, token === heap.size - 1)}
            onClick={() => {
              if (heap.splits) setPicks(toggled(picks, token));
              else onMove(heapMove(heap, tokens.slice(token)));
            }}
          />
        ))}
      </div>
      {heap.splits && (
        <button
          class="primary"
          aria-disabled={picks.length === 0}
          onClick={() => picks.length && onMove(heapMove(heap, picks))}
        >
          {words.take}
        </button>
      )}
    </div>
  );
}

/** Among several boards, each shows the number that its moves start with. */
export function BoardFigure({ board, isAlone, position, hint, onMove }: Handling & { board: Board; isAlone: boolean }) {
  const words = useWords();
  const [picks, setPicks] = usePicks<string>(position);
  const [hovered, setHovered] = useState<[number, number] | null>(null);
  const hinted = hintedCells(board, hint);

  const click = (cell: string) => {
    const cells = toggled(picks, cell);
    const isWhole = board.kind === "chomp" || (board.kind === "cram" && cells.length === 2);
    setPicks(isWhole ? [] : cells);
    if (isWhole) onMove(boardMove(board, cells));
  };

  const square = (mark: string, row: number, column: number) => {
    const cell = cellName(row, column);
    const isCoin = board.kind === "coins";
    const state = isCoin ? mark : words.squares[mark === "#" ? "covered" : mark === "x" ? "poisoned" : "free"];
    return (
      <button
        key={column}
        class={classes({
          live: mark === board.live,
          covered: mark === "#",
          poisoned: mark === "x",
          hinted: hinted.includes(cell),
          doomed: board.kind === "chomp" && hovered !== null && row >= hovered[0] && column >= hovered[1],
        })}
        aria-label={`${cell} ${state}`}
        aria-pressed={board.kind === "chomp" ? undefined : picks.includes(cell)}
        {...place(row, column, row + column === 0)}
        onClick={() => click(cell)}
        onPointerEnter={() => setHovered(row + column > 0 ? [row, column] : null)}
        onPointerLeave={() => setHovered(null)}
      >
        {isCoin ? mark : mark === "x" && "×"}
      </button>
    );
  };

  return (
    <div class="figure" role="group" aria-label={words.board(board.number)}>
      {!isAlone && <p class="aside">{words.board(board.number)}</p>}
      <div class={`board ${board.kind}`} onKeyDown={moveFocus}>
        {board.rows.map((marks, row) => (
          <div key={row}>{Array.from(marks, (mark, column) => square(mark, row, column))}</div>
        ))}
      </div>
      {board.kind === "coins" && (
        <button
          class="primary"
          aria-disabled={picks.length === 0}
          onClick={() => picks.length && onMove(boardMove(board, picks))}
        >
          {words.turn}
        </button>
      )}
    </div>
  );
}
