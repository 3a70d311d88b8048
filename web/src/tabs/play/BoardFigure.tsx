import { useState } from "preact/hooks";
import type { Board } from "../../engine/protocol";
import { useWords } from "../../text/words";
import { moveFocus, place } from "../../ui/arrows";
import type { Played } from "../../work/work";
import { classes, usePicks, type Handling } from "./handling";
import { boardMove, cellName, dominoes, namedCells, toggled } from "./moves";

interface BoardProps extends Handling {
  board: Board;
  isAlone: boolean;
  played: Played[];
}

/** Among several boards, each shows the number that its moves start with. */
export function BoardFigure({ board, isAlone, played, position, hint, onMove }: BoardProps) {
  const words = useWords();
  const [picks, setPicks] = usePicks<string>(position);
  const [hovered, setHovered] = useState<[number, number] | null>(null);
  const hinted = namedCells(board, hint);
  const halves = dominoes(board, played);
  const columns = Math.max(...board.rows.map((marks) => marks.length));

  const click = (cell: string) => {
    const cells = toggled(picks, cell);
    const isWhole = board.kind === "chomp" || (board.kind === "cram" && cells.length === 2);
    setPicks(isWhole ? [] : cells);
    if (isWhole) onMove(boardMove(board, cells));
  };

  const square = (mark: string, row: number, column: number) => {
    const cell = cellName(row, column);
    const isCoin = board.kind === "coins";
    const half = halves.get(cell);
    const state = isCoin ? mark : words.squares[mark === "#" ? "covered" : mark === "x" ? "poisoned" : "free"];
    return (
      <button
        key={column}
        class={classes({
          live: mark === board.live,
          covered: mark === "#",
          [`joined-${half?.side ?? ""}`]: half !== undefined,
          "by-engine": half?.byEngine === true,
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
      <div class={`board ${board.kind}`} style={{ "--columns": columns }} onKeyDown={moveFocus}>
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
