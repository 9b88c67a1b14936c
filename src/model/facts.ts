/**
 * What one source file says, read from its bytes and its prelude alone. Facts are plain JSON data, so they can be cached by content.
 * They point at each other by index into the arrays of `FileFacts`.
 */

import { contains, type Span } from "../base/text.js";

export type LanguageId = "python" | "java" | "typescript" | "go" | "c" | "cpp" | "rust";

/** How to work out what a piece of code means. The graph evaluates it against a tree. */
export type Expression =
  /** Whatever that reference resolves to. A variable, field or property gives its value. */
  | { kind: "reference"; index: number }
  /** A declaration of this file, with no lookup. */
  | { kind: "declaration"; index: number }
  /** A value of the named type: what an annotation says. `outer` is one of the generic type that it is a member of. */
  | { kind: "instance"; of: Expression; arguments?: Expression[]; isConst?: boolean; outer?: Expression }
  /** What calling or constructing `of` gives. */
  | { kind: "result"; of: Expression }
  /** The value that the callee `of` expects for an argument. It gives a literal its type from context. */
  | { kind: "parameter"; of: Expression; position: number }
  /** An item of a collection or tuple: its type argument at `position`, by default the last. */
  | { kind: "element"; of: Expression; position?: number }
  /** What a promise resolves to. Any other value stays as it is. */
  | { kind: "awaited"; of: Expression }
  /** An instance of the enclosing type, that type itself, or an instance of its supertypes. */
  | { kind: "self" }
  | { kind: "self-type" }
  | { kind: "super" }
  /**
   * A value of a builtin type, or of a standard one that needs no import. `arguments` are values, as in `instance`.
   * `literal` is the text of a constant.
   */
  | { kind: "external"; name: string; arguments?: Expression[]; literal?: string; isConst?: boolean; length?: number }
  /** A type argument that also stands for the subtypes or supertypes of `of`. */
  | { kind: "variance"; of: Expression; variance: "out" | "in" }
  /**
   * A function literal. A parameter whose type is not written is unknown here, and takes it from a `parameter`. Where
   * its form alone says whether it gives a value, that helps to choose an overload.
   */
  | { kind: "lambda"; parameters: Expression[]; result?: Expression; givesValue?: boolean }
  /** What the operation at this index of `obligations` gives. `of` is the operand that it leads into, if any. */
  | { kind: "operation"; index: number; of?: Expression }
  | { kind: "unknown" };

export const UNKNOWN: Expression = { kind: "unknown" };

export type DeclarationKind =
  | "function"
  | "method"
  | "constructor"
  /** Also a struct or record. */
  | "class"
  /** Also a trait or protocol. */
  | "interface"
  | "enum"
  | "enum-member"
  /** Another name for a type. Its `value` is an instance of that type. */
  | "alias"
  /** Its `supertypes` are its bounds. It is declared in the body of its type or function. */
  | "type-parameter"
  | "field"
  | "variable"
  | "constant"
  | "parameter"
  | "macro"
  /** Also an inline module. */
  | "namespace"
  /** A name bound to something declared elsewhere. Its `value` says what. */
  | "import"
  /**
   * Members attached to a type from outside its body: a Rust `impl`, the holder of a Go method or of a C++
   * out-of-line definition. It has the type's name, binds no name, and its `value` is the type.
   */
  | "extension";

