// Places a graph's vertices in layers, so that a tree hangs from its root and arcs point down.

import type { Edge, Graph } from "../../engine/protocol";

export interface Point {
  x: number;
  y: number;
}

export interface Layout {
  /** The graph that it was made for. */
  graph: Graph;
  points: Map<number, Point>;
  width: number;
  height: number;
}

/** The distance between neighbouring places, in pixels. It leaves room for a finger on each vertex and each edge. */
const STEP = 68;
/** How far an edge that would cross a vertex bends aside, as a share of its length. */
const BEND = 0.42;

/** Each vertex's distance from a root. With arcs and no cycle it is the longest distance, so that no arc is level. */
function depths({ vertices, edges, isDirected }: Graph): Map<number, number> {
  const arcs = isDirected
    ? edges
    : edges.flatMap(([from, to]): Edge[] => [
        [from, to],
        [to, from],
      ]);
  const depth = new Map<number, number>();
  const parents = (vertex: number) => arcs.filter(([, to]) => to === vertex).map(([from]) => from);
  while (depth.size < vertices.length) {
    const waiting = vertices.filter((vertex) => !depth.has(vertex));
    const known = (vertex: number) => parents(vertex).flatMap((parent) => depth.get(parent) ?? []);
    const ready = isDirected ? waiting.filter((vertex) => known(vertex).length === parents(vertex).length) : [];
    const reached = waiting.filter((vertex) => known(vertex).length > 0);
    const layer = [ready, reached, waiting.slice(0, 1)].find((choice) => choice.length > 0) ?? [];
    const levels = layer.map((vertex) => Math.max(-1, ...known(vertex)) + 1);
    layer.forEach((vertex, index) => depth.set(vertex, levels[index] ?? 0));
  }
  return depth;
}

export function layOut(graph: Graph): Layout {
  const depth = depths(graph);
  const layers: number[][] = [];
  for (const [vertex, level] of depth) (layers[level] ??= []).push(vertex);
  const width = STEP * Math.max(2, ...layers.map((layer) => layer.length));
  const points = new Map<number, Point>();
  // Each vertex goes below the middle of its neighbours so far, which keeps most edges from crossing.
  const pull = (vertex: number) => {
    const near = graph.edges.filter((edge) => edge.includes(vertex)).flat();
    const places = near.flatMap((other) => points.get(other)?.x ?? []);
    return places.reduce((sum, x) => sum + x, 0) / places.length || width;
  };
  layers.forEach((layer, level) => {
    const ordered = layer.toSorted((one, other) => pull(one) - pull(other));
    ordered.forEach((vertex, index) => {
      points.set(vertex, { x: ((index + 0.5) * width) / layer.length, y: (level + 0.5) * STEP });
    });
  });
  return { graph, points, width, height: STEP * layers.length };
}

/** Whether the graph is what moves have left of the layout's. Its vertices then stay where they were. */
export function suits({ graph: whole }: Layout, graph: Graph): boolean {
  const edges = new Set(whole.edges.map(String));
  return (
    graph.edges.every((edge) => edges.has(String(edge))) &&
    graph.vertices.every((vertex) => whole.vertices.includes(vertex))
  );
}

/** An edge's curve from rim to rim of vertices of this radius, and its middle. `copy` counts earlier edges with its ends. */
export function curve(from: Point, to: Point, copy: number, radius: number): { path: string; middle: Point } {
  const across = to.x - from.x;
  const down = to.y - from.y;
  if (across === 0 && down === 0) {
    const reach = radius * (3 + copy);
    const path = `M${from.x + radius} ${from.y} c${reach} ${-reach} ${reach} ${reach} 0 0`;
    return { path, middle: { x: from.x + radius + 0.75 * reach, y: from.y } };
  }
  const bend = BEND * (2 * copy + Number(Math.abs(down) !== STEP));
  const control = { x: (from.x + to.x) / 2 + bend * down, y: (from.y + to.y) / 2 - bend * across };
  const [start, end] = [from, to].map(({ x, y }) => {
    const share = radius / Math.hypot(control.x - x, control.y - y);
    return `${x + share * (control.x - x)} ${y + share * (control.y - y)}`;
  });
  const middle = { x: (from.x + to.x + 2 * control.x) / 4, y: (from.y + to.y + 2 * control.y) / 4 };
  return { path: `M${start ?? ""} Q${control.x} ${control.y} ${end ?? ""}`, middle };
}
