/**
 * Expands the macros in one file's code, with every `#if` branch in view.
 *
 * Most macros stand for a value or a statement, and their uses read as the name or the call that they look like. Those
 * are left as written, which gives the same facts for a fraction of the parse: the names in their bodies are read once,
 * at the `#define`. Of a macro with definitions that differ, one is expanded so that the code parses, and what it touches
 * is marked as undecided.
 */

import { ExpansionBudget } from "../../../base/budget.js";
import { remember } from "../../../base/collections.js";
import type { Span } from "../../../base/text.js";
import { EXPANSION_LIMITS } from "../../../config/limits.js";
import type { Branches } from "../branches.js";
import { isStandardName } from "../standard-library.js";
import { isName, looksLikeMacro, type Token, tokenOf } from "../tokens.js";
import type { Definitions } from "./definitions.js";
import { type Choice, Expander, type MacroUse, type Policy } from "./expander.js";
import type { Macro } from "./macro.js";
import { endsType, isExpression, PLACEHOLDER, type Shape, shapeOf } from "./shapes.js";

/** How far to look for a definition. `usual` may pass over constants, and `distant` also takes headers not included. */
export type Reach = "usual" | "constants" | "distant";

/**
 * The definitions that other files give to a name. A name in quotes is the specifier of an `#include`, and its macro has
 * the code of that file for a body.
 */
export type Outside = (name: string, reach: Reach) => readonly Macro[];

export interface Preprocessed {
  tokens: Token[];
  /** The names of the macros that were expanded. */
  macros: Set<string>;
  /** The offsets of the written names of those macros, and of the arguments that became part of another token. */
  uses: Set<number>;
  pasted: Set<number>;
  /** Uses of macros whose definitions differ. */
  undecided: (Span & Omit<Verdict, keyof Choice>)[];
  /** Uses whose expansion is over the limits. */
  cuts: Span[];
}

/** The extractor knows what these mean. A copy of gtest or Qt in the repository would only bury that. */
const UNDERSTOOD =
  /^(TEST(_[FP])?|TYPED_TEST(_P)?|MOCK_(CONST_)?METHOD\d*(_T)?|(EXPECT|ON)_CALL|SIGNAL|SLOT|Q_[A-Z_]+|signals|slots|emit)$/;
const CAPITALS = /^_*[A-Z][A-Z\d_]*$/;
const NONE: readonly Macro[] = [];

export function preprocess(branches: Branches, own: Definitions, outside: Outside, isCpp: boolean): Preprocessed {
  return new Preprocessor(own, outside, isCpp).run(branches);
}

class Preprocessor {
  private readonly budget = new ExpansionBudget(EXPANSION_LIMITS);
  private readonly shapes = new Map<Macro, Shape>();
  private readonly probing = new Set<Macro>();
  /** Words that stand where only a macro or a type can. */
  private readonly conspicuous = new Set<string>();
  /** Words that have no definition anywhere in the file, unless as an operand. Most words are such. */
  private readonly plain = new Set<string>();
  private readonly reading: Policy = {
    definitionsOf: (name, isOperand) => this.definitionsOf(name, isOperand),
    choose: (definitions, use) => this.choose(definitions, use),
  };

  constructor(
    private readonly own: Definitions,
    private readonly outside: Outside,
    private readonly isCpp: boolean,
  ) {}

  run(branches: Branches): Preprocessed {
    const [macros, uses, pasted] = [new Set<string>(), new Set<number>(), new Set<number>()];
    const result: Preprocessed = { tokens: [], macros, uses, pasted, undecided: [], cuts: [] };
    branches.kept.forEach((token, index, all) => {
      if (token.kind !== "word") return;
      const standsOut = token.startsLine || all[index + 1]?.kind === "word" || all[index - 1]?.text === ")";
      const wrapsParameters = all[index + 1]?.text === "(" && all[index + 2]?.text === "(" && isName(all[index - 1]);
      if (wrapsParameters ? CAPITALS.test(token.text) : standsOut && looksLikeMacro(token.text))
        this.conspicuous.add(token.text);
    });
    const policy: Policy = {
      ...this.reading,
      onExpand: (name, span, { isUndecided, altersLists, mayDeclare }: Verdict) => {
        macros.add(name.text);
        if (!name.isMade) uses.add(name.start);
        if (isUndecided || mayDeclare) result.undecided.push({ ...span, altersLists, mayDeclare });
      },
      onPaste: ({ isMade, start }) => isMade || pasted.add(start),
      onCut: ({ start, end }) => result.cuts.push({ start, end }),
    };
    result.tokens = new Expander(policy, this.budget).expand(this.withListFiles(branches, macros));
    for (const { start } of result.cuts) uses.delete(start);
    result.undecided.sort((a, b) => a.start - b.start);
    return result;
  }

