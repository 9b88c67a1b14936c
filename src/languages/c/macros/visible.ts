/** Which macros each file of a tree can see, and which names its expansions make. It reads text, and parses nothing. */

import { hash } from "node:crypto";
import { once, remember, unique } from "../../../base/collections.js";
import { withoutConflictMarkers } from "../../../base/conflicts.js";
import { extensionOf, nameOf } from "../../../base/paths.js";
import { escapeRegExp, occurrences } from "../../../base/text.js";
import type { Content } from "../../../snapshot/content.js";
import type { Tree } from "../../../snapshot/tree.js";
import { readBranches } from "../branches.js";
import { isCode, isCppFile, isHeader, isSource, LARGE_HEADER } from "../dialects.js";
import { includesOf } from "../includes.js";
import { lex } from "../lexer.js";
import { looksLikeMacro } from "../tokens.js";
import { readWritten } from "../written.js";
import { Definers } from "./definers.js";
import { Definitions, type Selection } from "./definitions.js";
import { type Macro, spell } from "./macro.js";
import { writePrelude } from "./prelude.js";
import { type Outside, preprocess, type Reach } from "./preprocess.js";
import { declaringPart } from "./shapes.js";

const PREAMBLE = /\s+|\/\*[\s\S]*?\*\/|(?:\/\/|#)(?:\\\n|.)*/y;
const NONE: readonly Macro[] = [];

/** A value in parentheses or a statement adds nothing to what a file declares. */
const mayDeclare = ({ body }: Macro): boolean => !/^([({]|do|if)$/.test(body[0]?.text ?? "");

interface Expansion {
  prelude: string;
  /** The words that macros put into the file. */
  made: ReadonlySet<string>;
  /** A digest of the expanded code that declares anything. */
  declarations: string;
  /** What it was worked out from. It holds in any tree that gives the same answers. */
  questions: { name: string; reach: Reach; answer: string }[];
}

/** What is read of one content, whichever tree holds it. */
class Reading {
  readonly definitions = once(() => new Definitions(withoutConflictMarkers(this.text())));
  /** For each macro that pastes, a pattern for the names that it can make. */
  readonly pasters = once(() =>
    unique([...occurrences(this.text(), "##")].flatMap(({ start }) => this.definitions().around(start) ?? [])).map(
      (macro) => ({ name: macro.name, pattern: pastedNames(macro) }),
    ),
  );
  /** Its code, if that opens with a call, as a list for an X-macro does. */
  readonly calls = once(() => {
    const text = this.text();
    let start = 0;
    for (PREAMBLE.lastIndex = 0; PREAMBLE.test(text); ) start = PREAMBLE.lastIndex;
    return /^\w+\s*\(/.test(text.slice(start)) ? readBranches(lex(text), text.length).kept : undefined;
  });
  readonly uses = new Map<string, { inCode: boolean; inMacros: string[] }>();
  /** By extension, the last expansion. */
  readonly expansions = new Map<string, Expansion>();

  constructor(readonly text: () => string) {}
}

const readings = new WeakMap<Content, Reading>();
const byTree = new WeakMap<Tree, VisibleMacros>();

export const macrosOf = (tree: Tree): VisibleMacros => remember(byTree, tree, () => new VisibleMacros(tree));

/** The files that declare something else, because an edit changed a macro that they use. */
export function rereadBy(base: Tree, head: Tree, touched: readonly string[]): string[] {
  const [before, after] = [macrosOf(base), macrosOf(head)];
  const search = (word: string) => head.searchWhere(word, isCode);
  const changedIn = (path: string) => {
    const [olds, news] = [before.exportedBy(path), after.exportedBy(path)];
    const lacking = (macros: Macro[], others: Macro[]) => {
      const texts = new Set(others.map(({ text }) => text));
      return macros.filter(({ text }) => !texts.has(text));
    };
    const changed = [...lacking(olds, news), ...lacking(news, olds)];
    return changed.filter(mayDeclare).map(({ name }) => name);
  };
  const changes = touched.filter(isCode).flatMap((home) => unique(changedIn(home)).map((name) => ({ home, name })));
  const seesChange = (path: string) => [before, after].some((macros) => macros.takesAnyOf(path, changes));
  const users = after
    .usersOf(
      changes.map(({ name }) => name),
      search,
    )
    .filter(seesChange);
  const includers = touched.flatMap((path) =>
    !isSource(path) && includesOf(head).includersOf(path).length > 0 ? after.includersOfList(path, search) : [],
  );
  const untouched = unique([...users, ...includers]).filter((path) => !touched.includes(path));
  return untouched.filter((path) => before.declarationsOf(path) !== after.declarationsOf(path));
}

const textsOf = (macros: readonly Macro[]): string => (macros.length === 0 ? "" : writePrelude(macros));

export class VisibleMacros {
  private readonly definers = new Definers((path) => this.readingOf(path).definitions());
  private readonly expansions = new Map<string, Expansion>();
  private readonly pasters = new Map<ReadonlySet<string>, ReturnType<Reading["pasters"]>>();
  private readonly distant = new Map<string, readonly Macro[]>();

  constructor(private readonly tree: Tree) {}

  preludeOf(path: string): string {
    return this.expansionOf(path).prelude;
  }

  declarationsOf(path: string): string {
    return this.expansionOf(path).declarations;
  }

  /** Whether macros put a word into a file. */
  makes(path: string, word: string): boolean {
    return this.expansionOf(path).made.has(word);
  }

  /** Those of `paths` into which macros that one of `paths` defines put a word, by pasting or from their bodies. */
  makersAmong(paths: ReadonlySet<string>, word: string): string[] {
    const pasters = remember(this.pasters, paths, () => [...paths].flatMap((path) => this.readingOf(path).pasters()));
    const search = (term: string) => this.tree.search(term).filter((path) => paths.has(path));
    const holders = search(word);
    const seeds = [
      ...holders.flatMap((path) => this.usesIn(path, word).inMacros),
      ...pasters.flatMap(({ name, pattern }) => (pattern.test(word) ? name : [])),
    ];
    const users = [...this.usersOf(seeds, search), ...holders.flatMap((path) => this.includersOfList(path, search))];
    return unique(users).filter((path) => this.makes(path, word));
  }

  /** The files that may include one as a list of macro calls. */
  includersOfList(path: string, search: (word: string) => readonly string[]): readonly string[] {
    return this.readingOf(path).calls() ? search(nameOf(path)) : [];
  }

  /** The files whose code uses one of some macros, directly or by way of others. `search` finds the files with a word. */
  usersOf(names: Iterable<string>, search: (word: string) => readonly string[]): string[] {
    const [macros, users] = [new Set(names), new Set<string>()];
    for (const name of macros) {
      for (const path of search(name)) {
        const { inCode, inMacros } = this.usesIn(path, name);
        if (inCode) users.add(path);
        for (const macro of inMacros) macros.add(macro);
      }
    }
    return [...users];
  }

  /** Whether the expansion of a file may take one of some macros from the file that defines it. */
  takesAnyOf(path: string, macros: readonly { home: string; name: string }[]): boolean {
    const included = includesOf(this.tree).closure(path);
    if (macros.some(({ home }) => included.has(home))) return true;
    const isDefined = (name: string) =>
      this.readingOf(path).definitions().has(name) || this.definersAmong(included, name, "notable").length > 0;
    const isSoughtFarAway = (name: string) =>
      looksLikeMacro(name) && this.tree.searchIn([path], name).length > 0 && !isDefined(name);
    return !isSource(path) && macros.some(({ name }) => isSoughtFarAway(name));
  }

  /** The macros that a file leaves to its includers, but for constants. */
  exportedBy(path: string): Macro[] {
    const definitions = this.readingOf(path).definitions();
    return definitions.notableNames().flatMap((name) => definitions.at(name).macros);
  }

  private usesIn(path: string, word: string): { inCode: boolean; inMacros: string[] } {
    const { uses, text, definitions } = this.readingOf(path);
    return remember(uses, word, () => {
      const around = [...occurrences(text(), word)].map(({ start }) => definitions().around(start));
      const inMacros = unique(around).flatMap((macro) => (macro && mayDeclare(macro) ? macro.name : []));
      return { inCode: around.includes(undefined), inMacros };
    });
  }

  private readingOf(path: string): Reading {
    const { store } = this.tree;
    const content = this.tree.contentOf(path);
    if (!content) return new Reading(() => "");
    return remember(readings, content, () => new Reading(() => store.text(content) ?? ""));
  }

  private expansionOf(path: string): Expansion {
    return remember(this.expansions, path, () => {
      const [reading, extension, outside] = [this.readingOf(path), extensionOf(path), this.outsideOf(path)];
      const known = reading.expansions.get(extension);
      if (known?.questions.every(({ name, reach, answer }) => textsOf(outside(name, reach)) === answer)) return known;
      const expansion = expand(reading, extension, outside);
      reading.expansions.set(extension, expansion);
      return expansion;
    });
  }

  private outsideOf(from: string): Outside {
    const { tree } = this;
    const included = includesOf(tree).closure(from);
    return (name, reach) => {
      if (name.startsWith('"')) return this.codeOf(name, from);
      const notable = this.definersAmong(included, name, "notable");
      // A table of a chip's registers is never pasted into the name of a declaration.
      const isSmall = (path: string) => this.readingOf(path).definitions().text.length < LARGE_HEADER;
      const paths =
        reach === "constants" && notable.length === 0
          ? this.definersAmong(included, name, "all").filter(isSmall)
          : notable;
      if (paths.length > 0) return this.definedIn(paths, name);
      // A header need not include what it uses, so long as the files that include it do.
      if (reach !== "distant" || isSource(from)) return NONE;
      return remember(this.distant, name, () => {
        const isDefiner = (path: string) =>
          isHeader(path) && this.readingOf(path).definitions().defines(name, "notable");
        return this.definedIn(tree.searchWhere(name, isDefiner), name);
      });
    };
  }

  private definersAmong(paths: ReadonlySet<string>, name: string, selection: Selection): readonly string[] {
    const likely = this.definers.among(paths, name);
    return likely.length === 0
      ? likely
      : likely.filter((path) => this.readingOf(path).definitions().defines(name, selection));
  }

  private definedIn(paths: readonly string[], name: string): readonly Macro[] {
    const macros = paths.toSorted().flatMap((path) => this.readingOf(path).definitions().at(name).macros);
    return [...new Map(macros.map((macro) => [macro.text, macro])).values()];
  }

  /** The code of an included file as a macro, if it opens with a call. */
  private codeOf(specifier: string, from: string): readonly Macro[] {
    const [path, other] = includesOf(this.tree).targets(specifier.slice(1, -1), from);
    const body = path === undefined || other !== undefined ? undefined : this.readingOf(path).calls();
    return body ? [{ name: specifier, isVariadic: false, body, text: `${specifier} ${spell(body)}` }] : NONE;
  }
}

function expand({ definitions }: Reading, extension: string, outside: Outside): Expansion {
  const { branches } = readWritten(definitions().text, definitions());
  const answers = { usual: new Map(), constants: new Map(), distant: new Map() } satisfies Record<Reach, Answers>;
  const recorded: Outside = (name, reach) => remember(answers[reach] as Answers, name, () => outside(name, reach));
  const { tokens, macros } = preprocess(branches, definitions(), recorded, isCppFile(extension, branches.kept));
  // The macros that were expanded, and those in their bodies, which decided what they stand for.
  const used = new Map<string, Macro>();
  for (const name of macros) {
    const known = Object.values<Answers>(answers).flatMap((each) => each.get(name) ?? []);
    for (const macro of known) used.set(macro.text, macro);
    for (const { body } of [...known, ...definitions().at(name).macros])
      for (const token of body) macros.add(token.text);
  }
  return {
    prelude: writePrelude(used.values()),
    made: new Set(tokens.filter(({ isMade, kind }) => isMade && kind === "word").map(({ text }) => text)),
    declarations: hash("sha1", declaringPart(tokens)),
    questions: Object.entries<Answers>(answers).flatMap(([reach, each]) =>
      [...each].map(([name, found]) => ({ name, reach: reach as Reach, answer: textsOf(found) })),
    ),
  };
}

type Answers = Map<string, readonly Macro[]>;

/** `get_ ## name ## _count` makes names that match `get_.*_count`. */
function pastedNames({ parameters = [], body }: Macro): RegExp {
  const chains: string[] = [];
  body.forEach(({ text }, index) => {
    const part = parameters.includes(text) ? ".*" : escapeRegExp(text);
    if (text === "##") return;
    if (body[index - 1]?.text === "##") chains.push(`${chains.pop()}${part}`.replace(".*.*", ".*"));
    else if (body[index + 1]?.text === "##") chains.push(part);
  });
  return new RegExp(`^(?:${chains.join("|")})$`);
}
