// Compiles the library to wasm/sprague.wasm, and packs that as wasm/sprague.bin, which the page loads.
// The argument is Cargo's profile: `release`, or `dev` for an incremental build.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import { cargo, CRATE, TARGET, TARGET_FOLDER } from "./cargo.js";

const PACKED = join(CRATE, "sprague.bin");
const profile = process.argv[2] ?? "release";
const isDev = profile === "dev";

/** Packing takes ten seconds, so it is not repeated. */
function isPacked(module) {
  try {
    return brotliDecompressSync(readFileSync(PACKED)).equals(module);
  } catch {
    return false;
  }
}

cargo("build", ["--profile", profile]);
const module = readFileSync(join(TARGET_FOLDER, TARGET, isDev ? "debug" : profile, "sprague_wasm.wasm"));
writeFileSync(join(CRATE, "sprague.wasm"), module);
if (!isPacked(module)) {
  const params = {
    [constants.BROTLI_PARAM_QUALITY]: isDev ? 1 : constants.BROTLI_MAX_QUALITY,
    [constants.BROTLI_PARAM_LGWIN]: constants.BROTLI_MAX_WINDOW_BITS,
  };
  writeFileSync(PACKED, brotliCompressSync(module, { params }));
}
