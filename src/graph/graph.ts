/** The questions that rules, reports and commands put to the graph. */

import { groupBy, once, remember } from "../base/collections.js";
import { compareText } from "../base/text.js";
import type { SymbolChange } from "../changes/patch.js";
import type { Twins } from "../changes/twins.js";
import type { Language } from "../languages/language.js";
import type { Cause, Step } from "../model/report.js";
import type { KeyDeclaration } from "../semantics/frameworks/keys.js";
import { sourcesMentioning } from "../semantics/names/reach.js";
import type { CodeSymbol, SourceFile } from "../semantics/source-file.js";
import type { Rejection } from "./checker/rejections.js";
import { type Dependant, dependantsOf } from "./dependants.js";
import { routeOf } from "./routes.js";
import type { FrameworkLeftover, Link, Node, NodeId, Trees, Use } from "./schema.js";
import type { SiteFinder } from "./sites.js";
import { idOfChange, idOfFile, idOfKey, type Slice } from "./slice.js";
import { twinsOf } from "./twins.js";

export class Graph {
  private readonly sites = once(() =>
    this.slice
      .nodes()
      .flatMap(({ id, node }) => (node.kind === "site" && node.form === "use" ? { id, use: node.use } : [])),
  );
  private readonly allUses = once(() => this.sites().map(({ use }) => use));
  private readonly allFiles = once(() => this.finder.files());
  private readonly usesByName = once(() => groupBy(this.uses, ({ reference }) => reference.name));
  private readonly changesByName = once(() => groupBy(this.trees.patch.symbols, ({ before }) => before?.name));
  private readonly placesByLine = once(() => groupBy(this.slice.nodes().flatMap(placeInHead), ({ line }) => line));
  private readonly declarations = new Map<string, { found: CodeSymbol[]; unread: string[] }>();

  constructor(
    private readonly trees: Trees,
    private readonly slice: Slice,
    private readonly finder: SiteFinder,
    /** The errors that a language's own checker finds only in the head. */
    readonly rejections: readonly Rejection[],
  ) {}

  /** The references that the patch wrote or may have affected, each resolved in both trees. */
  get uses(): readonly Use[] {
    return this.allUses();
  }

  /** The source files of the head that the patch touched, or that hold a name that was followed. */
  get files(): readonly SourceFile[] {
    return this.allFiles();
  }

  /** The uses that have a certain edge in the base, and none in the head. */
  leftovers(): Required<Use>[] {
    return this.sites().flatMap(({ id, use: { before, ...use } }) => {
      const sides = this.slice.linksFrom(id).flatMap(({ side, isCertain }) => (isCertain ? side : []));
      return before && sides.includes("base") && !sides.includes("head") ? { ...use, before } : [];
    });
  }

  /** The same among the uses that frameworks make. */
  frameworkLeftovers(): FrameworkLeftover[] {
    return this.slice
      .nodes()
      .flatMap(({ node }) => (node.kind === "site" && node.form === "framework" && node.leftover) || []);
  }

  usesOf(name: string): readonly Use[] {
    return this.usesByName().get(name) ?? [];
  }

  /** The followed names that a file holds. */
  namesIn(file: SourceFile): ReadonlySet<string> {
    return this.finder.wordsIn(file);
  }

  /** Nothing for a file that the patch added. */
  twinsOf(file: SourceFile): Twins | undefined {
    return twinsOf(this.trees, file);
  }

  /** The changes to declarations that had a name in the base. */
  changesNamed(name: string, { family }: Language): SymbolChange[] {
    return (this.changesByName().get(name) ?? []).filter(({ before }) => before?.file.language.family === family);
  }

  /** Every declaration of a name in the head, other than imports and locals. */
  declarationsNamed(name: string, language: Language): readonly CodeSymbol[] {
    return [...this.namesakes(name, language)].sort((a, b) => compareText(a.path, b.path));
  }

  /** The same, in some files. */
  declarationsIn(paths: readonly string[], name: string): CodeSymbol[] {
    return this.trees.head
      .filesMentioning(paths, name)
      .flatMap((file) => file.named(name))
      .filter(({ kind, isMember, isLocal }) => kind !== "import" && kind !== "extension" && (isMember || !isLocal));
  }

