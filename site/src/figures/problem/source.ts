import { legacyHookDecode } from "@exodus/bytes/encoding-browser.js";
import { messageOf } from "../../format.js";

/** Text is read on the page's own thread, and more than this would freeze it. */
export const mostBytes = 20e6;

export function checkSize(name: string, bytes: number): void {
  if (bytes <= mostBytes) return;
  throw new Error(
    `${name} has ${Math.ceil(bytes / 1e6)} MB, and a page takes ${mostBytes / 1e6}. Use the command line.`,
  );
}

export async function readFile(name: string, file: Blob): Promise<string> {
  checkSize(name, file.size);
  return legacyHookDecode(new Uint8Array(await file.arrayBuffer()), "utf-8");
}

export async function fetchText(address: string, signal: AbortSignal): Promise<string> {
  const response = await fetch(address, { signal }).catch((cause: unknown) => {
    throw new Error(`Cannot fetch ${address} (${messageOf(cause)}). A file on another site needs CORS.`, { cause });
  });
  if (!response.ok) throw new Error(`Cannot fetch ${address}: the server answered ${response.status}. Check src.`);
  checkSize(address, Number(response.headers.get("content-length")));
  return readFile(address, await response.blob());
}
