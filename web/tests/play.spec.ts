import { expect, type Page } from "@playwright/test";
import { read } from "./command";
import { button, field, HALF, open, panel, region, test } from "./page";

const verdict = (page: Page) => panel(page).locator(".verdict");
const log = (page: Page) => page.getByRole("list", { name: "Moves so far" }).getByRole("listitem");
const group = (page: Page, name: string) => page.getByRole("group", { name, exact: true });

async function begin(page: Page, position: string, rules = ""): Promise<void> {
  await open(page, { tab: "play", position, rules });
  await expect(verdict(page)).toHaveText("Your move");
}

test("solving gives the winner, the value, the move and the work, under both conventions @main", async ({ page }) => {
  await open(page, { tab: "solve", position: "quarry(2, 1) + quarry(3, 2)" });
  await expect(verdict(page)).toHaveText("The first player wins");
  await expect(page.getByRole("definition")).toHaveText(["5", "nim(4) -> nim(1), a heap of quarry(3, 2)"]);
  await expect(panel(page)).toContainText("holds its top bit");
  await field(page, "Position").fill("nim(1) + nim(1)");
  await expect(verdict(page)).toHaveText("The second player wins");
  await page.getByLabel("Misère").check();
  await expect(verdict(page)).toHaveText("The first player wins");
});

test("heaps: an illegal move is refused, a hint is right, and undo goes back @main", async ({ page }) => {
  await begin(page, "half(6)", HALF);
  await button(page, "Take 4").click();
  await expect(page.getByRole("alert")).toHaveText("The rules have no move from half(6) to half(2)");
  await button(page, "Hint").click();
  await expect(page.getByRole("note")).toContainText("half(6) -> half(3)");
  await expect(page.locator(".hinted")).toHaveCount(3);
  await button(page, "Take 3").click();
  await expect(log(page)).toHaveText(["You half(6) -> half(3)", "Engine half(3) -> half(2)"]);
  await expect(verdict(page)).toHaveText("Your move");
  await button(page, "Take 1").click();
  await expect(verdict(page)).toHaveText("You win");
  await button(page, "Undo").click();
  await button(page, "Undo").click();
  await expect(group(page, "half(6)")).toBeVisible();
});

test("the board of a position that was typed over is out of reach, but a restart keeps it", async ({ page }) => {
  const board = page.locator(".outcome:not([inert]) .stage");
  await page.clock.install({ time: 0 });
  await begin(page, "nim(1)");
  // With the clock stopped, the pause after typing never ends.
  await page.clock.pauseAt("2000-01-01");
  await field(page, "Position").fill("nim(2)");
  await expect(board).toHaveCount(0);
  await page.clock.resume();
  await button(page, "Take 2").click();
  await expect(verdict(page)).toHaveText("You win");
  await page.clock.pauseAt("2001-01-01");
  await button(page, "Restart").click();
  await expect(verdict(page)).toHaveText("…");
  await expect(board).toHaveCount(1);
});

test("a row is split by taking from its middle", async ({ page }) => {
  await begin(page, "kayles(6)");
  await button(page, "Token 3").click();
  await button(page, "Token 4").click();
  await button(page, "Take").click();
  await expect(log(page).first()).toHaveText("You kayles(6) -> kayles(2) + kayles(2)");
});

test("a block of coins is picked and turned", async ({ page }) => {
  await begin(page, 'tails(block, "THH/HTT")');
  await button(page, "(1,1) T").click();
  await button(page, "(2,2) T").click();
  await button(page, "(2,3) T").click();
  await button(page, "Turn").click();
  await expect(page.getByRole("alert")).toContainText("(1,1) is not joined to (2,3)");
  await button(page, "(1,2) H").click();
  await button(page, "Turn").click();
  await expect(log(page)).toHaveText(["You turn (1,1) (1,2) (2,2) (2,3)", "Engine turn (1,2)"]);
  await expect(verdict(page)).toHaveText("The engine wins");
});

