/** Reads the bytes behind git object ids, many at a time. */

import { createHash, hash } from "node:crypto";
import { closeSync, constants, openSync, readSync } from "node:fs";
import type { Git } from "./git.js";

const SHA256_LENGTH = 64;
const HEADER_ROOM = 32;
/** The path may have become a link or a pipe since git listed it. */
const PLAIN_FILE = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);

let scratch = Buffer.alloc(0);

export const objectId = (bytes: Buffer): string =>
  createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");

/**
 * The bytes of a work tree file, good until the next call. Nothing unless they are those of the object `id`: the file
 * may have been edited since git listed it, or converted on checkout.
 */
export function readCheckedOut(file: string, id: string, maxBytes: number): Buffer | undefined {
  if (scratch.length < HEADER_ROOM + maxBytes) scratch = Buffer.allocUnsafeSlow(HEADER_ROOM + maxBytes);
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, PLAIN_FILE);
    const size = readSync(descriptor, scratch, HEADER_ROOM, maxBytes, 0);
    const header = `blob ${size}\0`;
    const start = HEADER_ROOM - header.length;
    for (let at = 0; at < header.length; at += 1) scratch[start + at] = header.charCodeAt(at);
    const object = new Uint8Array(scratch.buffer, start, header.length + size);
    const isSame = hash(id.length === SHA256_LENGTH ? "sha256" : "sha1", object) === id;
    return isSame ? scratch.subarray(HEADER_ROOM, HEADER_ROOM + size) : undefined;
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

const requestFor = (ids: readonly string[]): string => `${ids.join("\n")}\n`;

/** Nothing stands for an object that is missing. */
export async function sizesOf(git: Git, ids: readonly string[]): Promise<(number | undefined)[]> {
  const chunks: Buffer[] = [];
  const ask = (wanted: readonly string[]) =>
    git.stream(["cat-file", "--batch-check=%(objectsize)", "--buffer"], requestFor(wanted), (chunk) =>
      chunks.push(chunk),
    );
  const present = await ask(ids).then(
    () => undefined,
    async () => {
      // In a partial clone, git may stop at the first object that it lacks.
      const found = git.present(ids);
      chunks.length = 0;
      await ask(ids.filter((id) => found.has(id)));
      return found;
    },
  );
  const lines = Buffer.concat(chunks).toString("latin1").split("\n");
  let next = 0;
  return ids.map((id) => {
    const size = present?.has(id) === false ? Number.NaN : Number(lines[next++]);
    return Number.isNaN(size) ? undefined : size;
  });
}

/** Hands over each blob as it arrives. They must all exist, with these sizes. */
export function streamBlobs<T extends { id: string; size: number }>(
  git: Git,
  blobs: readonly T[],
  receive: (blob: T, bytes: Buffer) => void,
): Promise<void> {
  let [next, held, chunks] = [0, 0, [] as Buffer[]];
  // With an empty header, each blob stands between two line ends.
  return git.stream(["cat-file", "--batch=", "--buffer"], requestFor(blobs.map(({ id }) => id)), (chunk) => {
    let at = 0;
    for (let blob = blobs[next]; blob && held + chunk.length - at >= blob.size + 2; blob = blobs[++next]) {
      const end = at + blob.size + 2 - held;
      if (held === 0) receive(blob, chunk.subarray(at + 1, end - 1));
      else receive(blob, Buffer.concat([...chunks, chunk.subarray(at, end)]).subarray(1, -1));
      at = end;
      held = 0;
      chunks = [];
    }
    chunks.push(chunk.subarray(at));
    held += chunk.length - at;
  });
}
