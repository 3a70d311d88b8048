// Ways to drive the page, which every test shares.

import { readFile } from "node:fs/promises";
import { deflateSync } from "node:zlib";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import type { Work } from "../src/work/work";

export const HALF = "game half(n): move half(n - k) for k in 1..=n/2";
export const HALF_LAW = "if n % 2 == 0 then n / 2 else law(n / 2)";
export const TAKE_THREE = "game g(n): move g(n - k) for k in 1..=3";
/** A table that takes hours. */
export const ENDLESS = { tab: "table", family: "grundy", to: "1e9" } as const;

/** Every test also fails on an error in the page, which includes a breach of its security policy. */
export const test = base.extend({
  page: async ({ page }, run) => {
    const errors: string[] = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    await run(page);
    expect(errors).toEqual([]);
  },
});

export function linkTo(work: Partial<Work>): string {
  return `./#v1.${deflateSync(JSON.stringify(work)).toString("base64url")}`;
}

export async function open(page: Page, work: Partial<Work>): Promise<void> {
  await page.goto(linkTo(work));
  await page.waitForURL((url) => url.hash === "");
}

export const button = (scope: Page | Locator, name: string) => scope.getByRole("button", { name, exact: true });
export const field = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });
export const region = (page: Page, name: string) => page.getByRole("region", { name, exact: true });
export const tab = (page: Page, name: string) => page.getByRole("tab", { name, exact: true });
export const panel = (page: Page) => page.getByRole("tabpanel");
export const formula = (page: Page) => page.locator(".outcome:not([inert]) .formula");
export const listing = (page: Page, name: string) =>
  page.locator(".outcome:not([inert])").getByRole("group", { name, exact: true });

/** Waits until the open tab has no work left. */
export async function settled(page: Page): Promise<void> {
  await page.waitForFunction(() => !document.querySelector("[role=tabpanel]:not([hidden]) .working"));
}

/** Playwright sees no download in Firefox, so there the bytes are taken as the page hands them over. */
async function handedOver(control: Locator): Promise<Buffer> {
  await control.waitFor();
  const bytes = await control.evaluate(async (element: HTMLElement) => {
    const blob = await new Promise<Blob>((resolve) => {
      URL.createObjectURL = (content) => (resolve(content as Blob), "#");
      element.click();
    });
    return Array.from(new Uint8Array(await blob.arrayBuffer()));
  });
  return Buffer.from(bytes);
}

export async function saved(page: Page, control: Locator): Promise<Buffer> {
  if (page.context().browser()?.browserType().name() === "firefox") return handedOver(control);
  const [download] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return readFile(await download.path());
}

export async function copied(page: Page, control: Locator): Promise<string> {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await control.click();
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(clipboard).not.toBe("");
  return clipboard();
}
