import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Advice, Scene } from "../../engine/protocol";
import type { Words } from "../../text/en";
import { useWords } from "../../text/words";
import { moveFocus, place } from "../../ui/arrows";
import { Rules } from "../../ui/Code";
import { Field, Switch } from "../../ui/controls";
import { Badge, Status } from "../../ui/Outcome";
import type { Played } from "../../work/work";
import type { TabProps } from "../props";
import { Subject } from "../Subject";
import { BoardFigure } from "./BoardFigure";
import { useKeptFocus } from "./focus";
import { GraphFigure } from "./GraphFigure";
import { HeapFigure, tokenUse } from "./HeapFigure";
import { useMatch } from "./match";

/** The log shows this many of the last moves. */
const MOST_LOGGED = 200;

function instructions({ figures }: Scene, words: Words): string {
  const kinds = figures.flatMap((figure): (keyof Words["howToMove"])[] => {
    if (figure.kind !== "heap") return [figure.kind];
    return [tokenUse(figure), figure.cuts ? ("cut" as const) : null].filter((kind) => kind !== null);
  });
  return Array.from(new Set(kinds), (kind) => words.howToMove[kind]).join(" ");
}

export function PlayTab(props: TabProps) {
  const { work, edit, setting } = props;
  const words = useWords();
  const match = useMatch(props);
  const { jobs, mover, hinted, userHasWon } = match;
  const scene = jobs.scene.value ?? jobs.scene.latest;
  const advice = jobs.hint.value;
  const last = work.played.at(-1);

  const stage = useRef<HTMLElement>(null);
  const noteFocus = useKeptFocus(stage);
  const onMove = (move: string, term?: number) => {
    noteFocus();
    match.play(move, term);
  };
  useLayoutEffect(() => {
    stage.current?.querySelector(".hinted")?.scrollIntoView({ block: "nearest", inline: "center" });
  }, [hinted]);

  const ending = userHasWon === null ? null : words.endings[userHasWon ? "user" : "engine"];
  return (
    <>
      <div class="controls">
        <Subject {...props} of="position" />
        <Switch label={words.engineStarts} isOn={work.engineStarts} onEdit={(engineStarts) => edit({ engineStarts })} />
      </div>
      {setting && !match.start && <p class="note">{words.noPosition}</p>}
      <Status job={jobs.scene} />
      {scene && (
        <div class="outcome" inert={match.isOutdated}>
          <section
            class="card stage"
            aria-label={words.game}
            aria-busy={mover !== "user" && !ending}
            ref={stage}
            tabIndex={-1}
          >
            <div class="heading">
              <h3 class="verdict" aria-live="polite">
                {ending ?? (mover ? words.turns[mover] : "…")}
              </h3>
              <div class="tools">
                <button aria-disabled={mover !== "user"} onClick={match.askHint}>
                  {words.hint}
                </button>
                <button aria-disabled={!match.canUndo} onClick={match.undo}>
                  {words.undo}
                </button>
                <button aria-disabled={!last} onClick={() => last && edit({ played: [] })}>
                  {words.restart}
                </button>
              </div>
            </div>
            <p class="aside">
              {words.goals[scene.misere ? "misere" : "normal"]} {!ending && instructions(scene, words)}
            </p>
            <Figures scene={scene} played={work.played} advice={advice} onMove={onMove} />
            <div class="remarks" aria-live="polite">
              {last?.byEngine && (
                <p>
                  {words.enginePlayed} <Rules text={last.move} /> {match.engineGuessed && words.engineGuessed}
                </p>
              )}
              {advice && (
                <p class="note" role="note" aria-label={words.hint}>
                  {words.outlooks[advice.outlook]}{" "}
                  {hinted && (
                    <button onClick={() => onMove(hinted.move)}>
                      <Rules text={hinted.move} />
                    </button>
                  )}{" "}
                  {advice.certainty === "conjectured" && <Badge certainty="conjectured" />}
                </p>
              )}
              {jobs.reply.value?.turn === null && <p class="note doubtful">{words.engineIsStuck}</p>}
              <Status job={jobs.move} />
              <Status job={jobs.hint} />
              {(jobs.reply.state !== "running" || jobs.reply.progress) && <Status job={jobs.reply} />}
            </div>
          </section>
          {!ending && <Moves scene={scene} onMove={onMove} />}
          {last && (
            <>
              <h3>{words.movesSoFar}</h3>
              <ol class="log" aria-label={words.movesSoFar} start={Math.max(0, work.played.length - MOST_LOGGED) + 1}>
                {work.played.slice(-MOST_LOGGED).map(({ byEngine, move }, index) => (
                  <li key={index}>
                    <span>{words.players[byEngine ? "engine" : "user"]}</span> <Rules text={move} />
                  </li>
                ))}
              </ol>
            </>
          )}
        </div>
      )}
    </>
  );
}

interface FiguresProps {
  scene: Scene;
  played: Played[];
  advice: Advice | undefined;
  onMove: (move: string, term: number) => void;
}

function Figures({ scene, played, advice, onMove }: FiguresProps) {
  const isAlone = scene.figures.filter((figure) => "rows" in figure).length === 1;
  return (
    <div class="figures">
      {scene.figures.map((figure, index) => {
        const handling = {
          position: scene.position,
          hint: advice?.outlook === "won" && advice.term === figure.term ? (advice.turn?.move ?? "") : "",
          onMove: (move: string) => onMove(move, figure.term),
        };
        if (figure.kind === "heap") return <HeapFigure key={index} heap={figure} {...handling} />;
        if (figure.kind === "graph") return <GraphFigure key={index} graph={figure} {...handling} />;
        if (figure.kind !== "other") {
          return <BoardFigure key={index} board={figure} isAlone={isAlone} played={played} {...handling} />;
        }
        return (
          <p key={index} class="figure named">
            <Rules text={figure.name} />
          </p>
        );
      })}
      {!scene.isDrawnWhole && (
        <p class="aside">
          <Rules text={scene.position} />
        </p>
      )}
    </div>
  );
}

/** The moves as a list, and a line to type any other. It starts open where clicks cannot make every move. */
function Moves({ scene, onMove }: { scene: Scene; onMove: (move: string) => void }) {
  const words = useWords();
  const [typed, setTyped] = useState("");
  const isNeeded = scene.figures.some((figure) => figure.kind === "other" || (figure.kind === "heap" && figure.splits));
  return (
    <details open={isNeeded}>
      <summary>{scene.isComplete ? words.allMoves : words.someMoves}</summary>
      <ul class="points" aria-label={words.moves} onKeyDown={moveFocus}>
        {scene.moves.map((move, index) => (
          <li key={index}>
            <button {...place(0, index, index === 0)} onClick={() => onMove(move)}>
              <Rules text={move} />
            </button>
          </li>
        ))}
      </ul>
      <form
        class="controls"
        onSubmit={(event) => {
          event.preventDefault();
          if (typed.trim()) onMove(typed);
        }}
      >
        <Field label={words.typedMove} value={typed} placeholder={scene.moves.at(-1)} onEdit={setTyped} />
        <button>{words.makeMove}</button>
      </form>
    </details>
  );
}
