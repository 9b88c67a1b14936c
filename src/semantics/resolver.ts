/**
 * What can be asked of one tree. Names, members, supertypes and types are defined in terms of each other (a member
 * needs its receiver's type, which needs a name), so each part is written against these interfaces and reaches the
 * others through the `Resolver`. Answers are worked out on demand, and only the files that they need are parsed.
 */

import type { Budget } from "../base/budget.js";
import type { Lookup } from "../frameworks/lookups.js";
import type { Language, Module, ModuleSystem, Project } from "../languages/language.js";
import type { TypeQueries } from "../languages/typing.js";
import type { Argument, Expression, NameSpace, Obligation, Parameter, Reference, Wildcard } from "../model/facts.js";
import type { Fit } from "../model/types.js";
import type { Answer } from "./frameworks/answer.js";
import type { KeyIndex } from "./frameworks/keys.js";
import type { FrameworkReaders } from "./frameworks/readers.js";
import type { Binding, Declared, Nominal, Type } from "./names/binding.js";
import type { CodeSymbol, SourceFile } from "./source-file.js";

export interface Resolver extends Project {
  readonly budget: Budget;
  readonly scopes: Scopes;
  readonly members: Members;
  readonly hierarchy: Hierarchy;
  readonly frameworks: Frameworks;
  readonly types: Types;
  /** How often a lookup has hit a cycle. Such an answer is not cached: it depends on where the cycle was entered. */
  cuts: number;
  /** Nothing for a file that is absent, not source, or not readable. */
  file(path: string): SourceFile | undefined;
  /** Parses files ahead of need, on all cores if they are enough to pay for that. It changes no answer. */
  load(paths: readonly string[]): Promise<void>;
  /** Those of `paths` that mention a name, parsed. */
  filesMentioning(paths: readonly string[], name: string): SourceFile[];
  /** Why a name that none of these files was found to declare may be declared in one all the same. */
  gapAmong(paths: readonly string[], name: string): string | undefined;
  modules(language: Language): ModuleSystem;
  /** What a reference names. Imports are followed to what they import. */
  resolve(file: SourceFile, reference: Reference): Binding;
  /** The module or type that an expression in a scope stands for. */
  denote(file: SourceFile, scope: number, expression: Expression | undefined): Binding;
}

export interface Query {
  name: string;
  space?: NameSpace;
  /** The file that asks. */
  from: SourceFile;
  /** The name is a member of a value, as opposed to one of a type or module. */
  isOnValue?: boolean;
  /** The file whose wildcard is being followed, where a wildcard takes only what its own file may use. */
  importer?: SourceFile;
  /** The wildcards that this search has been through. They may form cycles. */
  followed?: Set<Wildcard>;
}

/** Looks names up in lexical scopes, modules and namespaces. */
export interface Scopes {
  /** What a name with no receiver means. */
  lookUp(file: SourceFile, reference: Reference): Binding;
  inModule(module: Module, query: Query): Binding;
  inNamespace(namespace: CodeSymbol, query: Query): Binding;
}

/** Looks a name up on a value, a type, a module or a namespace. */
export interface Members {
  lookUp(on: Binding, query: Query): Binding;
  /** A member of a value, or of what the value points at. */
  ofValue(type: Type, query: Query): Binding;
  /** A member of a type, its extensions or its supertypes. */
  ofType(type: Nominal, query: Query, inheritedOnly?: boolean): Binding;
}

/** How types relate: supertypes, extensions and overrides. */
export interface Hierarchy {
  /** A type with the declarations of the same name beside it that merge with it. */
  parts(type: CodeSymbol): readonly CodeSymbol[];
  /** The extensions of a type that declare `member`, or else those that give it a supertype. */
  extensions(type: CodeSymbol, member: string | undefined): readonly CodeSymbol[];
  /** The type that an extension adds to. */
  extended(extension: CodeSymbol): CodeSymbol | undefined;
  /** The type that a member belongs to, through its extension if it has one. */
  typeOf(member: CodeSymbol): CodeSymbol | undefined;
  /** Build variants of one type count as the same. */
  isSameType(a: CodeSymbol | undefined, b: CodeSymbol | undefined): boolean;
  /** The direct supertypes, with the type arguments of `type` passed on. */
  supertypes(type: Nominal): readonly Type[];
  /** Every supertype that the repository declares, nearest first, and whether there may be others. */
  ancestry(type: CodeSymbol): { ancestors: CodeSymbol[]; isComplete: boolean; isKnown: boolean };
  isSubtype(type: CodeSymbol, of: CodeSymbol): boolean;
  /** What a member's name means in the supertypes of its holder. Missing, when it overrides nothing. */
  inherited(member: CodeSymbol): Binding;
  /** The members that one overrides, up to the root of its hierarchy. */
  overridden(member: CodeSymbol): readonly CodeSymbol[];
}

/** A call against one signature that takes its number of arguments. */
export interface Application {
  /** The function, or the type whose constructor is implicit. */
  symbol: CodeSymbol;
  isVariadic: boolean;
  /** Whether an array is given in place of the last arguments, which is closer than to take it as one value. */
  takesArrayWhole(): boolean;
  fits(): readonly { argument: Argument; parameter: Parameter; value: Type; target: Type; fit: Fit }[];
  /** What an argument takes its type from, as a lambda or a literal does. */
  expected(argument: Argument): Type;
  result(): Type;
}

/** Infers the types of expressions. */
export interface Types {
  of(file: SourceFile, scope: number, expression: Expression | undefined): Type;
  /** What a variable holds, a function returns or an alias or extension stands for, with its variables left in. */
  declared(symbol: CodeSymbol): Type;
  /** The same for one that a binding names, with the type arguments of its receiver put in. */
  through(binding: Declared, symbol: CodeSymbol): Type;
  /** Like `of`, but a variable or field stays itself. */
  named(file: SourceFile, scope: number, expression: Expression | undefined): Binding | Type;
  /** What a name gives in an expression: the value of a variable, and anything else itself. */
  heldBy(file: SourceFile, binding: Binding): Type;
  /** The same at the place of a reference, where a variable may be known to hold something narrower. */
  heldAt(file: SourceFile, reference: Reference | undefined, binding: Binding): Type;
  /** A value of the type that a binding names. */
  instanceOf(type: Binding, typeArguments?: readonly Type[]): Type;
  /** What an operation gives, or why it is invalid. */
  outcome(file: SourceFile, operation: Obligation): Type;
  applications(file: SourceFile, call: Reference): readonly Application[];
  /** The `function` that a value can be called as. */
  functionOf(type: Type): Type | undefined;
  dereference(file: SourceFile, type: Type): Type | undefined;
  /** The type that a variable takes from a value. */
  settle(file: SourceFile, type: Type): Type;
  /** Remembers an answer that rests on types, unless a cycle may have cut it short. */
  kept<K extends object, V>(answers: WeakMap<K, V>, key: K, work: () => V): V;
  /** Compares types by the rules of a file's language. */
  in(file: SourceFile): TypeQueries;
}

/** What the frameworks in use declare, and where their uses lead. */
export interface Frameworks {
  readonly readers: FrameworkReaders;
  readonly keys: KeyIndex;
  /** Where a lookup that a reader made of the file at `path` leads. */
  resolve(path: string, lookup: Lookup): Answer;
  /** What an expression gives where only a framework knows, as with `Order.objects.get()`. */
  valueOf(file: SourceFile, expression: Expression | undefined, inferred: Type): Type | undefined;
}