export type Flag =
  | "static"
  /** A member that subtypes must supply, or a type that need not supply them. */
  | "abstract"
  /** A member whose uses name its type, and may leave its own name out, as with an annotation's `value`. */
  | "nameless"
  /** A field that every literal of its type must give. */
  | "required"
  /** A class that cannot be extended, or a method that cannot be overridden. */
  | "final"
  /** Something that cannot be assigned once it is set. */
  | "read-only"
  /** A value or function that the compiler can evaluate. */
  | "constant"
  | "async"
  /** The receiver is an explicit first parameter, left out of `parameters`. A call through the type passes it. */
  | "takes-self"
  /** The compiler insists that a supertype declares this member. */
  | "override"
  /** A method that is not marked virtual, in a language where only a virtual one can be overridden. */
  | "non-virtual"
  /** A method that is virtual only for as long as it overrides one that is. */
  | "inherits-virtual"
  /** A method that is read like a field. */
  | "property"
  /** A struct or variant without fields, whose name is also its only value. */
  | "unit"
  /** A type parameter that takes a constant. */
  | "stands-for-value"
  /** A constructor or conversion that is not applied unasked. */
  | "explicit"
  /** A type that is named by a C tag, as opposed to a typedef. */
  | "tag"
  /** A type whose fields share one place, as in a C union. */
  | "overlaid"
  /** A type declared without its body. */
  | "forward"
  /** A function or variable declared here and defined elsewhere. */
  | "prototype"
  /** A function that is neither inline nor private to its unit, so that only one unit of a program may hold its body. */
  | "unique-body"
  /** It is for type checkers alone: an import of a type, or a signature under `@overload` before the one that runs. */
  | "typing-only"
  /** Defines a member that the type's body must declare. Lookups pass over it. */
  | "out-of-line"
  /** Its members are also members of the scope around it, as with a C enum or an anonymous union. */
  | "transparent"
  /** A method that only a pointer to its type has. */
  | "takes-pointer"
  /** A decorator or macro may give it another signature than the one written. */
  | "wrapped"
  /** Nothing refuses a call of it whose arguments differ from its `parameters`. */
  | "lenient"
  | "deprecated"
  /** Implied by an annotation or macro. Its span is that of the name that implies it. */
  | "synthetic"
  /** A field that a method declares by assigning to it, so that it is no attribute of the class itself. */
  | "assigned"
  /** It exists only under some build settings. */
  | "conditional"
  /** It exists only where its tests are built. */
  | "for-tests"
  /** It is declared under a test of the language's version, or of what that lacks. */
  | "backport"
  /** A type whose constructor takes its supertypes' `parameters` before its own. A constructor that stands for theirs. */
  | "inherits-parameters"
  /** A module's line that lets the code after it use the macros of that module. */
  | "lends-macros"
  /** A type that other packages may neither build from its fields nor match without a default. */
  | "non-exhaustive"
  /** A record whose fields with defaults must come last. */
  | "ordered-defaults"
  /** It is what `require` gives of its module. */
  | "whole-export"
  /** A name that other files can see and this file cannot, as in `export { a } from "b"`. */
  | "export-only";

/** `file` hides a declaration from lookups made in other files. The language judges the other levels. */
export type Visibility = "public" | "protected" | "package" | "private" | "file";

export interface Parameter extends Span {
  name: string;
  /** By default, by position, and also by name where the language has keyword arguments. */
  passing?: "positional" | "keyword" | "rest" | "keyword-rest";
  optional?: boolean;
  /** It stands for the first item of the pack after it, as `First` does in `template <class First, class... Rest>`. */
  headsPack?: boolean;
  /** The type as written, without white space and without qualifiers that callers cannot notice. */
  typeText?: string;
  value?: Expression;
}

/** What a declaration asks of the way that its uses are written, or how one use is. The language compares the two. */
export interface Form {
  receiver?: "shared" | "mutable" | "owned";
  fields?: "none" | "positional" | "named";
  /** A declaration needs this many, and takes as many more as it has `defaults`. */
  typeArguments?: number;
  defaults?: number;
  lifetimes?: number;
  /** Of a function template: how many type arguments a call has to write, since no argument tells them. */
  undeduced?: number;
  isUnsafe?: boolean;
  /** Of a variable or field: what it holds may be changed. */
  isMutable?: boolean;
  /** Of a use: it stands where only a constant may. */
  isConstant?: boolean;
  /** Of a use: it makes an instance of this very type, and not of a subtype. */
  isInstantiated?: boolean;
  /** Of a use: it calls what `require` gave. */
  isRequired?: boolean;
  /** Of a write: it reads the old value too, as `+=` does. */
  isUpdated?: boolean;
  /** Of a use: it is thrown at once. */
  isThrown?: boolean;
  /** Of a type: what sort it is. Of its use as a supertype: what sort it must be. */
  sort?: "class" | "inner class" | "interface" | "enum" | "record";
  /** Of a function: what its definition or an override must repeat after its parameters. */
  qualifiers?: ("const" | "noexcept")[];
  /** Of a method: it can be called only where its trait is in scope. */
  isOfTrait?: boolean;
  /** What a declaration offers that has no name of its own, such as a derived trait, each as a noun phrase. */
  grants?: string[];
}

