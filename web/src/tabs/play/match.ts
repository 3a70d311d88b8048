// A game in progress. The moves are part of the work, and everything else follows from them.

import { useMemo, useState } from "preact/hooks";
import { TYPING_PAUSE_MS, useJob, type Ask } from "../../engine/job";
import type { Advice } from "../../engine/protocol";
import { positionOf, type TabProps } from "../props";

/** The engine waits this long, so that the user sees their own move. */
const THINKING_MS = 500;

export function useMatch(props: TabProps) {
  const { work, edit, setting } = props;
  const { played } = work;
  const start = positionOf(props);
  const position = played.at(-1)?.after ?? start;
  const isEnginesTurn = played.length > 0 ? !played.at(-1)?.byEngine : work.engineStarts;
  /** What stays the same from the first move to the last. */
  const game = useMemo(() => (setting && start ? { ...setting, start } : null), [setting, start]);
  /** One object for each turn, so that nothing said at one turn outlives it. */
  const turn = useMemo(() => {
    const latest = { latest: played.at(-1)?.move, before: played.at(-2)?.after ?? start };
    return game && { game, fields: { ...game, position }, played, latest };
  }, [game, start, position, played]);

  const scene = useJob(
    useMemo(() => turn && (async (ask: Ask) => ({ ...(await ask("scene", turn.fields)), game: turn.game })), [turn]),
    played.length > 0 ? 0 : TYPING_PAUSE_MS,
  );
  const isOver = scene.value?.isComplete === true && scene.value.moves.length === 0;
  const mover: "engine" | "user" | null = !scene.value || isOver ? null : isEnginesTurn ? "engine" : "user";

  const [lastAdvice, setLastAdvice] = useState<{ after: string | undefined; outlook: Advice["outlook"] }>();
  const reply = useJob(
    useMemo(() => {
      if (!turn || mover !== "engine") return null;
      return async (ask: Ask) => {
        await new Promise((resolve) => setTimeout(resolve, THINKING_MS));
        const advice = await ask("advise", { ...turn.fields, ...turn.latest });
        setLastAdvice({ after: advice.turn?.after, outlook: advice.outlook });
        if (advice.turn) edit({ played: [...turn.played, { byEngine: true, ...advice.turn }] });
        return advice;
      };
    }, [turn, mover, edit]),
  );

  const [attempt, setAttempt] = useState<{ turn: typeof turn; move: string; term?: number }>();
  const move = useJob(
    useMemo(() => {
      if (!turn || attempt?.turn !== turn) return null;
      return async (ask: Ask) => {
        const made = await ask("move", { ...turn.fields, move: attempt.move, term: attempt.term });
        edit({ played: [...turn.played, { byEngine: false, ...made }] });
      };
    }, [turn, attempt, edit]),
  );

  const [hintedTurn, setHintedTurn] = useState<typeof turn>(null);
  const hint = useJob(
    useMemo(
      () => (turn && hintedTurn === turn ? (ask: Ask) => ask("advise", { ...turn.fields, ...turn.latest }) : null),
      [turn, hintedTurn],
    ),
  );
  const hinted = hint.value?.outlook === "won" ? hint.value.turn : null;
  const lastOwnMove = played.findLastIndex(({ byEngine }) => !byEngine);

  return {
    start,
    position,
    jobs: { scene, reply, move, hint },
    /** The scene on show is of rules or a start that the user has since changed. */
    isOutdated: scene.latest?.game !== game,
    mover,
    hinted,
    /** Whoever cannot move loses, unless play is misère. */
    userHasWon: isOver ? isEnginesTurn !== scene.value?.misere : null,
    engineGuessed: lastAdvice?.outlook === "unknown" && lastAdvice.after === position,
    canUndo: lastOwnMove >= 0,
    /** Of several equal components, the move is made in the one of `term`. */
    play: (move: string, term?: number) => {
      if (mover !== "user") return;
      // The hint is known to be legal, even if a search of the rules would never come to it.
      const isHint = move === hinted?.move && (term === undefined || term === hint.value?.term);
      if (isHint) edit({ played: [...played, { byEngine: false, ...hinted }] });
      else setAttempt({ turn, move, term });
    },
    askHint: () => {
      if (mover === "user") setHintedTurn(turn);
    },
    undo: () => {
      if (lastOwnMove >= 0) edit({ played: played.slice(0, lastOwnMove) });
    },
  };
}
