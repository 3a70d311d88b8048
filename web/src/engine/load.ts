// Fetches the library. It comes packed with xz, since many hosts would send it whole, and most others with gzip.
// Its name does not say so, since hosts refuse an unknown extension, or have the browser unpack a known one.

import { XzReadableStream } from "xz-decompress";
import packedUrl from "../../wasm/sprague.bin?url";

export async function loadLibrary(): Promise<WebAssembly.Module> {
  const { ok, status, body } = await fetch(packedUrl);
  if (!ok || !body) throw new Error(`HTTP ${status}`);
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(new XzReadableStream(body), { headers }));
}
