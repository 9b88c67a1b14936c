/**
 * The type of a value, and the three answers to a question about types. A binding says what a name means; a type says
 * what an expression gives. Every composite type keeps its parts in `arguments`, so one walk substitutes, unifies or
 * compares them all.
 */

import type { Declaration } from "./facts.js";

/** As much of a declaration as a language's tables may know. */
export interface TypeSymbol {
  readonly name: string;
  readonly kind: Declaration["kind"];
  readonly declaration: Declaration;
  readonly owner: TypeSymbol | undefined;
  readonly members: readonly TypeSymbol[];
  /** It is declared by a stub of the standard library. */
  readonly isStandard: boolean;
}

/** How a type points into a tree. The resolver fills this in with its own symbols and bindings. */
export interface Code {
  symbol: TypeSymbol;
  binding: unknown;
}

interface Composite<C extends Code> {
  arguments: readonly Type<C>[];
  /** As a type argument, it also stands for its subtypes (`? extends T`) or its supertypes (`? super T`). */
  variance?: "out" | "in";
  /** A value of it cannot be changed. Only a language's own tables heed that. */
  isConst?: boolean;
}

/** A type that the repository or a stub declares. A `variable` is a type parameter. */
export interface Nominal<C extends Code = Code> extends Composite<C> {
  kind: "named" | "variable";
  symbol: C["symbol"];
  /** `self` stands for whichever subtype a member is used on. `super` skips the type's own members. */
  role?: "self" | "super";
  /** The generic type that it is a member of, as `List<Row>` is for `List<Row>::Iterator`. */
  outer?: Type<C>;
}

/**
 * A type that is part of the language, such as `int` or a slice. Some names mean the same everywhere: `tuple`, `union`,
 * `pointer`, `null`, `void`, `never`, `any` (which takes every value), `record`, whose arguments are its keys and values
 * in turn, and `function`, whose arguments are a tuple of its parameters and its result.
 */
export interface Builtin<C extends Code = Code> extends Composite<C> {
  kind: "builtin";
  name: string;
  /** The text of a constant, which may convert where a variable of its type would not. Empty if it is computed. */
  literal?: string;
  /** That of an array, where it is part of the type and is known. */
  length?: number;
}

/** A dependency's type, which is known to equal only itself. Without a name, it is just some type of a dependency. */
export interface Opaque<C extends Code = Code> extends Composite<C> {
  kind: "opaque";
  name: string;
  qualifier?: string;
}

export type Type<C extends Code = Code> =
  | Nominal<C>
  | Builtin<C>
  | Opaque<C>
  /** A module, type or function itself, as when one is passed by name. */
  | { kind: "name"; binding: C["binding"] }
  /**
   * A type that could not be worked out. It has the members of its `bound`. `binding` is a name that was not found. A
   * free one is a type argument that nothing has decided yet, and becomes whatever its use needs.
   */
  | { kind: "unknown"; bound?: Type<C>; binding?: C["binding"]; isFree?: boolean }
  /**
   * What a faulty expression gives. The one at fault says `why`. Those around it do not, so that a fault is reported
   * once, as compilers do. Where there is a `doubt`, `otherwise` is what it gives if it works all the same.
   */
  | { kind: "invalid"; why?: string; doubt?: string; otherwise?: Type<C>; binding?: C["binding"] };

export type Fit =
  | { is: "yes" }
  /** `why` adds to "these types differ". `doubt` says why the code may work all the same. */
  | { is: "no"; why?: string; doubt?: string }
  | { is: "maybe"; why: string };

export const UNKNOWN_TYPE = { kind: "unknown" } as const;
export const INVALID = { kind: "invalid" } as const;

export const YES: Fit = { is: "yes" };
export const NO: Fit = { is: "no" };
export const no = (why: string, doubt?: string): Fit => ({ is: "no", why, doubt });
export const maybe = (why: string): Fit => ({ is: "maybe", why });

/** The worst of some answers, all of which must be yes. */
export const allOf = (fits: readonly Fit[]): Fit =>
  fits.find(({ is }) => is === "no") ?? fits.find(({ is }) => is === "maybe") ?? YES;

/** The best of some answers, of which one must be yes. */
export const anyOf = (fits: readonly Fit[], otherwise: Fit = NO): Fit =>
  fits.find(({ is }) => is === "yes") ?? fits.find(({ is }) => is === "maybe") ?? otherwise;

export const builtin = <C extends Code>(name: string, parts: readonly Type<C>[] = []): Builtin<C> => ({
  kind: "builtin",
  name,
  arguments: parts,
});

export const invalid = (why: string, doubt?: string) => ({ kind: "invalid", why, doubt }) as const;

export const isBuiltin = (type: Type | undefined, name: string): boolean =>
  type?.kind === "builtin" && type.name === name;

export const differInLength = (a: Type, b: Type): boolean =>
  a.kind === "builtin" && b.kind === "builtin" && (a.length ?? b.length) !== (b.length ?? a.length);

export const isNominal = <C extends Code>(type: Type<C>): type is Nominal<C> =>
  type.kind === "named" || type.kind === "variable";

export const isStandard = (type: Type | undefined, name: string): boolean =>
  type?.kind === "named" && type.symbol.isStandard && type.symbol.name === name;

export const argumentsOf = <C extends Code>(type: Type<C> | undefined): readonly Type<C>[] =>
  type && "arguments" in type ? type.arguments : [];

export const argumentOf = <C extends Code>(type: Type<C> | undefined, position: number): Type<C> =>
  argumentsOf(type).at(position) ?? UNKNOWN_TYPE;

/** How a language writes its builtin types, from their arguments as written. `applied` is any other generic type. */
export type Notation = Readonly<Record<string, (...parts: string[]) => string>>;

const COMMON_NOTATION: Notation = {
  tuple: (...parts) => `(${parts.join(", ")})`,
  union: (...parts) => parts.join(" | "),
  pointer: (to) => `*${to}`,
  function: (parameters = "(?)", result = "?") => `${parameters} -> ${result}`,
};

/** A type as a message shows it. */
export function describe(type: Type, notation: Notation = {}): string {
  if (!("arguments" in type)) return type.kind === "name" ? "a name" : "?";
  const parts = type.arguments.map((part) => describe(part, notation));
  const name = "symbol" in type ? type.symbol.name || "an unnamed type" : type.name || "?";
  const write = type.kind === "builtin" ? (notation[name] ?? COMMON_NOTATION[name]) : undefined;
  const applied = () => notation.applied?.(name, ...parts) ?? `${name}<${parts.join(", ")}>`;
  const length = type.kind === "builtin" && type.length !== undefined ? [`${type.length}`] : [];
  const text = write?.(...parts, ...length) ?? (parts.length > 0 ? applied() : name);
  return !type.isConst ? text : text.endsWith("*") ? `${text} const` : `const ${text}`;
}