test("Cram and Chomp are played side by side", async ({ page }) => {
  await begin(page, "cram(2, 3) + chomp(2, 3)");
  const cram = group(page, "Board 1");
  const chomp = group(page, "Board 2");
  await button(cram, "(1,1) free").click();
  await button(cram, "(2,2) free").click();
  await expect(page.getByRole("alert")).toHaveText("A domino covers two cells that share a side");
  await button(chomp, "(1,1) poisoned").click();
  await expect(page.getByRole("alert")).toHaveText("The poisoned square cannot be taken");
  await button(chomp, "(2,2) free").click();
  await expect(log(page)).toHaveText(["You 2: take (2,2)", /^Engine/]);
  await button(page, "Restart").click();
  await expect(chomp.getByRole("button")).toHaveCount(6);
  await button(cram, "(1,1) free").click();
  await button(cram, "(2,1) free").click();
  await expect(button(cram, "(2,1) covered")).toBeVisible();
});

test("any other game has a list of moves, and a move can be typed", async ({ page }) => {
  await begin(page, "wythoff(2, 3)");
  await field(page, "Type a move").fill("1");
  await field(page, "Type a move").press("Enter");
  await expect(page.getByRole("alert")).toContainText("position");
  await button(page, "wythoff(2, 3) -> wythoff(1, 2)").click();
  await expect(log(page)).toHaveCount(2);
  await field(page, "Position").fill("nim(1e18)");
  await expect(region(page, "Game")).toContainText("nim(1000000000000000000)");
  await field(page, "Type a move").fill("nim(0)");
  await field(page, "Type a move").press("Enter");
  await expect(verdict(page)).toHaveText("You win");
});

test("a game that declares misère play keeps it to the end", async ({ page }) => {
  await open(page, { tab: "play", rules: "misere game g(n): move g(n - 1)", position: "g(1)", engineStarts: true });
  await expect(verdict(page)).toHaveText("You win");
  await expect(log(page)).toHaveText(["Engine g(1) -> g(0)"]);
});

const figureNames = (page: Page) => region(page, "Game").locator(".heap > code");

test("a game of one's own on blocks is judged at once, by its own rules", async ({ page }) => {
  const rules = read("examples/block-turning.game").replace("blocks(i, j)", "$& if len(cells) != 3");
  await begin(page, `tails(tail, "${Array(6).fill("HTHTTT").join("/")}")`, rules.replace(/^ +law .*$/m, ""));
  const turn = async (...cells: string[]) => {
    for (const cell of cells) await button(page, `${cell} T`).click();
    await button(page, "Turn").click();
  };
  await turn("(6,6)", "(1,4)");
  await expect(page.getByRole("alert")).toHaveText("(1,4) is not joined to (6,6) by shared sides");
  await turn("(1,4)", "(5,6)", "(4,6)");
  await expect(page.getByRole("alert")).toContainText("The rules have no move that turns just");
  await turn("(4,5)", "(4,4)", "(3,4)");
  await expect(log(page).first()).toHaveText("You turn (3,4) (4,4) (4,5) (4,6) (5,6) (6,6)");
});

test("a hinted block is played by picking its coins", async ({ page }) => {
  await begin(page, 'tails(tail, "HTHTT/THTHH/HHTHT/TTHHH/HTHTT")', read("examples/block-turning.game"));
  await button(page, "Hint").click();
  await expect(page.getByRole("note")).toContainText("turn");
  for (const coin of await page.locator(".hinted").all()) await coin.click();
  await button(page, "Turn").click();
  await expect(log(page)).toHaveCount(2);
});

test("taking every token is no way to leave a heap that is stuck", async ({ page }) => {
  await begin(page, "g(5)", "game g(n): move g(n - k) for k in [3, 4]");
  await button(page, "Take 5").click();
  await expect(page.getByRole("alert")).toHaveText("The rules have no move from g(5) to end");
  await button(page, "Take 3").click();
  await expect(log(page)).toHaveText(["You g(5) -> g(2)"]);
});

test("of equal components, the one that is clicked changes", async ({ page }) => {
  // The engine's reply is in the middle heap, so the outer ones show the user's move alone.
  await begin(page, "nim(3) + nim(5) + nim(3)");
  await button(group(page, "nim(3)").last(), "Take 1").click();
  await expect(log(page)).toHaveCount(2);
  await expect(figureNames(page)).toHaveText(["nim(3)", "nim(1)", "nim(2)"]);
  await field(page, "Position").fill("2 * cram(2, 3)");
  await button(group(page, "Board 2"), "(1,1) free").click();
  await button(group(page, "Board 2"), "(1,2) free").click();
  await expect(log(page).first()).toHaveText("You 2: cover (1,1) (1,2)");
});

