// The gallery's games are taken to the end of each tab, in the browser itself, whose stack is small.
// That takes minutes for all of them, so it is done only under `WHOLE_GALLERY=1`, and otherwise for a few.

import { readdirSync } from "node:fs";
import { expect } from "@playwright/test";
import type { Library, Outline } from "../src/engine/protocol";
import { CATALOGUE_STARTS, EXAMPLE_STARTS } from "../src/gallery/starts";
import { descriptions } from "../src/text/zh-games";
import { read } from "./command";
import { ask } from "./library";
import { button, panel, region, settled, tab, test } from "./page";

const FILES = readdirSync(new URL("../../examples", import.meta.url)).filter((file) => file.endsWith(".game"));
const EXAMPLES = FILES.map((file) => file.replace(".game", ""));
const CATALOGUE = (ask({ verb: "library" }) as { reply: Library }).reply.games.map(({ name }) => name);

const FOUNDING = ["industrial-nim", "block-turning"];
const SHELVES = {
  "The two founding games": FOUNDING,
  "Contest problems": EXAMPLES.filter((name) => !FOUNDING.includes(name)),
  Catalogue: CATALOGUE,
};

/** The founding games, and those whose laws recurse deepest. */
const ALWAYS = [...FOUNDING, "euclid", "fibonacci", "fibonacci-nim", "sequential-nim"];

/** What each tab ends on. On a busy machine a search for a law may reach the time limit. */
const ENDS = {
  Law: /Proved|Conjectured|No law was found|The time ran out/,
  Table: /\d positions?, /,
  Solve: /player wins/,
  Play: /A winning move|Every move loses/,
  Problem: /Output|Paste an input|The rules state no problem/,
};

test("each entry has its Chinese, and each start its entry", () => {
  expect(Object.keys(descriptions.catalogue).sort()).toEqual(CATALOGUE.toSorted());
  expect([...Object.keys(descriptions.examples), ...FOUNDING].sort()).toEqual(EXAMPLES.toSorted());
  expect(CATALOGUE).toEqual(expect.arrayContaining(Object.keys(CATALOGUE_STARTS)));
  expect(EXAMPLES).toEqual(expect.arrayContaining(Object.keys(EXAMPLE_STARTS)));
});

test("every entry has a table, and a position with a move", () => {
  const starts = [
    ...CATALOGUE.map((family) => ({ name: family, family, ...CATALOGUE_STARTS[family] })),
    ...EXAMPLES.map((name) => ({ name, rules: read(`examples/${name}.game`), ...EXAMPLE_STARTS[name] })),
  ];
  for (const start of starts) {
    const { reply: outline } = ask({ ...start, verb: "outline" }) as { reply: Outline };
    const position = start.position ?? outline.position;
    expect.soft(ask({ ...start, verb: "table" }), start.name).not.toHaveProperty("fault");
    expect
      .soft(ask({ ...start, verb: "advise", start: position, position }), start.name)
      .toHaveProperty("reply.turn.move");
  }
});

for (const [shelf, names] of Object.entries(SHELVES)) {
  for (const [index, name] of names.entries()) {
    if (!process.env.WHOLE_GALLERY && !ALWAYS.includes(name)) continue;
    test(`${shelf}: ${name} comes to an end in each tab`, async ({ page }) => {
      await page.goto("./");
      await button(page, "Gallery").click();
      await region(page, shelf).getByRole("button").nth(index).click();
      for (const [title, end] of Object.entries(ENDS)) {
        await tab(page, title).click();
        await settled(page);
        if (title === "Play") await button(page, "Hint").click();
        await expect(panel(page)).toContainText(end);
        await expect(panel(page).getByRole("alert").filter({ hasNotText: "The time ran out" })).toHaveCount(0);
      }
    });
  }
}
