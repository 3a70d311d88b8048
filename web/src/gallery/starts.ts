// Where a gallery's game starts, if the page's own choice would be dull or slow.

import type { Work } from "../work/work";

type Starts = Record<string, Partial<Work> | undefined>;

const ROW_OF_COINS = "THHTHTTH";
const DISH = '["....", ".#..", "....", "...."]';
const ARCS = "[[], [2, 3], [4, 5], [5], [6], [6], []]";

export const EXAMPLE_STARTS: Starts = {
  "industrial-nim": { position: "heap(2) + sum(heap(h) for h in 3..=4)" },
  "block-turning": { to: "4", position: 'tails(tail, "HTH/THT/HTT")' },
  "a-tree-game": {
    tab: "play",
    family: "prune([[]] + [[v + 1] for v in 1..<n] + [[]]) for n in 1..=30",
    position: "prune([[], [2, 3], [4, 5], [6], [], [7], [], []])",
  },
  "moving-pieces": {
    tab: "play",
    family: `piece(${ARCS}, v) for v in 1..=6`,
    position: `piece(${ARCS}, 1) + piece(${ARCS}, 3)`,
  },
  "crazy-calendar": {
    tab: "problem",
    family: "calendar([[a, b], [c, 0]])",
    position: "calendar([[1, 0, 2], [0, 2, 1]])",
  },
  "daizhenyangs-coin": { position: "coin(2) + coin(5) + coin(6)" },
  "bacterial-tactics": {
    tab: "problem",
    family: `area(${DISH}, 0, r, 0, c) for r in 1..=4 for c in 1..=4`,
    position: `area(${DISH}, 0, 4, 0, 4)`,
  },
  stones: { family: "heap(n, [2, 3])", position: "heap(13, [2, 3])" },
  "switch-lights": { to: "15" },
};

export const CATALOGUE_STARTS: Starts = {
  nim: { position: "nim(3) + nim(5) + nim(7)" },
  quarry: { position: "quarry(2, 1) + quarry(3, 2)" },
  subtract: { family: "subtract([1, 3, 4], n)", position: "subtract([1, 3, 4], 20)" },
  all_but: { family: "all_but([2, 3, 7], n)", position: "all_but([2, 3, 7], 12) + all_but([2, 3, 7], 9)" },
  kayles: { position: "kayles(11)" },
  dawson: { position: "dawson(13)" },
  grundy: { tab: "table", to: "20000", position: "grundy(13)" },
  lasker: { position: "lasker(3) + lasker(5) + lasker(7)" },
  octal: { family: 'octal("0.45", n)', to: "1000", position: 'octal("0.45", 12)' },
  wythoff: { tab: "table", to: "100", position: "wythoff(7, 9)" },
  euclid: { position: "euclid(7, 25)" },
  fibonacci: { position: "fibonacci(20, 19)" },
  staircase: { family: "staircase([a, b, c])", position: "staircase([2, 3, 1, 4])" },
  moore: { family: "moore([a, b, c], 2)", position: "moore([2, 3, 4], 2)" },
  turning_turtles: { position: `heads(turning_turtles, "${ROW_OF_COINS}")` },
  mock_turtles: { position: `heads(mock_turtles, "${ROW_OF_COINS}")` },
  ruler: { position: `heads(ruler, "${ROW_OF_COINS}")` },
  turning: { family: 'turning("1-3", i)', position: `heads(turning("1-3", _), "${ROW_OF_COINS}")` },
  block: { to: "12", position: 'tails(block, "HTHH/THTH/HHTT")' },
  corners: { position: 'tails(corners, "HHHH/HTHT/HHTH/HTHT")' },
  rugs: { position: 'tails(rugs, "HTHH/THTH/HHTT")' },
  cram: { tab: "play", to: "5", position: "cram(4, 5)" },
  chomp: { tab: "play", to: "7", position: "chomp(4, 6)" },
  hackenbush: {
    tab: "play",
    family: "hackenbush([(v, (v + 1) % n) for v in 0..<n]) for n in 1..=30",
    position: "hackenbush([(0, 1), (1, 2), (1, 3), (3, 4), (0, 4)])",
  },
  graph: {
    tab: "play",
    family: "graph([(1, 0), (2, 1), (3, 1), (3, 2), (4, 2), (4, 3), (5, 3), (5, 4)], v) for v in 0..=5",
    position: "graph([(1, 0), (2, 1), (3, 1), (3, 2), (4, 2), (4, 3), (5, 3), (5, 4)], 5)",
  },
};