  /** Puts in the code of each included file that opens with a macro of ours, as a list of X-macro calls does. */
  private withListFiles({ kept, directives }: Branches, macros: Set<string>): readonly Token[] {
    const firstDefine = directives.findIndex(({ keyword, tokens }) => keyword === "define" && tokens[1]?.text === "(");
    const includes =
      firstDefine === -1 ? [] : directives.slice(firstDefine).filter(({ keyword }) => keyword === "include");
    const listed = includes.flatMap(({ tokens: [specifier], start, end }) => {
      if (specifier?.kind !== "string") return [];
      const [{ body = [] } = {}] = this.outside(specifier.text, "usual");
      if (body[1]?.text !== "(" || this.own.at(body[0]?.text ?? "", start).macros.length === 0) return [];
      macros.add(specifier.text);
      return body.map((token): Token => ({ ...token, start, end, isMade: true }));
    });
    return listed.length > 0 ? kept.concat(listed).sort((a, b) => a.start - b.start) : kept;
  }

  private definitionsOf(name: Token, isOperand: boolean): readonly Macro[] {
    const { text, start } = name;
    if (!isOperand && this.plain.has(text)) return NONE;
    // A keyword or a standard name is redefined for some old compiler, and means what it always does.
    const isReserved = !isName(name) || isStandardName(text) || text.includes(PLACEHOLDER) || UNDERSTOOD.test(text);
    const own = !isReserved && this.own.has(text) ? this.own.at(text, start) : undefined;
    const reach = isOperand ? "constants" : !own && this.conspicuous.has(text) ? "distant" : "usual";
    const outside = isReserved || own?.isSettled ? NONE : this.outside(text, reach);
    if (!isOperand && !own && outside.length === 0) this.plain.add(text);
    return own ? [...outside, ...own.macros] : outside;
  }

  private choose(definitions: readonly Macro[], use: MacroUse): Verdict | undefined {
    if (this.probing.size > EXPANSION_LIMITS.nesting || definitions.some((macro) => this.probing.has(macro)))
      return undefined;
    const all = definitions.map((macro) => ({ macro, shape: this.shapeOf(macro, use.name) }));
    if (!use.isOperand && all.every(({ shape }) => readsAsWritten(shape, use))) return undefined;
    const inLanguage = all.filter(({ shape }) => this.isCpp || !shape.isCppOnly);
    const rivals = inLanguage.length > 0 ? inLanguage : all;
    const isFields = ({ macro, shape }: (typeof all)[number]) => !macro.parameters && /^(.*;)?$/.test(shape.essence);
    const lists = rivals.filter(({ shape }) => shape.essence !== "").map(({ macro }) => macro);
    // The fields that one macro adds for each platform are all read, as the branches of an `#if` are.
    if (lists[0] && lists.length > 1 && !use.isOperand && rivals.every(isFields))
      return { macro: { ...lists[0], body: lists.flatMap(({ body }) => body) }, mayDeclare: true };
    // Where one build pastes to a name that another leaves as it is, the code around uses it as it is.
    const plain =
      rivals.some(({ shape }) => shape.hasOperands) && rivals.find(({ shape }) => shape.essence === `${PLACEHOLDER}0`);
    const { macro, shape } =
      plain || rivals.reduce((best, each) => (each.shape.weight > best.shape.weight ? each : best));
    return {
      macro,
      hasOperands: shape.hasOperands,
      isUndecided: rivals.some((rival) => rival.shape.essence !== shape.essence),
      altersLists: rivals.some((rival) => rival.shape.commas !== shape.commas),
      mayDeclare: rivals.some((rival) => rival.shape.essence !== shape.essence && /[;,]/.test(rival.shape.essence)),
    };
  }

