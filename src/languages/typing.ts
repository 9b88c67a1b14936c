/** What a language tells the type layer: its builtin types, conversions and operators, and stubs of its library. */

import type { Reference } from "../model/facts.js";
import type { Fit, Notation, Type, TypeSymbol } from "../model/types.js";

/** The common standard types, written in the language itself and read by its own extractor when they are first needed. */
export interface Stubs {
  /**
   * The source of each module, by the name that imports it. Its parts are joined by dots, as in `java.util`. A stub
   * needs no imports: it sees the types of every other stub, and each module by the last part of its name. A large module
   * may give the source of each name apart, so that only those that are used are parsed.
   */
  modules: Readonly<Record<string, string | ReadonlyMap<string, () => string>>>;
  /** The modules whose names need no import. */
  prelude: readonly string[];
  /** The key in `modules` for a module that has no entry of its own, where several names lead to one stub. */
  homeOf?(module: string): string | undefined;
  /**
   * The types of which every member and supertype is known, by their full names, each with the members that its stub
   * leaves out. Only of these can it be said that they lack something.
   */
  whole: Readonly<Record<string, string>>;
}

/** The types of a member's parameters, and what it returns or holds. */
export interface MemberTypes {
  takes: readonly Type[];
  gives: Type;
}

/** What a language's tables can ask of the tree. */
export interface TypeQueries {
  /** That of the file in which the question arises. */
  readonly dialect: string | undefined;
  /** Whether a value of one type can be put where another is expected. It asks `converts` first. */
  fit(from: Type, to: Type, place?: Place): Fit;
  same(a: Type, b: Type): Fit;
  /** A stub's type, by its name in the prelude or its full name. */
  standard(name: string, typeArguments?: readonly Type[]): Type;
  /** A value of the type that a `name` stands for. Unknown for the name of anything else. */
  instanceOf(name: Type): Type;
  supertypes(type: Type): readonly Type[];
  /** A type seen as the standard type of this name, if it is or extends that. */
  asStandard(type: Type, name: string): Type | undefined;
  /** Whether all the supertypes of a type are known, so that it is nothing that `asStandard` does not find. */
  isWhole(type: Type): boolean;
  /** Whether the body of a type may declare members that we cannot see. */
  isOpen(type: Type): boolean;
  /** The types of one of the members that `holder` itself declares. */
  typesOf(member: TypeSymbol, holder: Type): MemberTypes;
  /** The free functions of a name, in any namespace, that the file declares or includes. */
  functionsInSight(name: string): MemberTypes[];
  /** What a type is defined as, where its declaration has a `value`. */
  underlying(type: Type): Type | undefined;
  /** What a field holds or a method gives. It is invalid where the type surely has no such member. */
  memberType(type: Type, name: string): Type;
  /** The `function` that a value can be called as. */
  functionOf(type: Type): Type | undefined;
  /** Whether a type has every method of an interface, with the same signature. */
  hasMethodsOf(type: Type, contract: Type): Fit;
  /** A type as this language writes it, in backquotes. */
  show(type: Type): string;
}

/** Some conversions apply only in an assignment. An override's `result` stands for that of its parent. */
export type Place = "assignment" | "argument" | "result";

/** A value that a member is used on. */
export interface Holder {
  type: Type;
  /** The variable or field that names it. */
  name?: TypeSymbol;
  /** What an operator reached it from, as an arrow does from a pointer. */
  source?: Holder;
}

/** One use of a declaration. */
export interface Usage {
  reference: Reference;
  /** For a member that is called or assigned on a value: that value, and then each that holds it as a field. */
  holders: readonly Holder[];
  /** It is looked up on the name of a type. */
  isOnType: boolean;
  /** The type that lists it as a supertype. */
  heir?: TypeSymbol;
  /** The declarations around it, from the innermost. */
  within: readonly TypeSymbol[];
  /** One of those may be the type that declares it, or a subtype. */
  isInHeir: boolean;
}