test("Cram shows each domino, and whose it is", async ({ page }) => {
  await begin(page, "cram(3, 4)");
  await button(page, "(1,1) free").click();
  await button(page, "(2,1) free").click();
  await expect(log(page)).toHaveCount(2);
  await expect(button(page, "(1,1) covered")).toHaveClass("covered joined-below");
  await expect(button(page, "(2,1) covered")).toHaveClass("covered joined-above");
  await expect(page.locator(".by-engine")).toHaveCount(2);
});

test("a heap that may only be cut has its gaps to click, and no token", async ({ page }) => {
  await begin(page, "grundy(13)");
  await expect(region(page, "Game")).toContainText("Click a gap");
  await expect(page.getByRole("button", { name: /^(Take|Token)/ })).toHaveCount(0);
  await button(page, "Cut into 9 and 4").click();
  await expect(log(page).first()).toContainText(/grundy\(13\) -> grundy\([49]\) \+ grundy\([49]\)/);
});

test("after a move by keyboard the focus stays on the board", async ({ page }) => {
  await begin(page, "chomp(4, 6)");
  await button(page, "(4,6) free").press("Enter");
  await expect(log(page)).toHaveCount(2);
  await expect(verdict(page)).toHaveText("Your move");
  await expect(page.locator(".board :focus")).toHaveCount(1);
});

test("on a phone a wide board fits, and a hint on a wider one is scrolled to", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await begin(page, "chomp(3, 12)");
  await page.locator(".board").scrollIntoViewIfNeeded();
  expect(await page.locator(".board").evaluate((board) => board.scrollWidth - board.clientWidth)).toBe(0);
  await expect(button(page, "(3,12) free")).toBeInViewport({ ratio: 1 });
  await field(page, "Position").fill("chomp(2, 40)");
  await expect(button(page, "(2,40) free")).toBeAttached();
  await button(page, "Hint").click();
  await expect(page.locator(".hinted")).toBeInViewport({ ratio: 1 });
});

test("a tree is played by its edges, and a graph by its vertices @main", async ({ page }) => {
  await begin(page, "prune([[], [2, 3], [4, 5], [], [], []])", read("examples/a-tree-game.game"));
  await button(page, "Edge from 2 to 5").click();
  await expect(log(page).first()).toContainText("-> prune([[], [2, 3], [4], [], [], []])");

  await field(page, "Position").fill("hackenbush([(0, 1), (1, 2), (1, 3), (0, 4)])");
  await button(page, "Edge from 0 to 1").click();
  await expect(log(page).first()).toContainText("-> hackenbush([[0, 4]])");

  await field(page, "Position").fill("graph([(1, 0), (2, 1), (3, 1), (3, 2)], 3)");
  await expect(page.locator("button.vertex")).toHaveText(["1", "2"]);
  await button(page, "Hint").click();
  await page.locator(".vertex.hinted").click();
  await expect(log(page).first()).toHaveText(/, 3\) -> graph.*, 2\)$/);
});

test("a vertex is taken with its neighbours, and coins on a tree offer their moves", async ({ page }) => {
  const rules = `game kings(g, free): move kings(g, [u for u in free if u != v and u not in g[v]]) for v in free
game stairs(below, a): move stairs(below, replace(replace(a, c, a[c] - k), v, a[v] + k))
    for v in 0..<len(a) for c in below[v] for k in 1..=a[c]`;
  await begin(page, "kings([[1], [0, 2], [1, 3], [2]], [0, 1, 2, 3])", rules);
  await button(page, "Vertex 1").click();
  await expect(log(page).first()).toContainText("], [3])");
  await field(page, "Position").fill("stairs([[1, 2], [], []], [0, 2, 0])");
  await button(page, "Vertex 1").click();
  await button(page, "0: 0 -> 2, 1: 2 -> 0").click();
  await expect(verdict(page)).toHaveText("You win");
});
