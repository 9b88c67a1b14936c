import { unique } from "../../base/collections.js";
import { isType } from "../../model/facts.js";
import { argumentsOf, isBuiltin } from "../../model/types.js";
import { type Binding, symbolsOf, type Type } from "../names/binding.js";
import type { CodeSymbol } from "../source-file.js";
import type { VisibleKey } from "./keys.js";

/** What a name means, or the type of a value. */
export type Code = Binding | Extract<Type, { arguments: unknown }>;

/** What a framework's lookup leads to in one tree. */
export type Answer =
  | { is: "code"; binding: Code; doubt?: string }
  | { is: "keys"; keys: readonly VisibleKey[]; doubt?: string }
  /** `open` says what might supply it all the same. */
  | { is: "missing"; open: readonly string[]; doubt?: string }
  | { is: "unknown" };

export const UNANSWERED: Answer = { is: "unknown" };

export const isFound = (answer: Answer): answer is Extract<Answer, { is: "code" | "keys" }> =>
  answer.is === "code" || answer.is === "keys";

/** What may be absent is looked into as if it were there. */
function withoutNull(found: Exclude<Binding | Type, { kind: "name" }> | undefined): typeof found {
  const parts = found?.kind === "builtin" && found.name === "union" ? found.arguments : [];
  const [only, ...others] = parts.filter((part) => !isBuiltin(part, "null"));
  return only && others.length === 0 && "arguments" in only ? only : found;
}

/** A framework reads through a pointer. */
export function answerOf(found: Binding | Type | undefined): Answer {
  if (found?.kind === "builtin" && found.name === "pointer") return answerOf(found.arguments[0]);
  const binding = found && "binding" in found ? found.binding : withoutNull(found);
  if (!binding || binding.kind === "unknown" || binding.kind === "invalid") return UNANSWERED;
  // What fails only because an import did is mended with that import.
  if (binding.kind === "missing") return binding.origin ? UNANSWERED : { is: "missing", open: binding.open };
  return { is: "code", binding };
}

export const asType = (code: Code): Type => ("arguments" in code ? code : { kind: "name", binding: code });

export const doubted = (answer: Answer, doubt: string | undefined): Answer =>
  answer.is === "unknown" || answer.doubt !== undefined || doubt === undefined ? answer : { ...answer, doubt };

export const doubtOf = (answer: Answer): string | undefined => (answer.is === "unknown" ? undefined : answer.doubt);

export const known = (answer: Answer): Answer => (answer.is === "code" ? answer : UNANSWERED);

export const typeOf = (code: Code | Type): CodeSymbol | undefined =>
  (code.kind === "named" ? [code.symbol] : symbolsOf(code)).find(
    ({ declaration, isStandard }) => isType(declaration) && !isStandard,
  );

/** What a collection of the language or its library holds. */
export const itemOf = (code: Code | Type): Type | undefined =>
  "arguments" in code && !typeOf(code) && !isBuiltin(code, "union") ? code.arguments.at(-1) : undefined;

/** The first answer that is found. Failing that, it is missing only if it is so for every option. */
export function firstOf<T>(options: readonly T[], answer: (option: T) => Answer): Answer {
  const failures: Answer[] = [];
  for (const option of options) {
    const each = answer(option);
    if (isFound(each)) return each;
    failures.push(each);
  }
  if (failures.length === 0 || failures.some(({ is }) => is === "unknown")) return UNANSWERED;
  const open = unique(failures.flatMap((each) => (each.is === "missing" ? each.open : [])));
  return { is: "missing", open, doubt: failures.map(doubtOf).find(Boolean) };
}

export function isAlike(a: Code | Type, b: Code | Type): boolean {
  const [left, right] = [itemOf(a), itemOf(b)];
  return left && right ? isAlike(left, right) : left === right && typeOf(a) === typeOf(b);
}

/**
 * The repository's type that a wrapper holds, or a list of it. A wrapped `str` stays wrapped, since on the class it is
 * a column, with members that a string lacks.
 */
export function ownTypeIn(held: Type | undefined): Type | undefined {
  if (!held || typeOf(held)) return held;
  const own = argumentsOf(held).find((part) => typeOf(part));
  return own && (isBuiltin(held, "union") ? own : { kind: "opaque", name: "list", arguments: [own] });
}
