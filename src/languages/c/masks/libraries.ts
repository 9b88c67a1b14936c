/** The macros of Qt, GLib, gmock and CPython, whose meaning is known without their definitions. */

import type { Token, TokenList } from "../tokens.js";
import type { Mask } from "./mask.js";

const READERS = [qtKeyword, foreachLoop, glibCleanup, glibStatement, gmockMethod, pythonMarker];
/** How each of their words starts, but for a label. */
const OPENING = /^(?:emit$|foreach$|g_auto|Q_|BOOST_|G_STMT_|MOCK_|Py)/;

/** Whether a word is one of them, and is now masked. */
export const libraryMacro = (mask: Mask, token: Token, index: number): boolean =>
  (mask.list.textAt(index + 1) === ":" || OPENING.test(token.text)) && READERS.some((read) => read(mask, token, index));

function qtKeyword(mask: Mask, { text }: Token, index: number): boolean {
  const next = mask.tokens[index + 1];
  const isLabel = mask.level === "class" && next?.text === ":" && mask.tokens[index + 2]?.kind !== "number";
  if (!isLabel && text !== "emit" && text !== "Q_EMIT") return false;
  if (isLabel && /^(slots|Q_SLOTS)$/.test(text)) mask.hide(index);
  else if (isLabel && index === mask.statementStart && /^(signals|[A-Z_]{6,})$/.test(text)) {
    mask.replace(index, "public");
  } else if (/^(emit|Q_EMIT)$/.test(text) && mask.level === "code" && next?.kind === "word") mask.hide(index);
  else return false;
  return true;
}

/** `foreach (Type item, items)` is a loop over a range. */
function foreachLoop(mask: Mask, { text }: Token, index: number): boolean {
  const isLoop = mask.isCpp && /^(foreach|(Q|BOOST)_FOREACH)$/.test(text) && mask.list.textAt(index + 1) === "(";
  const [open = 0, comma = 0, close] = isLoop && mask.level === "code" ? mask.list.separators(index + 1) : [];
  if (close === undefined || comma - open < 3) return false;
  mask.replace(index, "for");
  mask.replace(comma, ":");
  return true;
}

/** `g_autofree char *text` is a plain variable, and `g_autoptr(Type) item` a pointer to the type. */
function glibCleanup(mask: Mask, { text }: Token, index: number): boolean {
  if (text === "g_autofree" || text === "g_autofd") mask.hide(index);
  else if (/^g_auto(ptr)?$/.test(text) && mask.list.endOfInvocation(index) === index + 3) {
    mask.hide(index, index + 1);
    mask.replace(index + 3, text === "g_auto" ? "" : "*");
  } else return false;
  return true;
}

/** The `shop_cart` of `G_DEFINE_TYPE(ShopCart, shop_cart, ...)` only starts the names that the macro makes. */
export const isGlibPrefix = (code: TokenList, index: number): boolean =>
  code.textAt(index - 1) === "," &&
  code.textAt(index - 3) === "(" &&
  /^G_DE(FINE|CLARE)_\w*(TYPE|INTERFACE|QUARK)/.test(code.textAt(index - 4));

/** GLib's spelling of `do { ... } while (0)`. */
function glibStatement(mask: Mask, { text }: Token, index: number): boolean {
  if (text === "G_STMT_START") mask.replace(index, "do");
  else if (text === "G_STMT_END") mask.replace(index, "while(0)");
  else return false;
  return true;
}

/** These bring their own semicolon or comma: the head of an object, and the bounds of code that lets other threads run. */
function pythonMarker(mask: Mask, { text }: Token, index: number): boolean {
  if (/^Py_((BEGIN|END)_ALLOW|(UN)?BLOCK)_THREADS$/.test(text)) mask.hide(index);
  else if (/^Py(Var)?Object_(VAR_)?HEAD(_INIT)?$/.test(text)) mask.hideCall(index, mask.list.endOfInvocation(index));
  else return false;
  return true;
}

/** Leaves the plain method declaration that a gmock macro stands for. */
function gmockMethod(mask: Mask, { text }: Token, index: number): boolean {
  if (
    index !== mask.statementStart ||
    !/^MOCK_(CONST_)?METHOD(\d+(_T)?)?$/.test(text) ||
    mask.list.textAt(index + 1) !== "("
  )
    return false;
  const { list } = mask;
  const separators = list.separators(index + 1);
  const [open = 0, first = 0, second = 0, third = 0] = separators;
  const close = separators.at(-1) ?? open;
  if (separators.length < 3) return false;
  for (const separator of separators) mask.hide(separator);
  if (text !== "MOCK_METHOD") {
    mask.replace(index, "auto");
    mask.hide(first, (list.partnerOf(close - 1) ?? first) - 1);
    return true;
  }
  mask.hide(index);
  const unwrap = (at: number) => list.textAt(at) === "(" && [at, list.partnerOf(at) ?? at].map((i) => mask.hide(i));
  unwrap(open + 1);
  for (const separator of list.separators(second + 1).slice(0, -1)) unwrap(separator + 1);
  for (let at = third; at < close; at += 1) if (!/^(const|override)$/.test(list.textAt(at))) mask.hide(at);
  return true;
}
