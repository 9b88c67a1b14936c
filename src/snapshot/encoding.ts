/**
 * Bytes to text and back. A file is UTF-8 unless a byte order mark says UTF-16. In a legacy encoding the other
 * characters read as U+FFFD, which leaves every ASCII name in its place.
 */

import { isUtf8 } from "node:buffer";
import { countWhile } from "../base/collections.js";
import type { Span } from "../base/text.js";

export type Encoding = "utf-8" | "utf-16le" | "utf-16be";

/** As much of a file as git looks at to tell whether it is binary. */
export const OPENING_BYTES = 8000;
/** No encoding takes more for a code unit, or for a CRLF. */
const MAX_UNIT_BYTES = 4;

const DECODERS = {
  "utf-8": new TextDecoder("utf-8"),
  "utf-16le": new TextDecoder("utf-16le"),
  "utf-16be": new TextDecoder("utf-16be"),
};

export function encodingOf(bytes: Uint8Array): Encoding {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  return bytes[0] === 0xfe && bytes[1] === 0xff ? "utf-16be" : "utf-8";
}

/** Source code may have a zero byte in a string. A binary file has many, or other control codes beside them. */
export function isBinary(bytes: Buffer): boolean {
  const firstZero = bytes.indexOf(0);
  if (firstZero === -1 || firstZero >= OPENING_BYTES || encodingOf(bytes) !== "utf-8") return false;
  const opening = bytes.subarray(0, OPENING_BYTES);
  const hasControls = opening.some((byte) => byte > 0 && byte <= 8);
  return hasControls || opening.filter((byte) => byte === 0).length > opening.length / 40;
}

/** The text with its line ends as they are. */
export const decodeExactly = (bytes: Uint8Array): string => DECODERS[encodingOf(bytes)].decode(bytes);

const withLineFeeds = (text: string): string => (text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text);

/** The text with every line end as `\n`, so that a checkout's line ends never count as edits. */
export const decode = (bytes: Uint8Array): string => withLineFeeds(decodeExactly(bytes));

export function encode(text: string, encoding: Encoding): Buffer {
  if (encoding === "utf-8") return Buffer.from(text);
  const bytes = Buffer.from(text, "utf16le");
  return encoding === "utf-16be" ? bytes.swap16() : bytes;
}

/**
 * Replaces spans of `decode(bytes)`, which must not overlap. The new text is spliced into the bytes, so every other
 * byte stays, whatever its encoding. Nothing if it has a character that a legacy encoding would spell otherwise.
 */
export function withEdits(bytes: Buffer, edits: readonly (Span & { text: string })[]): Buffer | undefined {
  const encoding = encodingOf(bytes);
  if (encoding === "utf-8" && !isUtf8(bytes) && edits.some(({ text }) => /\P{ASCII}/u.test(text))) return undefined;
  const decoder = new TextDecoder(encoding, { ignoreBOM: true });
  const lineEnd = /\r\n?|\n/.exec(decoder.decode(bytes))?.[0] ?? "\n";
  const unitBytes = encoding === "utf-8" ? 1 : 2;
  const mark = encode("\ufeff", encoding);
  let [offset, byte] = [0, mark.equals(bytes.subarray(0, mark.length)) ? mark.length : 0];
  /** Passes the longest run of bytes that decodes to no more than the text up to `target`. */
  const advanceTo = (target: number): number => {
    const run = bytes.subarray(byte, byte + MAX_UNIT_BYTES * (target - offset));
    const fits = (_: number, last: number) => {
      const wholeUnits = run.subarray(0, last - (last % unitBytes) + unitBytes);
      return withLineFeeds(decoder.decode(wholeUnits)).length <= target - offset;
    };
    [offset, byte] = [target, byte + countWhile(run, fits)];
    return byte;
  };
  const pieces: Buffer[] = [];
  let copied = 0;
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    pieces.push(bytes.subarray(copied, advanceTo(start)), encode(text.replaceAll("\n", lineEnd), encoding));
    copied = advanceTo(end);
  }
  return Buffer.concat([...pieces, bytes.subarray(copied)]);
}
