import { unique } from "../../base/collections.js";
import { withoutSpace } from "../../base/text.js";
import { type Expression, UNKNOWN } from "../../model/facts.js";
import { MACRO_TOKENS } from "../../model/gaps.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external, instanceOf, wordSet } from "../builder.js";
import type { Attributed } from "./attributes.js";
import { readFormat } from "./formats.js";
import { declareItem } from "./items.js";
import { insideOf, parseFragment, withoutRepetition, withPlainNames } from "./parsing.js";
import {
  asUnsafe,
  BOOL,
  entriesOf,
  FREE,
  isCapitalised,
  NEVER,
  plainName,
  type Reader,
  readString,
  UNIT,
} from "./reader.js";
import {
  BUILT_IN_DERIVE,
  DIVERGING_MACROS,
  EXPRESSION_MACROS,
  FORMAT_STRING_POSITIONS,
  LOGGING_HELPERS,
  LOGGING_MACROS,
  PLAIN_ATTRIBUTES,
  QUOTING_MACROS,
} from "./standard-library.js";
import { declareBound, scanTokens } from "./tokens.js";
import { readPath } from "./types.js";

/** Each level parses its text again, so deeper ones are only scanned. */
const MAX_REPARSE_DEPTH = 6;

const MATCHES = /^((debug_)?assert_)?matches$/;
const BRANCHING_MACROS = wordSet("cfg_if cfg_select");
const DECLARES_NEXT = wordSet("fn struct enum union trait type const static mod");
const USES_NEXT = wordSet(". :: : & < -> $ '");

const hasNames = (tree: SyntaxNode): boolean =>
  tree.all.some((token) => token.type === "identifier" || (token.type.startsWith("token_") && hasNames(token)));

/**
 * Runs `read` over text that a macro may treat as its own syntax. With `bare`, a member of something that did
 * resolve is still trusted, as it can hardly mean anything else.
 */
function loosely(reader: Reader, doubted: "bare" | "all", read: () => void): void {
  const { references, constructions } = reader.out.facts;
  const [firstReference, firstConstruction] = [references.length, constructions.length];
  const { result } = reader;
  // The macro may put the text in a closure of its own.
  reader.result = undefined;
  asUnsafe(reader, read);
  reader.result = result;
  for (const reference of references.slice(firstReference)) {
    if (doubted === "all" || !reference.receiver || reference.name.includes("$")) reference.lenient = true;
    // A path that reads as a value may be taken for a type.
    else if (reference.space === "value" && !reference.call && isCapitalised(reference.name))
      reference.space = undefined;
  }
  for (const construction of constructions.slice(firstConstruction)) construction.open = true;
}

/** Reads tokens in a scope of their own, in which a macro may have bound any name. */
function apart(reader: Reader, tree: SyntaxNode, read: () => void): void {
  reader.out.within("block", tree, undefined, () => {
    reader.out.scopeAt().open = MACRO_TOKENS;
    declareBound(reader, tree);
    read();
  });
}

function reparse(reader: Reader, tree: SyntaxNode, before: string, after: string): SyntaxNode | undefined {
  // Outside the braces of a `match`, an arrow is the macro's own syntax.
  if (reader.macroDepth > MAX_REPARSE_DEPTH || tree.child("=>")) return undefined;
  const text = tree.text.includes("$") ? withoutRepetition(reader.source, tree) : tree.text.slice(1, -1);
  const parsed = (inner: string) => parseFragment(reader.source, insideOf(tree).start, [before, inner, after]);
  return parsed(text) ?? (text.includes("$") ? parsed(withPlainNames(text)) : undefined);
}

const asList = (reader: Reader, tree: SyntaxNode) => reparse(reader, tree, "[", "\n];")?.children[0]?.children[0];
const asBlock = (reader: Reader, tree: SyntaxNode) => reparse(reader, tree, "{", "\n}")?.children[0]?.children[0];

/** `name = value` gives a named argument, whose name refers to nothing. */
function readArguments(reader: Reader, list: SyntaxNode): Expression[] {
  return entriesOf(list).map((argument) => {
    const isNamed = argument.type === "assignment_expression";
    return reader.visit(isNamed ? argument.field("right") : argument);
  });
}

/** Reads a token tree as the plainest Rust that it can be, and otherwise group by group. */
function readTokens(reader: Reader, tree: SyntaxNode): void {
  const readGroup = (group: SyntaxNode): boolean => {
    if (group.type !== "token_tree" || !hasNames(group)) return false;
    const list = group.child("{") ? undefined : asList(reader, group);
    const block = list ? undefined : asBlock(reader, group);
    if (list) readArguments(reader, list);
    else if (block) reader.visit(block);
    else {
      reader.macroDepth += 1;
      scanTokens(reader, group, readGroup);
      reader.macroDepth -= 1;
    }
    return true;
  };
  if (!readGroup(tree)) scanTokens(reader, tree);
}

