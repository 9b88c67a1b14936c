/** The record that describes a language. The graph and the rules know languages through this alone. */

import type { Budget } from "../base/budget.js";
import type { Replacement } from "../base/splice.js";
import type { Span } from "../base/text.js";
import type { Declaration, FileFacts, Flaw, LanguageId, NameSpace, Reference } from "../model/facts.js";
import type { Tree } from "../snapshot/tree.js";
import type { GrammarName } from "../syntax/grammars.js";
import type { Checker } from "./checker.js";
import type { Typing } from "./typing.js";

/** Something that can be imported: a file, or a package of several. */
export interface Module {
  /** The path of its file or folder, or the name of a package that may span folders. */
  id: string;
  /** The files whose top-level declarations are its members. Only those that mention a name are parsed for it. */
  files: readonly string[];
  /** Why it may have members that we cannot see, as a noun phrase. */
  open?: string;
  /** Nothing but its macros can be imported, as from a crate of procedural macros. */
  hasOnlyMacros?: boolean;
  /** Its files are where a build usually takes it from. */
  isPresumed?: boolean;
}

export type ModuleLookup =
  | { kind: "module"; module: Module }
  /** It belongs to the language or to a dependency. */
  | { kind: "external" }
  /** It should be in this repository, and is not. `open` says what else could supply it, as a noun phrase. */
  | { kind: "missing"; open?: string }
  | { kind: "unknown" };

/** What a module system may read. Facts cost a parse, so prefer the text where a pattern will do. */
export interface Project {
  tree: Tree;
  factsOf(path: string): FileFacts | undefined;
}

/** What happens when a module is the first to be imported. A cycle lists its files, from the one that is met again. */
export interface ImportRun {
  cycles: string[][];
  /** The imported name that its module has not yet defined. */
  failure?: { path: string; name: string; start: number; cycle: string[] };
}

/** A name in a path that now belongs to another module. */
export interface Move extends Span {
  /** The id of that module, and what it calls the thing. */
  home: string;
  name: string;
  isImport: boolean;
}

