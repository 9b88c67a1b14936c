/** Reads the bytes behind git object ids, many at a time. */

import { createHash, hash } from "node:crypto";
import { closeSync, constants, openSync, readSync } from "node:fs";
import { RESIDENT_BYTES } from "../config/limits.js";
import type { Git } from "./git.js";
import type { SpoolPlace } from "./spool.js";

const SHA256_LENGTH = 64;
const HEADER_ROOM = 32;
/** The path may have become a link or a pipe since git listed it. */
const PLAIN_FILE = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);

const BYTES_WORTH_TWO_READERS = 6 * 1024 * 1024;
/** More would take too much of the temporary folder, which may be in memory. */
const MAX_BYTES_AHEAD = RESIDENT_BYTES;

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
export function sizesOf(git: Git, ids: readonly string[]): (number | undefined)[] {
  if (ids.length === 0) return [];
  const command = ["cat-file", "--batch-check=%(objectsize)", "--buffer"];
  const { ok, output } = git.attempt(command, requestFor(ids));
  // In a partial clone, git may stop at the first object that it lacks.
  const present = ok ? undefined : git.present(ids);
  const listing = present ? git.text(command, requestFor(ids.filter((id) => present.has(id)))) : output.toString();
  const lines = listing.split("\n");
  let next = 0;
  return ids.map((id) => {
    const size = present?.has(id) === false ? Number.NaN : Number(lines[next++]);
    return Number.isNaN(size) ? undefined : size;
  });
}

interface Blob {
  id: string;
  size: number;
}

/** The bytes are good until it returns. With a place, they can be read again from there. */
type Receiver<T> = (blob: T, bytes: Buffer, place: SpoolPlace | undefined) => void;

/** Hands over each blob as it arrives. They must all exist, with these sizes. */
export async function streamBlobs<T extends Blob>(
  git: Git,
  blobs: readonly T[],
  receive: Receiver<T>,
  keep: (file: number, bytes: number) => void,
): Promise<void> {
  const total = blobs.reduce((sum, { size }) => sum + size, 0);
  let before = 0;
  const half = blobs.findIndex(({ size }) => {
    before += size;
    return before > total / 2;
  });
  const shares = total < BYTES_WORTH_TWO_READERS ? [blobs] : [blobs.slice(0, half), blobs.slice(half)];
  const read = (share: readonly T[]) => {
    // With an empty header, each blob stands between two line ends.
    const [command, request] = [["cat-file", "--batch=", "--buffer"], requestFor(share.map(({ id }) => id))];
    const split = splitter(share, receive);
    return total > MAX_BYTES_AHEAD
      ? git.stream(command, request, split)
      : git.streamAhead(command, request, split, keep);
  };
  await Promise.all(shares.filter(({ length }) => length > 0).map(read));
}

function splitter<T extends Blob>(blobs: readonly T[], receive: Receiver<T>) {
  // `partial` gathers a blob that the chunks cut in pieces.
  let [next, offset, held, partial] = [0, 0, 0, Buffer.alloc(0)];
  return (chunk: Buffer, file?: number): void => {
    for (let at = 0, blob = blobs[next]; blob; blob = blobs[++next]) {
      const length = blob.size + 2;
      const end = at + length - held;
      const isCut = held > 0 || end > chunk.length;
      if (isCut && partial.length < length) partial = Buffer.allocUnsafeSlow(2 * length);
      if (isCut) held += chunk.copy(partial, held, at, Math.min(end, chunk.length));
      if (end > chunk.length) return;
      const place = file === undefined ? undefined : { file, at: offset + 1 };
      receive(blob, isCut ? partial.subarray(1, length - 1) : chunk.subarray(at + 1, end - 1), place);
      at = end;
      offset += length;
      held = 0;
    }
  };
}