  /** Whether the head has such a declaration. It stops at the first, so it may parse far fewer files. */
  declares(name: string, language: Language, test: (symbol: CodeSymbol) => boolean = () => true): boolean {
    for (const symbol of this.namesakes(name, language)) if (test(symbol)) return true;
    return false;
  }

  /** Those in the files that the walk has parsed come first. */
  private *namesakes(name: string, language: Language): Generator<CodeSymbol> {
    const { found, unread } = remember(this.declarations, `${language.family} ${name}`, () => {
      const paths = sourcesMentioning(this.trees.head, language, name);
      const isReached = (path: string) => this.finder.reached(path);
      const unread = paths.filter((path) => !isReached(path));
      return { found: this.declarationsIn(paths.filter(isReached), name), unread };
    });
    for (let index = 0; index < found.length || unread.length > 0; ) {
      if (index < found.length) yield found[index++] as CodeSymbol;
      else found.push(...this.declarationsIn(unread.splice(0, 1), name));
    }
  }

  /** How many references to the subject of a change stood on lines that the patch rewrote or removed. */
  updatedUsesOf(cause: Cause): number {
    const isBinding = ({ kind, side, isCertain }: Link) =>
      side === "base" && isCertain && (kind === "refers" || kind === "imports" || kind === "re-exports");
    const subjects = this.slice.linksTo(idOfChange(cause)).flatMap(({ from }) => this.calledAs(from));
    const reached = new Set(subjects);
    for (const id of reached) for (const link of this.slice.linksTo(id)) if (isBinding(link)) reached.add(link.from);
    return [...reached].filter((id) => {
      const node = this.slice.node(id);
      if (node.kind !== "site") return false;
      if (node.form !== "rewritten") return node.form === "rewritten-framework";
      // A module that moved is counted by its specifiers, and not again by each name that is read from it.
      return !cause.kind.startsWith("file-") || node.before.reference.usage === "module";
    }).length;
  }

  /** A constructor is called by the name of its type. */
  private calledAs(id: NodeId): NodeId[] {
    const node = this.slice.node(id);
    if (node.kind !== "symbol" || node.symbol.kind !== "constructor") return [id];
    return this.slice.linksTo(id).flatMap(({ kind, from }) => (kind === "declares" ? from : []));
  }

  /** The way from a place in the head tree back to the change that it follows from. */
  routeFrom(path: string, line: number, offset: number, cause: Cause): Step[] {
    const onLine = this.placesByLine().get(`${path}:${line}`) ?? [];
    const exact = onLine.filter(({ start }) => start === offset);
    const starts = exact.length > 0 ? exact : onLine.filter(({ name = cause.name }) => name === cause.name);
    return routeOf(
      this.slice,
      starts.map(({ id }) => id),
      cause,
    );
  }

  /** All that depends on some declarations, keys or files of the head, nearest first. */
  dependantsOf(targets: readonly (CodeSymbol | KeyDeclaration | string)[]): Dependant[] {
    const idOf = (target: (typeof targets)[number]) => {
      if (typeof target === "string") return idOfFile(target);
      return "space" in target ? idOfKey(target, "head") : this.slice.idOfSymbol(target, "head");
    };
    return dependantsOf(this.slice, targets.map(idOf));
  }
}

/** Where a use or a declaration stands. `line` is `path:number`. */
function placeInHead({
  id,
  node,
}: {
  id: NodeId;
  node: Node;
}): { id: NodeId; name?: string; start: number; line: string }[] {
  const at = (file: SourceFile, { name, start }: { name: string; start: number }) => [
    { id, name, start, line: `${file.path}:${file.lines.lineAt(start)}` },
  ];
  if (node.kind === "site" && node.form === "use") return at(node.use.file, node.use.reference);
  if (node.kind === "site" && node.form === "framework")
    return [{ id, start: node.site.use.start, line: `${node.site.path}:${node.line}` }];
  return node.kind === "symbol" && node.side === "head" ? at(node.symbol.file, node.symbol.declaration) : [];
}