/** How the files of one tree find each other. Every `from` is the path of the file that asks. */
export interface ModuleSystem {
  /** What the specifier of a `module` reference means. */
  resolve(specifier: string, from: string): ModuleLookup;
  /** What identifies the module of a file. A declaration whose file gets another id has moved. */
  idOf(path: string): string;
  /** The paths at which a file would be passed over for this one, which the same imports lead to. */
  hiddenBy?(path: string): string[];
  /** Whether only some builds compile a file, so that another may declare the same names for the rest. */
  isForSomeBuilds?(path: string): boolean;
  /** The files that other builds may have in place of this one, and that may declare a name as it does. */
  alternativesTo?(path: string, name: string, isMember: boolean): readonly string[];
  /** A file that shows that there is a build with `from` and with none of some others. */
  buildWithout?(from: string, paths: readonly string[]): string | undefined;
  /** The manifest of a file, if that surely does not depend on the part of the build that holds another. */
  lackingDependency?(from: string, path: string): string | undefined;
  /** Whether a place in a file is sure to be compiled by every build of what the file `home` belongs to. */
  isAlwaysBuilt?(path: string, offset: number, home: string): boolean;
  /** Whether an import's name was guessed from its path, and the module that it leads to has another. */
  isMisnamed?(from: string, declaration: Declaration): boolean;
  /** A module that is a member of another by its place in the tree. */
  submodule?(module: Module, name: string, from: string): Module | undefined;
  /** The file that declares this member of a module in a language that we do not read, as Kotlin is beside Java. */
  foreignSource?(id: string, name: string): string | undefined;
  /** Such a file that holds the name of a member, and so may declare one. */
  foreignMention?(member: string): string | undefined;
  /** Files that give a module a macro of this name from elsewhere in its package. */
  macroFiles?(module: Module, name: string): readonly string[];
  /** Other files whose top-level names `from` sees without naming them: its package, or what it includes. */
  ambientFiles?(from: string, name: string, space?: NameSpace): readonly string[];
  /** Files that may declare a name that `from` does not see by any route that we can follow. Asked last. */
  distantFiles?(from: string, name: string, space?: NameSpace): readonly string[];
  /** Files that may attach `member` to the type declared in `path`. By default that file alone. */
  extensionFiles?(path: string, type: string, member: string | undefined): readonly string[];
  /** What may generate this member for a type from outside its body, as a noun phrase. */
  generatorOf?(type: string, member: string): string | undefined;
  /** The build script that adds generated sources to what a file is compiled with. */
  generatingScript?(from: string): string | undefined;
  /** Where an extension may implement a trait for any type: the files that may declare a trait with this member. */
  traitFiles?(member: string): readonly string[];
  /** The files that may implement a trait. */
  implementationFiles?(trait: string): readonly string[];
  /** A name that no scope declares: a builtin, a root package or crate. Nothing means plainly missing. */
  global(name: string, from: string): ModuleLookup | undefined;
  /** Whether a declaration that is not public may be used from a file. By default it may. */
  canAccess?(declaration: Declaration, path: string, from: string): boolean;
  /** Those of some files in which no value can be of a type that `path` declares. */
  strangersTo?(path: string, others: readonly string[]): string[];
  /** Whether the build leaves a file out, or runs it without checking its types. */
  isUnchecked?(path: string): boolean;
  /** Whether a file may import another. Asked where a default export is known only to those that do. */
  mayImport?(from: string, path: string): boolean;
  /** The names by which other files may get at a function or a field without writing its own: aliases and macros. */
  standInsFor?(name: string): string[];
  /** Where static members are not inherited: those of some files that can name a type, and so reach one. */
  namersOf?(type: string, member: string, paths: readonly string[]): string[];
  /** Whether a file plainly defines a namesake of what `path` declares, and does not see that one. */
  hasOwn?(from: string, declaration: Declaration, path: string): boolean;
  /** All that a file includes as text, at any remove. */
  inclusions?(from: string): ReadonlySet<string>;
  /** Those of them that may have a wildcard import, which then holds for the file too. */
  includedWildcards?(from: string): readonly string[];
  /** The files that a compiler is given, and that are or include this one. */
  unitsWith?(path: string): readonly string[];
  /** The paths of what a file includes in that way, and only a build or a dependency can supply. */
  absentIncludes?(from: string): readonly string[];
  /** The standard names that a unit surely includes no header for, each with its header. */
  undeclaredStandardNames?(unit: string): ReadonlyMap<string, string>;
  /** The files that may take a value of a type that `path` declares apart into so many names. */
  unpackingFiles?(path: string, count: number): readonly string[];
  /** Whether one file is compiled as part of the other, so that they share what is private to a file. */
  sharesUnit?(path: string, other: string): boolean;
  /** Whether a file that reads as C is compiled only as C++, where a tag is a name like any other. */
  namesTagsBare?(path: string): boolean;
  /** The files that may build a type from a list of its fields in order. */
  listingFiles?(type: string): readonly string[];
  /** Words of which one must appear in any file that imports `path`, to find those files by search. */
  importTerms(path: string): string[];
  /** The import prefixes that a manifest gives meaning to. Files that hold one that a patch takes away are checked. */
  prefixesFrom?(manifest: string): string[];
  /** What the language refuses of a file, where that takes its path, its neighbours or a second look at its facts. */
  flawsIn?(path: string): Flaw[];
  /** Where modules may not import each other in a circle: the one that an import closes, from its own module on. */
  cycleThrough?(from: string, specifier: string): string[] | undefined;
  /** Only where importing a module runs it, from top to bottom. */
  runImports?: (entry: string) => ImportRun;
  /** Where names are reached by paths: the edit that leads one to its new home. `imports` may share its statement. */
  reroute?(from: string, move: Move, imports: readonly Move[]): Replacement | undefined;
  /** How `from` would import `path`, in the style of the reference that it replaces. */
  specifierFor?(path: string, from: string, old: Reference): string | undefined;
}

