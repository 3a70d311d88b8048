import { useId, useRef } from "preact/hooks";
import type { Edge, Graph, GraphMove } from "../../engine/protocol";
import { useWords } from "../../text/words";
import { moveFocus, place } from "../../ui/arrows";
import { Rules } from "../../ui/Code";
import { classes, usePicks, type Handling } from "./handling";
import { curve, layOut, suits, type Layout, type Point } from "./layout";

const RADIUS = 18;
const NOWHERE = { x: 0, y: 0 };

/** A move among several at one vertex: the amounts that it changes, or else its whole text. */
function summary({ text, amounts }: GraphMove, graph: Graph): string {
  const changes = Object.entries(amounts).map(
    ([vertex, amount]) => `${vertex}: ${graph.amounts[vertex] ?? 0} -> ${amount}`,
  );
  return changes.join(", ") || text;
}

/** A drawing with a button on each vertex or edge that has a move. Where it has several, a click lists them. */
export function GraphFigure({ graph, position, hint, onMove }: Handling & { graph: Graph }) {
  const words = useWords();
  const arrow = useId();
  const [choices, setChoices] = usePicks<GraphMove>(position);
  const kept = useRef<Layout | null>(null);
  if (!kept.current || !suits(kept.current, graph)) kept.current = layOut(graph);
  const { points, width, height } = kept.current;
  const at = (vertex: number) => points.get(vertex) ?? NOWHERE;

  const edges = graph.edges.map((edge: Edge, index) => {
    const isSame = (other: Edge) => String(other) === String(edge);
    const copy = graph.edges.slice(0, index).filter(isSame).length;
    const moves = graph.moves.filter((move) => move.edges.some(isSame));
    return { ...curve(at(edge[0]), at(edge[1]), copy, RADIUS), label: words.edge(...edge), moves };
  });
  const vertices = graph.vertices.map((vertex) => ({
    vertex,
    label: words.vertex(vertex),
    moves: graph.moves.filter((move) => move.vertices.includes(vertex)),
  }));
  const targets = [...vertices, ...edges].filter(({ moves }) => moves.length > 0).map(({ moves }) => moves);

  const button = (label: string, moves: GraphMove[], look: Record<string, boolean>, { x, y }: Point) => {
    const index = targets.indexOf(moves);
    const [only] = moves;
    return {
      class: classes({ ...look, hinted: moves.some(({ text }) => text === hint) }),
      style: { left: x, top: y },
      "aria-label": label,
      "aria-pressed": moves.length > 1 ? choices[0] === only && choices.length === moves.length : undefined,
      ...place(0, index, index === 0),
      onClick: () => (only && moves.length === 1 ? onMove(only.text) : setChoices(moves)),
    };
  };

  return (
    <div class="figure" role="group" aria-label={graph.name}>
      <div class="drawing">
        <div class="graph" style={{ width, height }} onKeyDown={moveFocus}>
          <svg width={width} height={height} aria-hidden="true">
            <marker id={arrow} viewBox="0 0 6 6" refX="6" refY="3" markerWidth="5" markerHeight="5" orient="auto">
              <path d="M0 0L6 3L0 6Z" />
            </marker>
            {edges.map(({ path }, index) => (
              <path key={index} class="edge" d={path} marker-end={graph.isDirected ? `url(#${arrow})` : undefined} />
            ))}
          </svg>
          {vertices.map(({ vertex, label, moves }) => {
            const look = { vertex: true, marked: graph.marked.includes(vertex) };
            const amount = graph.amounts[vertex];
            const face = (
              <>
                {vertex}
                {amount !== undefined && <b>{amount}</b>}
              </>
            );
            return moves.length > 0 ? (
              <button key={vertex} {...button(label, moves, look, at(vertex))}>
                {face}
              </button>
            ) : (
              <span key={vertex} class={classes(look)} style={{ left: at(vertex).x, top: at(vertex).y }}>
                {face}
              </span>
            );
          })}
          {edges.map(
            ({ label, moves, middle }, index) =>
              moves.length > 0 && (
                <button key={`edge ${index}`} {...button(label, moves, { cut: true }, middle)}>
                  ×
                </button>
              ),
          )}
        </div>
      </div>
      {choices.length > 0 && (
        <ul class="points" aria-label={words.movesHere}>
          {choices.map((move) => (
            <li key={move.text}>
              <button class={classes({ hinted: move.text === hint })} onClick={() => onMove(move.text)}>
                <Rules text={summary(move, graph)} />
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
