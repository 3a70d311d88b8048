import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

const PORT = 4174;
/** The page is served from a folder, as a static host may serve it. */
const FOLDER = "/some/folder/";

/** The browser that the variable names, or else the first of these on the path. */
function installed(variable: string, names: string[]): string | undefined {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  return process.env[variable] ?? names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

const chromium = {
  permissions: ["clipboard-read", "clipboard-write"],
  launchOptions: { executablePath: installed("CHROMIUM", ["chromium"]), args: ["--disable-quic"] },
};
/** This channel drives a Firefox as Mozilla ships it. From 1.65 on, Playwright sends a command that Firefox ESR 153 lacks. */
const firefox = {
  browserName: "firefox",
  channel: "moz-firefox",
  launchOptions: { executablePath: installed("FIREFOX", ["firefox", "firefox-esr"]) },
} as const;

export default defineConfig({
  testDir: "tests",
  globalSetup: "./tests/command.ts",
  forbidOnly: true,
  fullyParallel: true,
  workers: 2,
  reporter: "list",
  // These only end a test that has failed. No test is about speed.
  timeout: 180_000,
  expect: { timeout: 60_000 },
  projects: [
    { name: "page", testMatch: "*.spec.ts", use: chromium },
    { name: "firefox", testMatch: "*.spec.ts", grep: /@main/, use: firefox },
    { name: "measure", testMatch: "measure.ts", fullyParallel: false, use: chromium },
  ],
  use: {
    baseURL: `http://127.0.0.1:${PORT}${FOLDER}`,
    locale: "en",
  },
  webServer: {
    command: `vite preview --host 127.0.0.1 --port ${PORT} --strictPort --base ${FOLDER}`,
    port: PORT,
  },
});