/** The ways in which languages differ, for the resolution and the rules that they share. */
export interface Traits {
  /** Where only a name's spelling lets other packages see it: that spelling. */
  exportedNames?: RegExp;
  /** Every declaration outside a function writes its type, so a value cannot travel between files unnamed. */
  writesTypes?: boolean;
  /** The comment by which an author says that a line is known to be ill-typed. */
  waiver?: RegExp;
  /** How a file ends that only describes code, and may leave some of it out. */
  stubEnding?: string;
  /** A method that runs before the constructor, and the text by which it gives an object of another type. */
  allocator?: { name: string; divertsIf: RegExp };
  /** Where a type's members are visible by bare name: in its methods, only directly in its body, or nowhere. */
  bareMembers: "everywhere" | "body" | "nowhere";
  /** Whether functions of one name with different parameters are different functions. */
  overloads: boolean;
  /** How a value is written that suits the parameter of any overload that takes a class. */
  nullLiteral?: string;
  /** Whether objects can gain members at run time and declared types go unenforced. */
  dynamic: boolean;
  /** Whether a type without a constructor takes its supertype's. */
  inheritsConstructors: boolean;
  /** Whether a constructor may leave its supertype's uncalled. */
  skipsConstructors?: boolean;
  /** Whether a value is of any type whose members it has, so that it need not come from the type that describes it. */
  structuralTypes?: boolean;
  /** Whether a class may extend a variable, whose written type is then that of a constructor. */
  extendsValues?: boolean;
  /** Whether an enum's member is a string or a number, and has their members. */
  primitiveEnums?: boolean;
  /** How a type comes to implement an interface: by naming it, or by having its methods. */
  interfaces: "declared" | "implicit";
  /** How closely an override must match: the same types, the same count, or just accept the same calls. */
  overrides: "exact" | "count" | "compatible";
  /** Whether a member that an object lacks can be read without an error. */
  readsAbsentMembers?: boolean;
  /** Whether indentation says where a block ends. */
  indentsBlocks?: boolean;
  /** Whether a comment starts with `#`, as opposed to `//` or `/*`. */
  hashComments?: boolean;
  /** Whether documentation is in strings of reStructuredText, as opposed to comments of Markdown. */
  docstrings?: boolean;
  /** Whether a doc comment opens with the name of what it documents. */
  docsOpenWithName?: boolean;
  /** Whether the examples of one page are one session, so that each sees the names of those before it. */
  examplesShareScope?: boolean;
  /** Whether a declaration is never named through its module, so that what precedes its name in a text says nothing. */
  unqualifiedNames?: boolean;
  /** The method of a string that fills in its fields from keyword arguments. */
  fillsTemplate?: string;
  /** Whether callers may pass arguments by the names of the parameters. */
  keywordArguments?: boolean;
  /** Whether namespaces of one name in different files are one namespace. */
  openNamespaces?: boolean;
  /** Whether macros replace text, headers are included as text, and the build can define names. */
  preprocessor?: boolean;
  /** Whether a function is declared in one place and defined in another, so that an extension adds no member. */
  separateDefinitions?: boolean;
  /** Whether a method hides the overloads that its supertypes have of it. */
  hidesInheritedOverloads?: boolean;
  /** Whether a supertype's private member is passed over, so that its name can mean something further out. */
  passesOverPrivateMembers?: boolean;
  /** Whether the name of a class is also a member of that class, and so of its subclasses. */
  injectsClassName?: boolean;
  /** The members that every class has when it is used as a value. */
  membersOfClasses?: ReadonlySet<string>;
  /** Whether `private` and `protected` admit code by the type that it stands in, and not by its module. */
  guardsByType?: boolean;
  /** Whether every class has a copy constructor. */
  copyConstructors?: boolean;
  /** Whether a call also finds the functions in the namespaces of its arguments' types. */
  argumentDependentLookup?: boolean;
  /** Whether an override must be as visible as what it overrides, and `static` only if that is. */
  overridesKeepModifiers?: boolean;
  /** Whether each trait is implemented apart, and its methods can be called only where it is in scope. */
  importsTraits?: boolean;
  /** The names of the members that operators and statements call unasked. */
  protocolMembers?: RegExp;
  /** The method that runs when a value is called. */
  callOperator?: string;
  /** The written results by which a function says that it may fail. */
  failingResult?: RegExp;
  /** Whether tests replace the names of a module as it runs, as `unittest.mock` does. */
  patchesModules?: boolean;
  /** The operator that hands a failure to the function's caller. */
  earlyReturn?: string;
  /** The words by which a function permits what some calls in it need. */
  permissions?: RegExp;
  /** The words by which it forbids some, such as `const`. */
  prohibitions?: RegExp;
  /** Whether callers must deal with some exceptions. */
  checkedExceptions?: boolean;
  /** Whether a private method can be overridden. */
  overridesPrivate?: boolean;
  /** Whether a class that leaves an abstract method open is thereby abstract, and fails only where it is built. */
  implicitlyAbstract?: boolean;
  /** Where only some classes refuse to be built while abstract: the words of a heading that make a class one of them. */
  enforcesAbstract?: RegExp;
  /** How a text names a module in full: by dots, from its folders or its package, or by a path from its crate. */
  fullNames?: "folders" | "packages" | "crates";
  /** Whether a class can open its private members to others by naming them. */
  friends?: boolean;
  /** Whether a module is a package of many files, none of which re-exports anything. */
  packagesSpanFiles?: boolean;
  /** The full names of what is outside the repository and no dependency's. */
  standardPackages?: RegExp;
  /** Whether a type that other files use is kept in a file of its name. */
  oneTypePerFile?: boolean;
  /** The name of the export that each importer names for itself. */
  defaultExport?: string;
  /** Where every import is also a member of its module: the words of an import that takes all members. */
  wildcardImport?: string;
  /** Whether an import binds its names anew, so that the last of several wildcards wins. */
  laterImportsWin?: boolean;
  /** Whether a call on a value passes over the functions of its type that take no receiver. */
  passesOverStatics?: boolean;
  /** Whether a literal may give a type's fields by position, and must then give them all. */
  positionalLiterals?: boolean;
  /** Whether an inline module sees nothing but the macros of the module around it. */
  sealedModules?: boolean;
  /** Whether what an outside function or member gives is sure to be of an outside type too. */
  externalStaysExternal?: boolean;
  /** The full names of the outside packages whose functions may be generic, and so are an exception to that. */
  genericPackages?: RegExp;
  /** Whether the repository can attach methods to outside types. */
  extendsExternalTypes?: boolean;
  /** Whether an import is taken to mean only the first of the files that each system has for it. */
  picksOneAlternative?: boolean;
  /** Whether a literal takes its type from where it is passed, so that its file need not name the type. */
  contextualLiterals?: boolean;
  /** Members that every object has. */
  universalMembers: ReadonlySet<string>;
  /** Members of the standard library's types. On a receiver of unknown type these names prove nothing. */
  commonMembers: ReadonlySet<string>;
  /** Outside supertypes whose members are all known. */
  listedSupertypes?: ReadonlyMap<string, ReadonlySet<string>>;
  /** Outside supertypes that bring no members of interest. */
  emptySupertypes: ReadonlySet<string>;
  /** Whether calls in a file may pass too few or too many arguments without an error. */
  ignoresArguments?(path: string, problem: "missing" | "extra"): boolean;
}

