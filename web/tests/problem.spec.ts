import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { expect } from "@playwright/test";
import { strFromU8, unzipSync } from "fflate";
import { command, read } from "./command";
import { button, copied, field, listing, open, region, saved, tab, TAKE_THREE, test } from "./page";

for (const [title, name] of [
  ["Industrial Nim", "industrial-nim"],
  ["Block turning", "block-turning"],
] as const) {
  test(`${title} opens with its sample, and gives its answer @main`, async ({ page }) => {
    await open(page, { tab: "solve" });
    await button(page, title).click();
    await tab(page, "Problem").click();
    const output = await saved(page, button(listing(page, "Output"), "Save"));
    expect(output.toString()).toBe(read(`examples/samples/${name}.ans`));
  });
}

test("a problem is added, run, tested and submitted, as by the command", async ({ page }) => {
  await open(page, { rules: TAKE_THREE, tab: "problem", seed: "5" });
  await button(page, "Add this to the rules").click();
  await field(page, "Input").fill("2\n8\nnine\n");
  await expect(page.getByRole("alert")).toContainText("Line 3");
  await field(page, "Input").fill("2\n8\n9\n");
  await expect(listing(page, "Output").locator("pre")).toHaveText("Second\nFirst");
  const rules = (await field(page, "Rules").locator(".cm-line").allTextContents()).join("\n");
  const judge = (flags: string[], input = "") => command(["judge", "-e", rules, ...flags], input).stdout;

  await page.getByRole("radio", { name: "Generate a test" }).check();
  const input = (await saved(page, button(listing(page, "Input"), "Save"))).toString();
  expect(input).toBe(judge(["--generate", "--seed=5", "--size=small"]));
  expect((await saved(page, button(listing(page, "Output"), "Save"))).toString()).toBe(judge([], input));
  await field(page, "Share lost").fill("half");
  await expect(page.getByRole("alert")).toContainText("from 0 to 1");

  await page.getByRole("radio", { name: "Program to submit" }).check();
  expect(await copied(page, button(listing(page, "Program"), "Copy"))).toBe(judge(["--emit=cpp"]));
});

const SMALL_PROBLEM = `${TAKE_THREE}\nproblem: read n in 1..=99 play g(n) print wins`;

test("a program says that play is misère", async ({ page }) => {
  await open(page, { rules: SMALL_PROBLEM, tab: "problem", misere: true });
  await page.getByRole("radio", { name: "Program to submit" }).check();
  await expect(listing(page, "Program")).toContainText("Play is misère");
});

test("the law of a problem's input is the command's", async ({ page }) => {
  const rules = read("examples/a-tree-game.game");
  await open(page, { rules, tab: "problem" });
  await page.getByRole("radio", { name: "Law of the input" }).check();
  const { law } = JSON.parse(command(["find", "-e", rules, "--format=json"]).stdout) as { law: string };
  await expect(region(page, "Law of the input").locator(".formula")).toHaveText(law.replace(/^law /, ""));
  await expect(region(page, "Law of the input").locator(".badge")).toHaveText("Conjectured");
});

test("a package is saved as a zip of the command's files @main", async ({ page }) => {
  await open(page, { rules: SMALL_PROBLEM, tab: "problem" });
  await page.getByRole("radio", { name: "Package" }).check();
  await field(page, "Title").fill("Take three");
  await button(page, "Make the package").click();
  const zipped = Object.entries(unzipSync(await saved(page, button(page, "Save zip"))));

  const folder = mkdtempSync(join(tmpdir(), "package"));
  command(["package", "-e", SMALL_PROBLEM, "--name", "Take three", "--output", folder]);
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((file) => join(file.parentPath, file.name));
  const written = Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, "utf8")]));
  rmSync(folder, { recursive: true });
  expect(written).toHaveProperty(["problem.yaml"]);
  expect(Object.fromEntries(zipped.map(([path, bytes]) => [path, strFromU8(bytes)]))).toEqual(written);
});
