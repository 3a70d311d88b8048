import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import { button, field, formula, open, panel, tab, TAKE_THREE, test } from "./page";

const WORK = {
  rules: `${TAKE_THREE}\nproblem: read n in 1..=99 play g(n) print wins`,
  guess: "n % 5",
  to: "12",
  position: 'g(5) + kayles(3) + tails(block, "HT/TT") + cram(2, 2) + chomp(2, 2) + grundy(4) + hackenbush([(0, 1)])',
  input: "7",
};

/** Each tab, and a text that shows it to be complete. */
const TABS = { Law: "The proof in words", Table: "13 positions", Solve: "Why", Play: "Your move", Problem: "Output" };

async function expectAccessible(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(page.viewportSize()?.width);
}

for (const [name, look] of Object.entries({
  "a light desktop": { colorScheme: "light" },
  "a dark phone": { colorScheme: "dark", viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true },
} as const)) {
  test.describe(name, () => {
    test.use(look);
    test("every tab passes the accessibility check, and fits the width", async ({ page }) => {
      await open(page, WORK);
      await expect(page.locator("html")).toHaveAttribute("data-theme", look.colorScheme);
      for (const [name, text] of Object.entries(TABS)) {
        await tab(page, name).click();
        await expect(panel(page)).toContainText(text);
        await expectAccessible(page);
      }
      await button(page, "Reference").click();
      await field(page, "Rules").fill("game g(n): move h(n)");
      await expect(page.getByRole("alert")).toBeVisible();
      await tab(page, "Solve").click();
      await expectAccessible(page);
      await button(page, "Gallery").click();
      await expectAccessible(page);
    });
  });
}

test("a game is won by keyboard alone", async ({ page }) => {
  await open(page, { rules: TAKE_THREE, position: "g(6)" });
  const tabTo = async (name: string) => {
    const focused = page.locator(":focus").and(page.getByRole("tab", { name }).or(button(page, name)));
    for (let presses = 0; presses < 20 && (await focused.count()) === 0; presses++) await page.keyboard.press("Tab");
    await expect(focused).toHaveCount(1);
  };
  await tabTo("Law");
  for (let presses = 0; presses < 3; presses++) await page.keyboard.press("ArrowRight");
  await expect(panel(page)).toContainText("Your move");
  await tabTo("Take 1");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("group", { name: "g(1)" })).toBeVisible();
  await tabTo("Take 1");
  await page.keyboard.press("Space");
  await expect(panel(page)).toContainText("You win");
});

test.describe("a Chinese browser", () => {
  test.use({ locale: "zh-CN" });
  test("gets Chinese, and keeps a choice of English and of theme", async ({ page }) => {
    await page.goto("./");
    await expect(page.locator("html")).toHaveAttribute("lang", "zh-Hans");
    await expect(formula(page)).toBeVisible();
    await expect(panel(page)).toContainText("已证明");
    await page.getByText("证明过程").click();
    await expect(panel(page)).toContainText("对局必然结束");
    await field(page, "规则").fill("game g(n): move h(n)");
    await expect(page.getByRole("alert")).toContainText("没有名为 h 的游戏或函数");
    await button(page, "English").click();
    await expect(page.getByRole("alert")).toContainText("There is no game or function named h");
    await button(page, "Use the dark theme").click();
    await page.reload();
    await expect(tab(page, "Law")).toBeVisible();
    await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  });
});