/** Its span is that of its name. */
export interface Declaration extends Span {
  name: string;
  kind: DeclarationKind;
  /** The scope that holds it. */
  scope: number;
  /** The scope that it opens. */
  body?: number;
  /** The whole declaration. */
  extent: Span;
  flags?: Flag[];
  form?: Form;
  /** By default `public`. */
  visibility?: Visibility;
  /** For a local that shadows: the offset from which its name means it. */
  visibleFrom?: number;
  /** On a type or enum member, those of its implicit constructor. */
  parameters?: Parameter[];
  /** What a variable or field holds, what a function returns, or what an alias, import, extension or defined type stands for. */
  value?: Expression;
  /** The declared type or return type, normalised like that of a parameter. */
  typeText?: string;
  /** Where no type is written and a checker infers one: the values that it is given or returns. */
  inferredFrom?: Span[];
  /** For a variable or field that is given a plain string: the names of the fields that it has as a template. */
  templateFields?: string[];
  /** How many values a function returns, where a call must take them all. */
  results?: number;
  /** For the definition of a constructor: the fields and bases that it lists after its colon. */
  initialises?: string[];
  /** For a specialisation of a template, its arguments without spaces or namespaces, as in `pair<$0,int>`. */
  specialises?: string;
  /** Instances of the types that it extends, implements or embeds. */
  supertypes?: Expression[];
  /** For a sealed type, instances of the only types that may extend it. If it lists none, they are those in its file. */
  permits?: Expression[];
  /** Instances of the exceptions that it declares, where callers must deal with those. */
  throws?: Expression[];
}

export interface Scope extends Span {
  /** `members` is the body of a type or extension. Scope 0 is the file, and its parent is -1. */
  kind: "file" | "namespace" | "members" | "block";
  parent: number;
  /** The declaration that opens it. */
  owner?: number;
  /** Why it may hold names that we cannot see, as a noun phrase: "`__getattr__`", "a macro call". */
  open?: string;
  /** For a type whose instances have room for no other attributes than these, and those of its supertypes. */
  slots?: string[];
  /** The names of the classes and functions that may use what its type hides. */
  friends?: string[];
}

/** Code in which a type of exception is caught or declared. */
export interface Handler extends Span {
  scope: number;
  /** Where a `catch` writes the type. */
  caughtAt?: Span;
  of: Expression;
}

/** A key that is handed to the call which makes `holder`, or that is set on its prototype. */
export interface GivenKey extends Span {
  name: string;
  holder: string;
}

export interface Offer extends Span {
  name: string;
  macro: string;
}

export interface Argument extends Span {
  name?: string;
  spread?: "positional" | "keyword";
  value: Expression;
}

/** Its span is that of the whole call. */
export interface Call extends Span {
  arguments: Argument[];
  /** Values of the types that it gives for its callee's type parameters. */
  typeArguments?: Expression[];
  /** A value of the type that its result is put into. It types a lambda that the other arguments leave open. */
  target?: Expression;
  /** What becomes of the result. `consumed` needs the value at once; `passed` hands it on or stores it. */
  result?: "awaited" | "discarded" | "consumed" | "passed";
  /** Its result is what the function around it returns. Only set where that changes the function's own type. */
  isReturned?: boolean;
  /** How many values the call is assigned to. */
  results?: number;
}

/** A call of a constructor at a place that does not name its class. */
export interface ConstructorCall extends Call {
  scope: number;
  /** A value of the class, or its name. */
  of: Expression;
}

/** Which declarations a name can mean, where a language keeps them apart. `data` is anything but a method. */
export type NameSpace = "type" | "value" | "method" | "data" | "macro" | "tag" | "untagged";

/** Its span is that of the name as written. */
export interface Reference extends Span {
  /** For a `module`, the specifier that the language's module system resolves. */
  name: string;
  scope: number;
  /** What it is a member of. Without one the name is looked up through the scopes. */
  receiver?: Expression;
  space?: NameSpace;
  /**
   * `import` is a name within an import statement. `key` names a field in a literal or pattern. A `case` is a member of
   * its receiver if that is an enum, and otherwise a name in scope. The name in a `destructor` is one in scope, or
   * failing that the receiver's own class.
   */
  usage?: "module" | "import" | "write" | "key" | "case" | "destructor";
  /**
   * It may fail on purpose, as with `#ifdef` or an import in a `try`, so it is never more than suspected. A `quoted`
   * annotation may be free text too, unless it is seen to name something that is then renamed.
   */
  lenient?: boolean | "quoted";
  /** What it holds at this place, where the assignments and tests before it say more than its declarations. */
  holds?: Expression;
  /** It gives other names their meaning, and is no place to report or edit, as where a macro's expansion made it. */
  expanded?: boolean;
  /** They choose among specialisations, and have the form of `specialises`. Empty ones choose the template itself. */
  templateArguments?: string;
  form?: Form;
  call?: Call;
}

/** Brings every member of a module, namespace or type into a scope. */
export interface Wildcard extends Span {
  scope: number;
  of: Expression;
  /** Whether other files see those names as members of this scope. */
  exported?: boolean;
  onlyTypes?: boolean;
  /** Only some builds have it, so another wildcard may bring the same names. */
  isConditional?: boolean;
  /** Whether only other files see them. */
  exportOnly?: boolean;
  /** Who may see the names through it. A wildcard that has one takes only what its own file may use. */
  visibility?: Visibility;
}