/** `matches!(value, pattern if guard)` is read as the `match` that it stands for. */
function readMatches(reader: Reader, tree: SyntaxNode): boolean {
  const { source } = reader;
  const { start, end } = insideOf(tree);
  const comma = tree.child(",");
  if (!comma || reader.macroDepth > MAX_REPARSE_DEPTH) return false;
  const text = `${source.slice(start, comma.start)}{${source.slice(comma.end, end).replace(/,(\s*)$/, " $1")}`;
  const root = parseFragment(source, start, ["match ", text, "\n=>{},_=>{}}"]);
  if (root) reader.visit(root);
  return root !== undefined;
}

/** What a standard macro asks of its arguments, and what it gives. */
function applyMacro(reader: Reader, name: string, given: SyntaxNode[], values: Expression[]): Expression {
  const [[first, second], [value = FREE, other]] = [given, values];
  const format = FORMAT_STRING_POSITIONS.get(name);
  if (format !== undefined) readFormat(reader, given.slice(format), values.slice(format + 1));
  // These negate what they are given, which a reference to a `bool` allows too.
  if (/^(debug_)?assert$|^ensure$/.test(name) && first?.type !== "reference_expression")
    reader.out.flow(first, value, BOOL);
  if (/assert_(eq|ne)$/.test(name) && first && second && other) reader.out.operate(first, "==", value, other);
  if (name.startsWith("write") && first) reader.out.operate(first, "write", value);
  if (DIVERGING_MACROS.has(name)) return NEVER;
  if (name === "vec") return external("Vec", [value]);
  if (name === "format") return external("String");
  if (name.startsWith("write")) return external("Result", [UNIT, FREE]);
  return /^(e?print(ln)?|(debug_)?assert\w*)$/.test(name) ? UNIT : MATCHES.test(name) ? BOOL : UNKNOWN;
}

/** Items within a macro call are taken to be declared as written, as by `thread_local!`. */
function readItems(reader: Reader, tree: SyntaxNode, macro: string): boolean {
  const block = tree.all.some(({ type }) => /^(fn|struct|enum|static|const|impl|use|mod|type|trait)$/.test(type))
    ? asBlock(reader, tree)
    : undefined;
  if (!block) return false;
  const { declarations } = reader.out.facts;
  const [first, scope] = [declarations.length, reader.out.scope];
  loosely(reader, "bare", () => reader.readSequence(block));
  for (const declaration of declarations.slice(first)) {
    // The macro may supply a `pub` of its own.
    if (declaration.visibility === "private" && declaration.kind !== "import") declaration.visibility = undefined;
    // It may make constants of an enum's variants, as bindings to C do.
    if (declaration.kind === "enum-member") reader.out.offer({ ...declaration, text: declaration.name }, macro);
    if (declaration.scope !== scope || declaration.kind === "extension" || declaration.kind === "import") continue;
    // It may also give a body to a trait's method.
    declaration.flags = [...(declaration.flags ?? []).filter((flag) => flag !== "abstract"), "wrapped"];
    if (declaration.kind === "constant") declaration.value = UNKNOWN;
    if (declaration.body !== undefined) reader.out.scopeAt(declaration.body).open = "a macro call";
  }
  return true;
}

/** Each branch of `cfg_if!` holds plain items, of which a build takes one set. */
function readBranches(reader: Reader, tree: SyntaxNode): boolean {
  const groups = tree.children.filter((group) => group.type === "token_tree" && group.child("{") && hasNames(group));
  const blocks = groups.flatMap((group) => asBlock(reader, group) ?? []);
  if (blocks.length < groups.length) return false;
  const { declarations } = reader.out.facts;
  const first = declarations.length;
  reader.macroDepth += 1;
  for (const block of blocks) reader.readSequence(block);
  reader.macroDepth -= 1;
  for (const declaration of declarations.slice(first))
    if (declaration.scope === reader.out.scope)
      declaration.flags = unique([...(declaration.flags ?? []), "conditional"]);
  return true;
}

/** `bitflags! { struct Mode: u8 { const READ = 1; } }` declares a type, its constants, and many methods. */
function readFlags(reader: Reader, { all: tokens }: SyntaxNode): Expression {
  const { out } = reader;
  for (const [at, name] of tokens.entries()) {
    const body = tokens[at - 1]?.type === "struct" && tokens.slice(at).find((each) => each.child("{"));
    if (!body) continue;
    const index = out.declare(plainName(name), { kind: "class", extent: { start: name.start, end: body.end } });
    out.within("members", body, index, () => {
      out.scopeAt().open = "a macro call";
      for (const [place, flag] of body.all.entries()) {
        if (body.all[place - 1]?.type !== "const" || flag.type !== "identifier") continue;
        const extent = {
          start: flag.start,
          end: body.all.slice(place).find(({ type }) => type === ";")?.end ?? flag.end,
        };
        out.declare(plainName(flag), {
          kind: "constant",
          extent,
          flags: ["static"],
          value: instanceOf({ kind: "declaration", index }),
        });
      }
      loosely(reader, "bare", () => scanTokens(reader, body));
    });
  }
  return UNKNOWN;
}

