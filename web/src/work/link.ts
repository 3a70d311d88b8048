// Work as the fragment of an address, which no server sees. docs/web.md gives the format.

import { readWork, type Work } from "./work";

const VERSION = 1;
/** A short link could otherwise unpack to gigabytes. */
const MOST_BYTES = 32 << 20;
/** Browsers cut or refuse a longer address. */
const LONGEST_LINK = 1 << 20;

export type Opened = { work: Work } | { refusal: "laterLink" | "damagedLink" };

async function through(bytes: BlobPart, transform: CompressionStream | DecompressionStream): Promise<Uint8Array> {
  const reader = new Blob([bytes]).stream().pipeThrough(transform).getReader();
  const chunks = [];
  let length = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    length += next.value.length;
    if (length > MOST_BYTES) throw new RangeError("the work is too large");
    chunks.push(next.value);
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

/** The fragment, with its `#`, unless the work is too large for a link. */
export async function writeLink(work: Work): Promise<string | null> {
  const json = new Blob([JSON.stringify(work)]);
  if (json.size > MOST_BYTES) return null;
  const packed = await through(json, new CompressionStream("deflate"));
  if ((packed.length * 4) / 3 > LONGEST_LINK) return null;
  const base64 = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(""));
  return `#v${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** `null` if the fragment is no link to work. */
export async function readLink(fragment: string): Promise<Opened | null> {
  const [, version, base64] = /^#v(\d+)\.(.*)$/s.exec(fragment) ?? [];
  if (base64 === undefined) return null;
  if (Number(version) > VERSION) return { refusal: "laterLink" };
  if (Number(version) < 1) return { refusal: "damagedLink" };
  try {
    const packed = Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
    const json = new TextDecoder().decode(await through(packed, new DecompressionStream("deflate")));
    return { work: readWork(JSON.parse(json)) };
  } catch {
    return { refusal: "damagedLink" };
  }
}
