import { countWhile } from "../../base/collections.js";
import type { Span } from "../../base/text.js";
import type { NameSpace } from "../../model/facts.js";
import { parse } from "../../syntax/grammars.js";
import type { Syntax } from "../../syntax/syntax.js";
import type { Branches } from "./branches.js";
import { isCppFile, SOURCE_EXTENSIONS } from "./dialects.js";
import { Layout } from "./layout.js";
import { readPrelude } from "./macros/prelude.js";
import { type Preprocessed, preprocess } from "./macros/preprocess.js";
import { maskOf } from "./masks/index.js";
import type { Level, Mask } from "./masks/mask.js";
import { TokenList } from "./tokens.js";
import { readWritten } from "./written.js";

const ENDS_DECLARATION = new Set(";{},");
const LONGEST_PREFIX = 30;

/** Whether one of some spans, which are in order, starts within another. */
const startsWithin = (spans: readonly Span[], { start, end }: Span): boolean =>
  (spans[countWhile(spans, (span) => span.start < start)]?.start ?? Infinity) < end;

/** By convention, a macro that stands for a list's item and its comma, or for nothing, ends so: `EV_P_`, `pTHX_`. */
const bringsItsComma = (code: TokenList, at: number): boolean =>
  code.textAt(at).endsWith("_") &&
  /^[a-zA-Z]\w*[A-Z]_$/.test(code.textAt(at)) &&
  /^[(,]$/.test(code.textAt(at - 1)) &&
  code.tokens[at + 1]?.kind === "word";

/**
 * One file, split into its preprocessor lines and the code that the grammar reads. That code has its macros expanded,
 * so it has offsets of its own: those of `code`, of `syntax`, and of the methods unless they say otherwise.
 */
export class Source {
  readonly branches: Branches;
  readonly comments: Span[];
  /** The code as it is written. */
  readonly written: TokenList;
  readonly expansion: Preprocessed;
  readonly layout: Layout;
  readonly code: TokenList;
  readonly masked: Mask;
  readonly isCpp: boolean;
  readonly isHeader: boolean;
  readonly syntax: Syntax;
  /** The written places at which builds may differ in the number of items of a list. */
  private readonly variations: Span[];
  private readonly mentionsDeprecation: boolean;

  constructor(
    readonly text: string,
    extension: string,
    prelude: string,
  ) {
    const { lexed, branches, definitions } = readWritten(text);
    this.branches = branches;
    this.comments = [...lexed.comments, ...this.branches.disabled];
    this.written = new TokenList(this.branches.kept);
    const isCpp = isCppFile(extension, this.written.tokens);
    this.expansion = preprocess(this.branches, definitions, readPrelude(prelude), isCpp);
    this.layout = new Layout(this.expansion.tokens, isCpp);
    this.code = this.layout.code;
    this.isHeader = !SOURCE_EXTENSIONS.includes(extension);
    this.isCpp = isCpp || isCppFile(extension, this.code.tokens);
    this.masked = maskOf(this.code, this.isCpp);
    const { source, forGrammar } = this.layout.texts(this.masked.replacements);
    this.syntax = parse(this.isCpp ? "cpp" : "c", forGrammar, { source });
    this.mentionsDeprecation = [text, prelude].some((each) => /deprecated/i.test(each));
    const altering = this.expansion.undecided.filter(({ altersLists }) => altersLists);
    const handedOn = this.code.tokens.filter((_, at) => bringsItsComma(this.code, at));
    this.variations = [...lexed.directives, ...altering, ...handedOn.map((token) => this.layout.place(token))].sort(
      (a, b) => a.start - b.start,
    );
  }

  /** What a plain name can mean: in C, no tag. */
  get space(): NameSpace | undefined {
    return this.isCpp ? undefined : "untagged";
  }

  /** The token before an offset, whether or not a mask hides it. */
  textBefore(offset: number): string {
    return this.code.textAt(this.code.indexAt(offset) - 1);
  }

  levelAt(offset: number): Level {
    return this.masked.levels[this.code.indexAt(offset)] ?? "file";
  }

  /** Whether a written offset lies within an `#if`. */
  isConditional(offset: number): boolean {
    const { conditional } = this.branches;
    return (conditional[countWhile(conditional, ({ end }) => end <= offset)]?.start ?? Infinity) <= offset;
  }

  /** Whether a token comes from a macro whose definitions differ, or that has none. */
  isUndecided(offset: number): boolean {
    return this.layout.originAt(offset)?.isUndecided === true || this.masked.undecided.has(offset);
  }

  /** Whether a list has other items in another build, by an `#if` or by a macro whose definitions differ. */
  variesWithin(list: Span): boolean {
    return startsWithin(this.variations, this.layout.place(list));
  }

  isMisread({ start, end }: Span): boolean {
    return this.syntax.errors.some((error) => error.start >= start && error.start < end);
  }

  isDeprecated(offset: number): boolean {
    return this.mentionsDeprecation && this.isPrecededBy(offset, /DEPRECATED|^_*deprecated_*$/);
  }

  /** Whether such a word comes before a name in its declaration, as written or as expanded. */
  isPrecededBy(offset: number, word: RegExp): boolean {
    const test = (list: TokenList, last: number) => {
      for (let at = last - 1; at >= 0 && last - at <= LONGEST_PREFIX && !ENDS_DECLARATION.has(list.textAt(at)); at -= 1)
        if (list.tokens[at]?.kind === "word" && word.test(list.textAt(at))) return true;
      return false;
    };
    const written = this.written.indexAt(this.layout.originAt(offset)?.start ?? 0);
    return test(this.code, this.code.indexAt(offset)) || test(this.written, written);
  }
}
