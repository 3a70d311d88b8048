// Long work, limits and crashes.

import { expect } from "@playwright/test";
import { button, ENDLESS, field, formula, open, panel, tab, TAKE_THREE, test } from "./page";

test("long work shows progress and is cancelled, with no request after loading", async ({ page, context }) => {
  await open(page, ENDLESS);
  await expect(panel(page)).toContainText(/Tabulating · [\d,]+ of 1,000,000,001 positions/);
  const requests: string[] = [];
  context.on("request", (request) => /^http/.test(request.url()) && requests.push(request.url()));
  await context.setOffline(true);
  await button(page, "Cancel").click();
  await expect(page.getByRole("status")).toContainText("Cancelled");
  await button(page, "Run again").click();
  await expect(page.getByRole("progressbar")).toBeVisible();
  await field(page, "Up to").fill("9");
  await expect(panel(page)).toContainText("10 positions");
  await button(page, "Industrial Nim").click();
  await expect(formula(page)).toHaveText("n");
  expect(requests).toEqual([]);
});

test("work on older text is ended, so that its result can replace nothing", async ({ page }) => {
  await open(page, ENDLESS);
  await expect(panel(page)).toContainText("Tabulating");
  const anyEnded = Promise.race(page.workers().map((worker) => worker.waitForEvent("close", { timeout: 0 })));
  await field(page, "Family").fill("nim(n) for n in 0..=4");
  await anyEnded;
  await expect(panel(page)).toContainText("5 positions, 1 lost.");
  await expect(page.getByRole("progressbar")).toHaveCount(0);
});

test("limits of size, depth and time are named, and the next request is answered", async ({ page }) => {
  const rules = "def f(n) = if n == 0 then 0 else 1 + f(n - 1)\ngame g(n): move g(n + 1)";
  await open(page, { rules, tab: "solve", position: "nim(2 ** 2 ** 20)" });
  await expect(page.getByRole("alert")).toContainText(/A limit was reached.*more than 1048576 bits/);
  await field(page, "Position").fill("nim(f(5000))");
  await expect(page.getByRole("alert")).toContainText("more than 256 deep");
  await field(page, "Position").fill("nim(f(250))");
  await expect(page.getByRole("definition").first()).toHaveText("250");
  for (const worker of page.workers()) {
    await worker.evaluate(() => {
      const now = performance.now.bind(performance);
      performance.now = () => 100 * now();
    });
  }
  await field(page, "Position").fill("g(1)");
  await expect(page.getByRole("alert")).toContainText("The time ran out");
  await button(page, "Run with no time limit").click();
  await expect(panel(page)).toContainText("· 1 s");
  await button(page, "Cancel").click();
});

test("a crash is reported, loses no text, and is recovered from", async ({ page }) => {
  await open(page, { rules: TAKE_THREE, tab: "solve", position: "g(5)" });
  await expect(page.getByRole("definition").first()).toHaveText("1");
  for (const worker of page.workers()) {
    await worker.evaluate(() => {
      performance.now = () => {
        throw new Error("broken");
      };
    });
  }
  await tab(page, "Table").click();
  await expect(page.getByRole("alert")).toContainText("The engine crashed");
  await expect(field(page, "Rules")).toHaveText(TAKE_THREE);
  await button(page, "Run again").click();
  await expect(panel(page)).toContainText("200 positions");
});

test("an engine that cannot be loaded says so", async ({ page }) => {
  await page.route("**/*.bin", (route) => route.fulfill({ body: "not found" }));
  await page.goto("./");
  await expect(page.getByRole("alert")).toContainText("could not be loaded");
});
