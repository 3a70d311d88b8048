// Compiles the library to wasm/sprague.wasm, and packs that as wasm/sprague.bin, which the page loads.
// The argument is Cargo's profile: `release`, or `dev` for an incremental build.

import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import xz from "lzma-native";
import { cargo, CRATE, TARGET, TARGET_FOLDER } from "./cargo.js";

const PACKED = join(CRATE, "sprague.bin");
const profile = process.argv[2] ?? "release";
const isDev = profile === "dev";

/** Packing takes several seconds, so it is not repeated. */
async function isPacked(module) {
  return existsSync(PACKED) && module.equals(await xz.decompress(readFileSync(PACKED)).catch(() => new Uint8Array()));
}

cargo("build", ["--profile", profile]);
const module = readFileSync(join(TARGET_FOLDER, TARGET, isDev ? "debug" : profile, "sprague_wasm.wasm"));
writeFileSync(join(CRATE, "sprague.wasm"), module);
if (!(await isPacked(module))) writeFileSync(PACKED, await xz.compress(module, { preset: isDev ? 0 : 6 }));
