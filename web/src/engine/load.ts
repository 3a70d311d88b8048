// Fetches the library. It comes packed with Brotli, since many hosts would send it whole, and most others with gzip.
// Its name does not say so, since hosts refuse an unknown extension, or have the browser unpack a known one.

import startUnpacker, { decompress } from "brotli-dec-wasm/web";
import unpackerUrl from "brotli-dec-wasm/web/bg.wasm?url";
import packedUrl from "../../wasm/sprague.bin?url";

/** Streaming would need the host to name each file's type rightly. */
async function bytesAt(url: string): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

export async function loadLibrary(): Promise<WebAssembly.Module> {
  const [unpacker, packed] = await Promise.all([bytesAt(unpackerUrl), bytesAt(packedUrl)]);
  await startUnpacker({ module_or_path: unpacker });
  return WebAssembly.compile(new Uint8Array(decompress(packed)));
}