/** Records the words among some tokens that a macro may declare, going by the token before each. */
function offerWords(reader: Reader, { all }: SyntaxNode, macro: string, isOffered: (before: string) => boolean): void {
  for (const [at, token] of all.entries()) {
    if (token.type.startsWith("token_")) offerWords(reader, token, macro, isOffered);
    else if (token.type === "identifier" && isOffered(all[at - 1]?.type ?? ""))
      reader.out.offer(plainName(token), macro);
  }
}

export function readMacroCall(reader: Reader, node: SyntaxNode): Expression {
  const { out } = reader;
  const [path, tree] = [node.field("macro"), node.child("token_tree")];
  const name = path?.text.split("::").at(-1) ?? "";
  readPath(reader, path, "macro");
  if (!tree) return UNKNOWN;
  // Another crate's `write!` has the syntax of the standard one, and not its result.
  const isPlain =
    EXPRESSION_MACROS.has(name) && !(name.startsWith("write") && /^(?!std|core)\w+::/.test(path?.text ?? ""));
  const isQuoting = QUOTING_MACROS.has(name) || name.startsWith("quote_");
  let holder = node.parent?.type === "expression_statement" ? node.parent.parent : node.parent;
  // The grammar joins a statement in braces to a next one that starts with a bracket or an operator.
  while (tree.child("{") && holder?.start === node.start && holder.parent) holder = holder.parent;
  const mayDeclare = !isPlain && /^(source_file|declaration_list|block)$/.test(holder?.type ?? "");
  if (mayDeclare && BRANCHING_MACROS.has(name) && readBranches(reader, tree)) return UNKNOWN;
  if (mayDeclare) out.scopeAt().open ??= "a macro call";
  if (mayDeclare && name === "bitflags") return readFlags(reader, tree);
  reader.macroDepth += 1;
  const isTelling = name === "vec" ? tree.all.length > 2 : /[A-Za-z]/.test(tree.text);
  const list = isPlain && !MATCHES.test(name) && isTelling ? asList(reader, tree) : undefined;
  const firstReference = out.facts.references.length;
  let values = tree.all.length > 2 ? [UNKNOWN] : [];
  if (list) values = readArguments(reader, list);
  else if (!hasNames(tree)) scanTokens(reader, tree);
  else if (isQuoting) apart(reader, tree, () => loosely(reader, "all", () => scanTokens(reader, tree)));
  else if (!(MATCHES.test(name) && readMatches(reader, tree)) && !(mayDeclare && readItems(reader, tree, name))) {
    const [first] = tree.children;
    if (mayDeclare && holder?.type !== "block") offerWords(reader, tree, name, (before) => !USES_NEXT.has(before));
    else if (mayDeclare && first && /^[A-Z][A-Z\d_]+$/.test(first.text)) out.offer(plainName(first), name);
    apart(reader, tree, () => loosely(reader, "bare", () => readTokens(reader, tree)));
  }
  for (const reference of LOGGING_MACROS.has(name) ? out.facts.references.slice(firstReference) : [])
    if (reference.call && !reference.receiver && LOGGING_HELPERS.has(reference.name)) reference.lenient = true;
  reader.macroDepth -= 1;
  return isPlain ? applyMacro(reader, name, entriesOf(list), values) : UNKNOWN;
}

/** An attribute or derive may name a macro. It may as well be built in or a derive's helper, so it is lenient. */
export function readAttribute(reader: Reader, item: SyntaxNode): void {
  const attribute = item.child("attribute");
  const [path, list] = [attribute?.children[0], attribute?.field("arguments")];
  // The file that a `#[path]` names is checked as a module.
  if (!attribute || !path || path.text === "path") return;
  const strings = (node: SyntaxNode) => {
    if (node.type.endsWith("string_literal")) readString(reader, node);
    else for (const child of node.children) strings(child);
  };
  strings(attribute);
  const derives = path.text === "derive" && list ? list.children.filter(({ type }) => type === "identifier") : [];
  loosely(reader, "bare", () => {
    if (!PLAIN_ATTRIBUTES.has(path.text) && path.text !== "derive") readPath(reader, path, "macro");
    if (!list?.child("::"))
      for (const derive of derives) if (!BUILT_IN_DERIVE.test(derive.text)) readPath(reader, derive, "macro");
  });
}

/** A template's bare names are looked up where the macro is called, so here they prove little. */
export function readMacroRules(reader: Reader, item: Attributed, name: SyntaxNode): void {
  const grants = item.node.children.flatMap((rule) => {
    const matcher = rule.field("left")?.text.slice(1, -1);
    return matcher === undefined ? [] : `the rule \`(${withoutSpace(matcher).replace(/\$\w+:/g, "$$")})\``;
  });
  if (item.has("macro_export")) grants.push("`#[macro_export]`");
  const index = declareItem(reader, item, name, { kind: "macro", visibility: undefined, form: { grants } });
  reader.macroDepth += 1;
  reader.out.within("block", item.node, index, () => {
    reader.out.scopeAt().open = "the place where the macro is called";
    for (const rule of item.node.children) {
      const template = rule.field("right");
      if (!template) continue;
      offerWords(reader, template, name.text, (before) => DECLARES_NEXT.has(before));
      loosely(reader, "bare", () => readTokens(reader, template));
    }
  });
  reader.macroDepth -= 1;
}
