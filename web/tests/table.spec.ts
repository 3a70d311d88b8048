import { expect } from "@playwright/test";
import { command } from "./command";
import { button, field, HALF, open, panel, region, saved, test } from "./page";

test("picking a number shows its options and their mex, and the CSV is the command's @main", async ({ page }) => {
  await open(page, { rules: HALF, tab: "table", to: "1e3" });
  await expect(panel(page)).toContainText("1,001 positions, 10 lost. The largest value is 500.");
  await button(page, "n = 6: 3").click();
  const picked = region(page, "The picked position");
  await expect(picked.getByRole("listitem")).toHaveText(["half(5) 1", "half(4) 2", "half(3) 0"]);
  await expect(picked).toContainText("mex {0, 1, 2} = 3");
  await button(page, "n = 21: 5").click();
  await expect(picked).toContainText("mex {0..=4, 6..=10} = 5");
  await button(page, "Next page").click();
  await expect(button(page, "n = 320: 160")).toBeVisible();
  await page.getByRole("radio", { name: "Lost positions" }).check();
  const lost = page.getByRole("list", { name: "Lost positions" }).getByRole("button");
  await expect(lost).toHaveText(["0", "1", "3", "7", "15", "31", "63", "127", "255", "511"]);
  const csv = await saved(page, button(page, "Save CSV"));
  expect(csv.toString()).toBe(command(["table", "-e", HALF, "--to=1e3", "--format=csv"]).stdout);
});

test("a heat map is picked from, zoomed and saved", async ({ page }) => {
  await open(page, { family: "wythoff", tab: "table", to: "40" });
  const picture = page.getByRole("img", { name: "A heat map" });
  const picked = region(page, "The picked position").locator(".heading code");
  await picture.click();
  await expect(picked).toHaveText(/wythoff\(20, (18|19|20)\)/);
  const box = await picture.boundingBox();
  const aside = { x: (box?.width ?? 0) / 2, y: (box?.height ?? 0) / 4 };
  await picture.click({ position: aside });
  await expect(picked).toHaveText(/wythoff\(8, /);
  const whole = await saved(page, button(page, "Save picture"));
  expect(whole.subarray(1, 4).toString()).toBe("PNG");

  // Zooming keeps the picked cell in the middle, so the same click now falls far nearer to it.
  await picture.press("+");
  await picture.press("+");
  await picture.click({ position: aside });
  await expect(picked).toHaveText(/wythoff\(5, /);
  await picture.press("ArrowDown");
  await expect(picked).toHaveText(/wythoff\(6, /);
  expect(await saved(page, button(page, "Save picture"))).not.toEqual(whole);
  await button(page, "Fit").click();
  await picture.click({ position: aside });
  await expect(picked).toHaveText(/wythoff\(8, /);
});

test("lists, huge values, winners and an empty family each have a table", async ({ page }) => {
  await open(page, { family: "staircase(xs) for xs in lists(2, 0..=2)", tab: "table" });
  await button(page, "[2, 1] 2").click();
  await expect(region(page, "The picked position")).toContainText("staircase([2, 1]) has 3 options.");
  await field(page, "Family").fill("nim(2 ** 64 + n) for n in 0..=3");
  await button(page, "n = 1: 18446744073709551617").click();
  await expect(region(page, "The picked position")).toContainText("too many options");
  await field(page, "Family").fill("nim(n) for n in 0..=3");
  await page.getByLabel("Misère").check();
  await expect(page.getByRole("cell").getByRole("button")).toHaveText(["W", "L", "W", "W"]);
  await field(page, "Family").fill("nim(n) for n in 1..=0");
  await expect(panel(page)).toContainText("0 positions");
});

test("options that do not fit are offered by a button", async ({ page }) => {
  await open(page, { tab: "table", family: "nim", to: "60" });
  await page.locator("canvas").press("ArrowRight");
  await expect(page.getByRole("region", { name: "The picked position" })).toContainText("nim(");
  await expect(button(page, "Show all options")).toHaveCount(0);
  for (let presses = 0; presses < 50; presses++) await page.keyboard.press("ArrowRight");
  await button(page, "Show all options").click();
  await expect(page.getByRole("list", { name: "Options" }).getByRole("listitem").last()).toBeInViewport();
});
