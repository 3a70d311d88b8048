import { expect } from "@playwright/test";
import { command, read } from "./command";
import { button, copied, field, formula, listing, open, panel, region, saved, TAKE_THREE, test } from "./page";

test("a proved law comes with its proof, and with the command's code in three languages", async ({ page }) => {
  await open(page, { rules: TAKE_THREE });
  await expect(formula(page)).toHaveText("n % 4");
  await expect(region(page, "Law").locator(".badge")).toHaveText("Proved");
  await page.getByText("The proof in words").click();
  const { stdout } = command(["prove", "-e", TAKE_THREE, "--law", "n % 4", "--explain", "--format", "json"]);
  const { explanation } = JSON.parse(stdout) as { explanation: string };
  await expect(region(page, "Law").locator("details .paragraphs > *")).toHaveText(
    explanation.replaceAll("`", "").split("\n\n"),
  );
  for (const language of ["C++", "Python", "Rust"]) {
    await page.getByRole("radio", { name: language }).check();
    const code = await copied(page, listing(page, "Code").getByRole("button").first());
    expect(code).toBe(command(["find", "-e", TAKE_THREE, "--emit", language]).stdout);
  }
  expect(await copied(page, button(region(page, "Law"), "Copy"))).toBe("law n % 4");
});

test("a law that is only fitted says so, and why", async ({ page }) => {
  // On a busy machine the search may reach the time limit.
  await page.addLocatorHandler(button(page, "Run with no time limit"), (lift) => lift.click());
  await open(page, { rules: "game g(n) where n >= 1: move g(n / p) for p in prime_factors(n)" });
  await expect(region(page, "Law")).toContainText("is not proved", { timeout: 0 });
  await expect(region(page, "Law").locator(".badge")).toHaveText("Conjectured");
});

test("a guess is refuted, proved or refused @main", async ({ page }) => {
  await open(page, { rules: TAKE_THREE, guess: "if n == 7e11 then 1 else n % 4" });
  const verdict = region(page, "Check a guess of your own");
  await expect(verdict).toContainText("At n = 700000000000 the rules give 0, but the law gives 1.");
  await field(page, "Check a guess of your own").fill("n % 4 != 0");
  await expect(verdict.locator(".badge")).toHaveText("Proved");
  await field(page, "Check a guess of your own").fill("n % m");
  await expect(verdict.getByRole("alert").locator("mark")).toHaveText("m");
});

test("a proved law has its strategy, and the command's file for Lean @main", async ({ page }) => {
  await open(page, { rules: TAKE_THREE, winner: true });
  const flags = ["prove", "-e", TAKE_THREE, "--law", "n % 4 != 0"];
  const { strategy } = JSON.parse(command([...flags, "--strategy", "--format=json"]).stdout) as { strategy: string };
  await expect(listing(page, "From a won position, move to").locator("pre")).toHaveText(strategy);
  await page.getByText("The proof in Lean").click();
  const file = await saved(page, button(listing(page, "The proof in Lean"), "Save"));
  expect(file.toString()).toBe(command([...flags, "--emit=lean"]).stdout);
});

test("code says what its card says, and that play is misère", async ({ page }) => {
  await open(page, { rules: read("examples/multiplication-game.game") });
  await expect(region(page, "Law").locator(".badge")).toHaveText("Proved");
  await expect(listing(page, "Code").locator("pre")).toHaveText(/^\/\/ Proved/);
  await open(page, { rules: TAKE_THREE, misere: true });
  await expect(listing(page, "Code")).toContainText("under misère play");
});

test("with no law, the advice names no flag", async ({ page }) => {
  await page.addLocatorHandler(button(page, "Run with no time limit"), (lift) => lift.click());
  await open(page, { rules: "game g(n): move g(n - k * k) for k in 1..=isqrt(n)", family: "g(n) for n in 0..=3000" });
  await expect(panel(page)).toContainText("check a guess of your own below", { timeout: 0 });
  await expect(panel(page)).not.toContainText("--");
});

test("a guess whose proof runs out of time is still checked", async ({ page }) => {
  await open(page, { tab: "solve", rules: TAKE_THREE, family: "g(n) for n in 0..=99", position: "g(1)" });
  await page.evaluate(() => {
    const { postMessage } = Object.getOwnPropertyDescriptors(Worker.prototype);
    Worker.prototype.postMessage = function (this: Worker, message: { request: { verb: string } }) {
      const fault = { kind: "time", message: "no answer in time", remarks: [], place: null };
      if (message.request.verb === "prove") this.dispatchEvent(new MessageEvent("message", { data: { fault } }));
      else postMessage.value?.call(this, message);
    };
  });
  await page.getByRole("tab", { name: "Law" }).click();
  await field(page, "Check a guess of your own").fill("n % 4");
  await expect(region(page, "Check a guess of your own")).toContainText(/Conjectured.*agrees.*no answer in time/);
});

test("while a better law is sought, the best so far is shown", async ({ page }) => {
  await page.addInitScript(() => {
    const { onmessage } = Object.getOwnPropertyDescriptors(Worker.prototype);
    // Nothing is heard after the first best law, so that the page stays as it is during the search.
    Object.defineProperty(Worker.prototype, "onmessage", {
      set(this: Worker, hear: ((event: MessageEvent) => void) | null) {
        let isDeaf = false;
        onmessage.set?.call(this, (event: MessageEvent<{ progress?: { best: string | null } }>) => {
          if (!isDeaf) hear?.(event);
          isDeaf ||= Boolean(event.data.progress?.best);
        });
      },
    });
  });
  await open(page, { rules: read("examples/wythoff.game") });
  await expect(panel(page).locator(".so-far")).toContainText(/The best so far: .*isqrt/);
});
