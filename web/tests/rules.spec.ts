import { readdirSync } from "node:fs";
import { expect } from "@playwright/test";
import { command } from "./command";
import { button, field, formula, HALF_LAW, open, panel, region, tab, TAKE_THREE, test } from "./page";

test("a newcomer gets a law with no click, and it follows the rules @main", async ({ page }) => {
  await page.goto("./");
  await expect(formula(page)).toHaveText(HALF_LAW);
  await expect(region(page, "The first values").getByRole("cell")).toHaveText(
    "0 0 1 0 2 1 3 0 4 2 5 1 6 3 7 0 8".split(" "),
  );
  await field(page, "Rules").fill(TAKE_THREE);
  await expect(formula(page)).toHaveText("n % 4");
});

test("an error is marked at its place, after characters of any width, until it is mended", async ({ page }) => {
  await open(page, { rules: "# 取石子 😀\r\ngame g(n): move g(n - stride)" });
  await expect(page.locator(".cm-lintRange-error")).toHaveText("stride");
  await expect(page.getByRole("alert")).toContainText("Line 2");
  await field(page, "Rules").fill(TAKE_THREE);
  await expect(formula(page)).toHaveText("n % 4");
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
  await expect(page.locator(".editor .token-keyword")).toHaveText(["game", "move", "for", "in"]);
});

test("names are completed: the library's and the user's own", async ({ page }) => {
  await open(page, { rules: "def stride(n) = n\n" });
  await expect(panel(page)).toContainText("Write a game");
  await button(page, "Reference").click();
  await expect(region(page, "Reference")).toContainText("popcount(n)");
  await field(page, "Rules").press("ControlOrMeta+End");
  await page.keyboard.type("def f(n) = popc");
  await page.getByRole("option", { name: "popcount" }).click();
  await page.keyboard.type("(stri");
  await page.getByRole("option", { name: "stride" }).click();
  await expect(field(page, "Rules")).toContainText("def f(n) = popcount(stride)");
  await page.keyboard.type(" + primes");
  await expect(page.getByRole("option", { name: "prime_factors" })).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(field(page, "Rules")).toContainText("+ primes");
});

test("the gallery opens on the founding games, and holds the examples and the catalogue", async ({ page }) => {
  await open(page, { rules: TAKE_THREE });
  await button(page, "Gallery").click();
  const entries = page.getByRole("dialog").getByRole("listitem");
  const examples = readdirSync(new URL("../../examples", import.meta.url)).filter((name) => name.endsWith(".game"));
  await expect(entries).toHaveCount(examples.length + command(["games"]).stdout.trim().split("\n").length);
  await expect(entries.nth(0)).toContainText("Industrial Nim");
  await expect(entries.nth(1)).toContainText("Block turning");
  await page.getByRole("searchbox").fill("knock down");
  await entries.getByRole("button").click();
  await expect(region(page, "Law")).toContainText("period 12");
  await tab(page, "Solve").click();
  await expect(field(page, "Position")).toHaveValue("kayles(11)");

  await button(page, "Bring it back").click();
  await expect(field(page, "Rules")).toHaveText(TAKE_THREE);
});

test("a family that is left over from other rules offers to give way", async ({ page }) => {
  await open(page, { rules: TAKE_THREE, family: "nim" });
  await expect(formula(page)).toHaveText("n");
  await button(page, "Use g(n)").click();
  await expect(formula(page)).toHaveText("n % 4");
  await field(page, "Family").fill("g(2 * n)");
  await expect(button(page, "Use g(n)")).toHaveCount(0);
});