/** Code that can use a language's declarations, and that we cannot hold against them. */
export interface Neighbour {
  /** As a noun phrase. */
  name: string;
  paths: RegExp;
  /** What the text of such a file holds, where its path does not tell. */
  sign?: RegExp;
  /** How it writes a name. By default as it is. */
  spellings?(name: string): string[];
  /** It can use nothing but functions. */
  onlyCalls?: boolean;
}

export interface Language {
  id: LanguageId;
  /** Languages of one family see each other's declarations, and share a module system. */
  family: string;
  extensions: readonly string[];
  /** Every grammar that `extract` may parse with. They are loaded ahead. */
  grammars: readonly GrammarName[];
  traits: Traits;
  neighbours?: readonly Neighbour[];
  /** What other files add to the meaning of a file's text, such as the macros that it uses. It joins the key of its facts. */
  preludeOf?(tree: Tree, path: string): string;
  /** Whether code of this language includes a file as text, which makes it source whatever its extension. */
  isIncluded?(tree: Tree, path: string): boolean;
  /** The files whose declarations an edit of some others may change, by way of their preludes. */
  rereadBy?(base: Tree, head: Tree, touched: readonly string[]): string[];
  /** The files that an edit of some others, such as a manifest, may give flaws. */
  rejudgedBy?(base: Tree, head: Tree, touched: readonly string[]): string[];
  /** The facts depend on these alone, and on nothing else of the path or the tree. */
  extract(text: string, extension: string, prelude?: string): FileFacts;
  typing: Typing;
  modules(project: Project): ModuleSystem;
  /** Whether a wildcard import of a file takes a name. By default it takes all that are visible. */
  wildcardTakes?(name: string, facts: FileFacts): boolean;
  /** A language that has a checker of its own leaves to it all that the facts cannot type. */
  checker?(project: Project, budget: Budget): Promise<Checker>;
}