  private shapeOf(macro: Macro, name: Token): Shape {
    return remember(this.shapes, macro, () => {
      const token = (kind: Token["kind"], text: string): Token =>
        tokenOf(kind, text, name.start, name.end, name.startsLine, name.isSpaced, name.isMade);
      const list = (macro.parameters ?? []).flatMap((_, at) => [token("mark", ","), token("word", PLACEHOLDER + at)]);
      const call = macro.parameters ? [token("mark", "("), ...list.slice(1), token("mark", ")")] : [];
      const probe = token("word", macro.name);
      let isCut = false;
      const policy: Policy = {
        definitionsOf: (word, isOperand) => (word === probe ? [macro] : this.definitionsOf(word, isOperand)),
        choose: (definitions, use) => (use.name === probe ? { macro } : this.choose(definitions, use)),
        onCut: () => {
          isCut = true;
        },
      };
      this.probing.add(macro);
      const tokens = new Expander(policy, this.budget).expand([probe, ...call]);
      // `#define A B` hands the arguments after it on to `B`.
      const last = tokens.at(-1);
      const heirs = last && !last.isHidden ? this.definitionsOf(last, false) : NONE;
      const isSyntax = (heir: Macro) => !this.probing.has(heir) && this.shapeOf(heir, name).form === "syntax";
      const mustExpand = isCut || (this.probing.size < EXPANSION_LIMITS.nesting && heirs.some(isSyntax));
      this.probing.delete(macro);
      return mustExpand ? { ...shapeOf(tokens), form: "syntax" } : shapeOf(tokens);
    });
  }
}

interface Verdict extends Choice {
  /** The definitions differ in how many items they add to a list. */
  altersLists?: boolean;
  /** One that is not read may declare something. */
  mayDeclare?: boolean;
}

/** A lambda or a braced value is read as an argument too, and a type or a statement is not. */
const isArgument = (tokens: readonly Token[]): boolean =>
  tokens[0]?.text === "[" ||
  isExpression(tokens) ||
  (isName(tokens[0]) && /^[{<]$/.test(tokens[1]?.text ?? "") && tokens.at(-1)?.text === "}");

/** Whether the grammar makes the same of a use as it would of the expansion. */
function readsAsWritten({ form }: Shape, { name, previous, arguments: given, next }: MacroUse): boolean {
  // One that stands for a member, as `#define width size.x` does, is no member itself.
  if (form === "syntax" || (form === "value" && !given && /^(\.|->)$/.test(previous?.text ?? ""))) return false;
  const after = next?.text ?? "";
  // A function that one build defines, and another replaces with a stub.
  const isStub = form !== "empty" || !looksLikeMacro(name.text);
  const followsType = endsType(previous) || previous?.text === "*";
  if (given && isStub && /^[{;]$/.test(after) && followsType) return true;
  if (given && !given.every((tokens) => isArgument(tokens) || (tokens.length === 0 && given.length === 1)))
    return false;
  switch (form) {
    case "empty":
      return given !== undefined && after === ";" && (isStub || /^([;{}]|else)$/.test(previous?.text ?? ""));
    case "statement":
      // What is compared is no statement, so its build has a function in place of this stub.
      return /^([;,)]|<<|[=!]=)$/.test(after);
    case "alias":
      // In `int pack PROTO((void))` it is the declared name, which the definition has as written too.
      if (followsType && !CAPITALS.test(name.text) && CAPITALS.test(after)) return true;
      return next?.kind !== "word" && !/^(::|[*&])$/.test(after) && previous?.text !== "namespace";
    case "value":
      // `(*name)` is a declarator too, as in `void *CALLBACK(alloc)(size_t)`.
      if (previous?.text === "*" && given && after === "(") return false;
      // A condition may get its parentheses from the macro.
      if (/^(if|while|switch)$/.test(previous?.text ?? "")) return false;
      // `*(1 << 10)` reads as a value by itself, and multiplies in `64 KB`.
      if (previous?.kind === "number") return false;
      return !endsType(previous) && next?.kind !== "word" && !/^(::|\.|->)$/.test(after);
  }
}
