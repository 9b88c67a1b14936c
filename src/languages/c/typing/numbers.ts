/** The arithmetic types. They all convert to each other, and differ only behind a pointer or as a template's argument. */

import { type Expression, UNKNOWN } from "../../../model/facts.js";
import { builtin, type Fit, maybe, NO, type Type, YES } from "../../../model/types.js";
import { literal } from "../../builder.js";
import { SYSTEM_NUMBERS } from "../standard-library.js";

/** Each row is one type under several names. A name in several rows is either, by platform. */
const SIGNED = [
  "signed char, int8_t",
  "short, int16_t",
  "int, int32_t, ssize_t, ptrdiff_t, intptr_t",
  "long, int64_t, ssize_t, ptrdiff_t, intptr_t, intmax_t, off_t, time_t",
  "long long, int64_t, ssize_t, ptrdiff_t, intptr_t, intmax_t, off_t, time_t",
];
const UNSIGNED = [
  "unsigned char, uint8_t",
  "unsigned short, uint16_t",
  "unsigned, uint32_t, size_t, uintptr_t",
  "unsigned long, uint64_t, size_t, uintptr_t, uintmax_t",
  "unsigned long long, uint64_t, size_t, uintptr_t, uintmax_t",
];
const FLOATING = ["float", "double", "long double"];
const ROWS = [...SIGNED, ...UNSIGNED, ...FLOATING, "char", "bool"].map((row) => row.split(", "));

/** An arithmetic type that is not worked out. */
const SOME_NUMBER = "number";

export const LOOSE_NUMBERS = new Map([...SYSTEM_NUMBERS].map((name) => [name, SOME_NUMBER]));

export const NUMBERS: ReadonlySet<string> = new Set([...ROWS.flat(), SOME_NUMBER]);

export const nameOf = (type: Type | undefined): string => (type?.kind === "builtin" ? type.name : "");
export const isNumber = (type: Type): boolean => NUMBERS.has(nameOf(type));
export const isFloating = (type: Type): boolean => FLOATING.includes(nameOf(type));
export const isZero = (type: Type): boolean => type.kind === "builtin" && type.literal === "0";

/** The one name for all the ways to write a type with `unsigned`, `signed`, `short` or `long`. */
export function numberSpelled(text: string): string {
  const words = text.split(/\s+/);
  const size = words.filter((word) => !/^((un)?signed|int|const|volatile)$/.test(word)).join(" ");
  const sign = words.includes("unsigned") ? "unsigned" : size === "char" ? "signed" : "";
  const name = `${sign} ${size}`.trim() || "int";
  return NUMBERS.has(name) ? name : SOME_NUMBER;
}

export function numberLiteral(text: string): Expression {
  if (/^(0x)?0+[ul]*$/i.test(text)) return literal(text === "0" ? "int" : SOME_NUMBER, "0");
  if (/^-?\d{1,9}$/.test(text)) return literal("int");
  if (/^-?(\d*\.\d*|\d+(?=e))(e[-+]?\d+)?f?$/i.test(text)) return literal(/f$/i.test(text) ? "float" : "double");
  return /^-?(0x[\da-f']+|0b[01']+|[\d']+)[ul]*$/i.test(text) ? literal(SOME_NUMBER) : UNKNOWN;
}

const rowsOf = (name: string): number[] => ROWS.flatMap((row, at) => (row.includes(name) ? at : []));

export function sameNumber(a: string, b: string): Fit {
  if (a === SOME_NUMBER || b === SOME_NUMBER) return maybe("the type of the arithmetic is not worked out");
  const [ofA, ofB] = [rowsOf(a), rowsOf(b)];
  if (a === b) return YES;
  // Some compilers for small chips make a `long` of `int32_t`.
  const isLong32 = /^(unsigned )?long u?int32_t$|^u?int32_t (unsigned )?long$/.test(`${a} ${b}`);
  if (!isLong32 && !ofA.some((row) => ofB.includes(row))) return NO;
  return !isLong32 && ofA.length + ofB.length === 2 ? YES : maybe("the two types are one on some platforms");
}

/** The type of the same width without a sign. C lets a pointer to one stand for a pointer to the other. */
export function withoutSign(name: string): string {
  const row = name === "char" ? 0 : SIGNED.findIndex((each) => each.split(", ").includes(name));
  return /^(ssize|ptrdiff|intptr)_t$/.test(name)
    ? "size_t"
    : name === "int64_t"
      ? "uint64_t"
      : (UNSIGNED[row]?.split(", ")[0] ?? name);
}

/** What arithmetic on two numbers gives. */
export function promoted(a: Type, b: Type): Type {
  const [floating] = [a, b]
    .filter(isFloating)
    .sort((x, y) => FLOATING.indexOf(nameOf(y)) - FLOATING.indexOf(nameOf(x)));
  const [name = "", ...others] = new Set([a, b].map(nameOf).filter((each) => each !== "int"));
  if (floating) return builtin(nameOf(floating));
  const isNarrow = /char|short|bool|8|16/.test(name);
  return builtin(
    others.length > 0 || (name === "" && !isNumber(a)) ? SOME_NUMBER : isNarrow || name === "" ? "int" : name,
  );
}

/** Whether a numeric verb of `printf` reads another kind or width. What is narrower than `int` is passed as one. */
export function numberRefuses(type: Type, verb: string): boolean {
  if (!isNumber(type) || nameOf(type) === SOME_NUMBER) return false;
  if (/[feg]$/.test(verb) || isFloating(type)) return /[feg]$/.test(verb) !== isFloating(type);
  const isWide = ROWS.some((row) => row.includes(nameOf(type)) && row[0]?.includes("long"));
  return isWide !== /^[lzjt]/.test(verb);
}