export interface Typing {
  /** The names that mean a builtin type. One has no members, unless `membersOf` lends it those of a stub. */
  builtins: ReadonlySet<string>;
  /** Other names for builtin types. */
  synonyms?: ReadonlyMap<string, string>;
  /** For a builtin type, the stub that declares its members and takes its arguments. */
  membersOf?: ReadonlyMap<string, string>;
  notation?: Notation;
  stubs?: Stubs;
  /** Whether a value of the wrong type stops the build of a file. Where it does not, such a flow is only suspected. */
  isEnforced(path: string): boolean;
  /** Whether `List<Cat>` is a `List<Animal>`, or a method may override one that returns a supertype. */
  covariant?: { arguments?: boolean; results?: boolean };
  /** Whether a function can stand for an interface that has one abstract method. */
  functionalInterfaces?: boolean;
  /** Whether a type argument that no argument decides can be any type, with no trait to implement. */
  freeTypeArguments?: boolean;
  /** Whether a generic type may be written without arguments, which then fit any: in an override, or when it is built. */
  rawTypes?: boolean;
  /** Whether types have no aliases, so that a dependency's type is no type of another name. */
  lacksAliases?: boolean;
  /** Whether an overload that needs this conversion is chosen only if none fits without one. */
  isLastResort?(from: Type, to: Type): boolean;
  /** What stands for a type where it is inferred as a type argument, as a box does for a primitive. */
  asTypeArgument?(type: Type, types: TypeQueries): Type;
  /** Whether two types surely differ, by something in their text that a `Type` does not hold, such as `const`. */
  areWrittenApart?(a: string, b: string): boolean;
  /** Whether two types are one, where their names do not tell. Nothing leaves it to the names. */
  sameness?(a: Type, b: Type, types: TypeQueries): Fit | undefined;
  /** Whether one type converts to another unasked. Nothing leaves it to subtyping. Neither is unknown or invalid. */
  converts?(from: Type, to: Type, types: TypeQueries, place: Place): Fit | undefined;
  /**
   * What an operation gives: `invalid` if its operands do not suit it, and unknown if that cannot be told. No operand
   * is invalid.
   */
  operate?(operator: string, operands: readonly Type[], types: TypeQueries): Type;
  /**
   * Whether a call is sound as a whole, apart from the fit of each argument: that a value can be called, say. An
   * argument that is spread comes as a `...` of its type.
   */
  call?(callee: Type, given: readonly Type[], types: TypeQueries): Fit;
  /**
   * What a dependency's value must be like, given that the base put it where `target` was expected and was built.
   * Nothing where that leaves it open whether it fits `next`.
   */
  impliedBy?(target: Type, next: Type, types: TypeQueries): Type | undefined;
  /** Whether the repository declares an operator for these operands, of which one may be a dependency's. */
  isOverloaded?(operator: string, operands: readonly Type[], types: TypeQueries): boolean;
  /** The operators that only derive one type from others. An operand that is not known leaves them no doubt. */
  derivations?: ReadonlySet<string>;
  /** Whether a use has the `form` that a declaration asks for. A refusal's `why` follows the declaration's name. */
  admits?(symbol: TypeSymbol, usage: Usage): Fit;
  /** Whether a name that is a key in a literal of some type means a value in scope, as in a map, and no field. */
  keysAreValues?(type: Type, key: string, types: TypeQueries): Fit;
  /** Whether values of a type can be compared, where that rests on its fields. */
  isComparable?(type: Type, types: TypeQueries): boolean;
  /** Whether a standard type surely lacks a trait that can be derived. */
  lacksTrait?(type: Type, trait: string): boolean;
  /** Where to look next for a member that a type lacks: what a pointer or a wrapper holds. */
  dereference?(type: Type, types: TypeQueries): Type | undefined;
  /** What is left of a value once it is awaited. */
  awaited?(type: Type): Type | undefined;
  /** The type that a variable or a type argument takes from a value. By default a constant just loses its text. */
  settle?(type: Type, types: TypeQueries): Type | undefined;
  /** What a method gives on a type that has no stub, where its name alone says so. */
  resultOfMethod?(receiver: Type, name: string): Type | undefined;
}
