// Links and saved work. The files in fixtures/ are as their release wrote them, and are never edited.

import { expect, type Page } from "@playwright/test";
import { inflateSync } from "node:zlib";
import { read } from "./command";
import { button, copied, field, formula, linkTo, open, panel, region, tab, TAKE_THREE, test } from "./page";

const LINK = read("web/tests/fixtures/link-1.txt").trim();
const SAVED = read("web/tests/fixtures/saved-1.json");
const { work: FIXTURE } = JSON.parse(SAVED) as { work: Record<string, unknown> };

/** Both fixtures hold the same work, with no field left blank. */
async function expectFixture(page: Page): Promise<void> {
  await expect(field(page, "Rules")).toContainText("# 取石子: <b>take</b> one to three");
  await expect(page.getByRole("list", { name: "Moves so far" })).toHaveText("Engine g(10) -> g(7)");
  await expect(page.getByLabel("Misère")).toBeChecked();
  const link = await copied(page, button(page, "Copy link"));
  const packed = Buffer.from(link.split("#v1.")[1] ?? "", "base64url");
  expect(JSON.parse(inflateSync(packed).toString())).toMatchObject(FIXTURE);
}

test("a link of format 1 opens whole, and so does the link that it gives", async ({ page, context }) => {
  await page.goto(`./${LINK}`);
  await expectFixture(page);
  const link = await page.evaluate(() => navigator.clipboard.readText());
  await field(page, "Rules").fill(TAKE_THREE);
  const other = await context.newPage();
  await other.goto(link);
  await expectFixture(other);
});

test("saved work of format 1 opens whole", async ({ page }) => {
  await page.addInitScript((saved) => localStorage.setItem("sprague.v1", saved), SAVED);
  await page.goto("./");
  await expectFixture(page);
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await button(page, "Gallery").click();
  await expect(page.getByRole("region", { name: "Your earlier work" })).toContainText("game older(n)");
});

test("work survives a reload at once, a link that replaces it, and links that cannot be opened @main", async ({
  page,
}) => {
  await open(page, { tab: "solve", position: "nim(3)" });
  await field(page, "Rules").fill(TAKE_THREE);
  await page.reload();
  await expect(field(page, "Rules")).toHaveText(TAKE_THREE);
  await expect(field(page, "Position")).toHaveValue("nim(3)");
  for (const [link, notice] of [
    [`./${LINK.slice(0, -20)}`, "damaged"],
    [`./${LINK.replace("v1", "v2")}`, "later release"],
    [linkTo({ rules: 5 as unknown as string }), "damaged"],
  ] as const) {
    await page.goto(link);
    await expect(page.getByRole("status")).toContainText(notice);
    await expect(field(page, "Rules")).toHaveText(TAKE_THREE);
  }
  await page.goto(`./${LINK}`);
  await button(page, "Bring it back").click();
  await expect(field(page, "Rules")).toHaveText(TAKE_THREE);
});

test("saved work that cannot be read is kept aside", async ({ page }) => {
  await page.addInitScript(() => localStorage.setItem("sprague.v1", '{"work": {"rules": "game'));
  await page.goto("./");
  await expect(page.getByRole("status")).toContainText("could not be read");
  expect(await page.evaluate(() => localStorage.getItem("sprague.v1.damaged"))).toContain("game");
});

test("an input too large to store does not cost the rules their place", async ({ page }) => {
  await open(page, { rules: TAKE_THREE, tab: "solve", input: "1\n".repeat(3e6) });
  await expect(page.getByRole("status")).toContainText("The input is too large");
  await page.reload();
  await expect(field(page, "Rules")).toHaveText(TAKE_THREE);
});

test("a user's text stays text", async ({ page }) => {
  const markup = "<img src=x> <b id=made>";
  const rules = `# ${markup}\ngame g(s): move g(s[1..<len(s)]) if len(s) > 0`;
  await open(page, { rules, tab: "solve", position: `g("${markup}")`, family: markup, guess: markup });
  for (const name of ["Solve", "Play", "Law", "Table"]) {
    await tab(page, name).click();
    await expect(panel(page)).toContainText("img src=x>");
  }
  await expect(page.locator("img[src], #made")).toHaveCount(0);
});

const earlierWork = (page: Page) => page.getByRole("region", { name: "Your earlier work" });

async function openFromGallery(page: Page, words: string): Promise<void> {
  await button(page, "Gallery").click();
  await page.getByRole("searchbox").fill(words);
  await page.getByRole("dialog").getByRole("listitem").last().getByRole("button").click();
}

test("two tabs keep each other's work, and an untouched example is not filed", async ({ page, context }) => {
  await open(page, { rules: "def mine = 1" });
  await page.reload();
  const other = await context.newPage();
  await open(other, { rules: "def first = 1" });
  await openFromGallery(other, "knock down");
  await other.reload();
  await openFromGallery(other, "Industrial Nim");
  await field(other, "Rules").fill("def second = 2");
  await other.reload();
  await other.close();
  await field(page, "Rules").fill("def mine = 2");
  await page.reload();
  await expect(field(page, "Rules")).toHaveText("def mine = 2");
  await button(page, "Gallery").click();
  for (const kept of ["def first = 1", "def second = 2"]) await expect(earlierWork(page)).toContainText(kept);
  await expect(earlierWork(page)).not.toContainText(/kayles|knock/i);
});

test("a game goes on once a change to its rules is undone", async ({ page }) => {
  const played = [{ byEngine: true, move: "g(9) -> g(8)", after: "g(8)" }];
  await open(page, { rules: TAKE_THREE, tab: "play", position: "g(9)", played });
  const log = page.getByRole("list", { name: "Moves so far" });
  await expect(log).toBeVisible();
  await field(page, "Rules").press("#");
  await expect(log).toBeHidden();
  await field(page, "Rules").press("ControlOrMeta+z");
  await expect(log).toHaveText("Engine g(9) -> g(8)");
});

test("rules of one's own take the place of an example's game, and a false law in them is shown", async ({ page }) => {
  await page.goto("./");
  await openFromGallery(page, "knock down");
  await field(page, "Rules").fill(`${TAKE_THREE} law n % 3`);
  await expect(formula(page)).toHaveText("n % 4");
  await expect(region(page, "The law in the rules")).toContainText("n = 3");
});