/** A literal or pattern that lists the fields of a type. Each key is also a reference. */
export interface Construction extends Span {
  scope: number;
  /** An instance of the type. */
  of: Expression;
  fields: string[];
  /** How many values it gives without naming their fields. */
  positional?: number;
  /** It must have a value for every field, as a Go literal by position and a C++ structured binding must. */
  isWhole?: boolean;
  /** It takes the fields that it does not list from another value, and so must be able to see them. */
  isUpdate?: boolean;
  /** A spread or rest stands for the fields that it does not list. */
  open?: boolean;
}

/**
 * Something that the types of its operands must allow. A reference implies two more: that its receiver has the member,
 * and that its arguments fit. Four operators mean the same everywhere, and the language's tables judge the others
 * (`+`, `condition`, `iterate`, `await`).
 *
 * - `flow`: the first operand is put where the type of the second is expected.
 * - `match`: the operands name variants of one type, and the compiler insists on all of them.
 * - `cover`: the same, for the type of the first operand. The others are its constants, or values of its subtypes.
 * - `switch`: like `match`, but a variant that is left out is just passed over.
 */
export interface Obligation extends Span {
  scope: number;
  operator: string;
  operands: Expression[];
}

export interface Damage extends Span {
  /** It is a use of a macro whose expansion is over the limits, and so could hold anything. */
  isCut?: boolean;
}

/** Something that the language refuses, though it parses. */
export interface Flaw extends Span {
  message: string;
  help: string;
  /** It is sure only on a line that was seen without it. */
  needsTwin?: boolean;
  /** Why it may be accepted all the same. */
  doubt?: string;
}

export interface FileFacts {
  /** The name in a `package` clause. */
  package?: string;
  /** Which of its language's dialects the text is in, where the path does not say. */
  dialect?: string;
  scopes: Scope[];
  declarations: Declaration[];
  references: Reference[];
  wildcards: Wildcard[];
  constructions: Construction[];
  obligations: Obligation[];
  /** The only names that a wildcard import takes from this file, where it lists them. */
  publicNames?: string[];
  /** The contents of string literals, without their quotes. */
  strings: Span[];
  /** Comments and docstrings. */
  comments: Span[];
  /** Where the grammar could not read the text. */
  errors: Span[];
  /** The statements and declarations that those errors may have distorted. Nothing is proved from them. */
  damage: Damage[];
  /** Uses of macros that may declare names that we cannot see: their definitions are unknown, or differ. */
  unexpanded?: Span[];
  /** The words that such a macro is given, or has in its template, and may declare. */
  offers?: Offer[];
  /** The code that only some builds compile, where a language marks it with attributes. */
  conditionalCode?: Span[];
  constructorCalls?: ConstructorCall[];
  givenKeys?: GivenKey[];
  flaws?: Flaw[];
  handlers?: Handler[];
  /** Where something is thrown outright, or as a resource is closed. Its type is not worked out. */
  throwsAt?: number[];
}

const TYPE_KINDS: ReadonlySet<DeclarationKind> = new Set(["class", "interface", "enum", "alias", "type-parameter"]);
const CALLABLE_KINDS: ReadonlySet<DeclarationKind> = new Set(["function", "method", "constructor"]);
const DATA_KINDS: ReadonlySet<DeclarationKind> = new Set(["field", "variable", "constant", "parameter"]);

export const isType = (declaration: Declaration): boolean => TYPE_KINDS.has(declaration.kind);
export const isCallable = (declaration: Declaration): boolean => CALLABLE_KINDS.has(declaration.kind);
export const isData = (declaration: Declaration): boolean => DATA_KINDS.has(declaration.kind);
export const isRequired = ({ optional, passing }: Parameter): boolean => !optional && !passing?.endsWith("rest");
export const hasFlag = (declaration: Declaration, flag: Flag): boolean => declaration.flags?.includes(flag) ?? false;

/** Whether an offset is in a comment or a string. */
export const isInText = ({ comments, strings }: FileFacts, offset: number): boolean =>
  [comments, strings].some((spans) => spans.some((span) => contains(span, offset)));

/** The reference that a member is read from, through any calls and subscripts. */
export function receiverOf({ references }: FileFacts, { receiver }: Reference): Reference | undefined {
  let on = receiver;
  while (on && "of" in on) on = on.of;
  return on?.kind === "reference" ? references[on.index] : undefined;
}
