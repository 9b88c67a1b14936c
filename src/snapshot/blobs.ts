/** Reads the bytes behind git object ids, many at a time. */

import { createHash, hash } from "node:crypto";
import { closeSync, constants, openSync, readSync } from "node:fs";
import type { Git } from "./git.js";

const SHA256_LENGTH = 64;
const HEADER_ROOM = 32;
/** The path may have become a link or a pipe since git listed it. */
const PLAIN_FILE = constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0) | (constants.O_NONBLOCK ?? 0);

const BYTES_WORTH_TWO_READERS = 6 * 1024 * 1024;
/** More would take too much of the temporary folder, which may be in memory. */
const MAX_BYTES_AHEAD = 64 * 1024 * 1024;

const BLOCK_BYTES = 4 * 1024 * 1024;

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

/** Where some bytes lie in memory that threads can share. */
export interface SharedPlace {
  block: ArrayBufferLike;
  at: number;
}

type Receiver<T> = (blob: T, bytes: Buffer, place: SharedPlace) => void;

/** Hands over each blob as it arrives. They must all exist, with these sizes. */
export async function streamBlobs<T extends Blob>(git: Git, blobs: readonly T[], receive: Receiver<T>): Promise<void> {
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
    return git[total > MAX_BYTES_AHEAD ? "stream" : "streamAhead"](command, request, splitter(share, receive));
  };
  await Promise.all(shares.filter(({ length }) => length > 0).map(read));
}

/** Copies the output into blocks of whole blobs. A block is freed once none of its blobs is held. */
function splitter<T extends Blob>(blobs: readonly T[], receive: Receiver<T>) {
  let [next, start, filled, block] = [0, 0, 0, Buffer.alloc(0) as Buffer];
  return (chunk: Buffer): void => {
    for (let at = 0; at < chunk.length && next < blobs.length; ) {
      if (filled === block.length) {
        let size = 0;
        for (let last = next; last < blobs.length && size < BLOCK_BYTES; last += 1) size += (blobs[last] as T).size + 2;
        [start, filled, block] = [0, 0, Buffer.from(new SharedArrayBuffer(size))];
      }
      const copied = chunk.copy(block, filled, at);
      at += copied;
      filled += copied;
      for (let blob = blobs[next]; blob && start + blob.size + 2 <= filled; blob = blobs[++next]) {
        receive(blob, block.subarray(start + 1, start + 1 + blob.size), { block: block.buffer, at: start + 1 });
        start += blob.size + 2;
      }
    }
  };
}
