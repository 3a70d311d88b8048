// Runs requests away from the page's thread, one at a time.

import { strToU8, zipSync } from "fflate";
import { run } from "./instance";
import type { FromWorker, Packaged, ToWorker, Verb } from "./protocol";
import { unpack, type PackedTable } from "./table";

const PROGRESS_INTERVAL_MS = 100;

const post: (message: FromWorker) => void = (message) => postMessage(message);

function zipped({ files, ...rest }: Packaged) {
  const zip = zipSync(Object.fromEntries(files.map(([path, text]) => [path, strToU8(text)])));
  return { ...rest, zip: new Blob([new Uint8Array(zip)], { type: "application/zip" }) };
}

/** A large reply is put in its final form here, so that the page's thread stays free. */
function prepared(verb: Verb, reply: unknown): unknown {
  if (verb === "table") return unpack(reply as PackedTable);
  return verb === "package" ? zipped(reply as Packaged) : reply;
}

addEventListener("message", ({ data: { module, request } }: MessageEvent<ToWorker>) => {
  let lastReport = 0;
  let lastBest: string | null = null;
  const outcome = run(module, request, (progress) => {
    if (performance.now() - lastReport < PROGRESS_INTERVAL_MS && progress.best === lastBest) return;
    lastBest = progress.best;
    lastReport = performance.now();
    post({ progress });
  });
  post("reply" in outcome ? { reply: prepared(request.verb, outcome.reply) } : outcome);
});
