// The command, which the page's answers are held against.

import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";

const ROOT = resolve(import.meta.dirname, "../..");

/** Builds the command before the tests, unless `SPRAGUE` names one. */
export default function build(): void {
  if (process.env.SPRAGUE) return;
  const target = resolve(process.env.CARGO_TARGET_DIR ?? resolve(ROOT, "target"));
  // This builds it as `cargo test` does, so that after those tests nothing is compiled again.
  const args = ["test", "--locked", "--no-run", "--test", "command", "--target-dir", target];
  execFileSync("cargo", args, { cwd: ROOT, stdio: "inherit" });
  process.env.SPRAGUE = resolve(target, "debug/sprague");
}

export function command(args: string[], input = ""): { stdout: string; stderr: string } {
  const run = spawnSync(process.env.SPRAGUE ?? "", args, {
    input,
    encoding: "utf8",
    maxBuffer: Infinity,
    env: { ...process.env, SPRAGUE_LANG: "en" },
  });
  if (run.error) throw run.error;
  return run;
}

/** A file of the project. */
export function read(path: string): string {
  return readFileSync(resolve(ROOT, path), "utf8");
}
