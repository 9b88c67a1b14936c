/**
 * For a language with a checker of its own: the errors that it finds in the head and not in the base. Only the files
 * that use a retyped declaration are checked, and in the base only the places with errors. A declaration whose own type
 * comes from a retyped one is the walk's next lead.
 */

import { groupBy, isDefined, remember, unique } from "../../base/collections.js";
import { contains, mentions, type Span } from "../../base/text.js";
import type { SymbolChange } from "../../changes/patch.js";
import { editAt } from "../../changes/symbols.js";
import { NO_TWIN } from "../../changes/twins.js";
import { isVendored, roleOf } from "../../config/roles.js";
import type { CheckerError, Site } from "../../languages/checker.js";
import type { Language } from "../../languages/language.js";
import { isType } from "../../model/facts.js";
import { isUndecided, symbolsOf } from "../../semantics/names/binding.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import { checkerOf, decide } from "../../semantics/types/decide.js";
import { editedLocals } from "../edited-locals.js";
import { type Lead, usesOf } from "../leads.js";
import type { Resolved, Trees, Use } from "../schema.js";
import { type Dependency, dependenciesAmong, namesOwner } from "./dependencies.js";
import { mayInferOtherType } from "./inferred-results.js";
import { isCheckable, retypedBy } from "./triggers.js";

export interface Rejection extends CheckerError {
  change: SymbolChange;
  /** Why the checker's word on it is worth too little for a finding. */
  gap?: string;
}

/** A declaration whose type is not written, and the change that may have altered it. */
interface Inferred {
  before: CodeSymbol;
  after: CodeSymbol;
  change: SymbolChange;
}

export class Rejections {
  /** The declarations of either tree whose uses are to be checked. */
  private readonly retyped = new Map<CodeSymbol, SymbolChange>();
  private dependencies = new Map<Language["family"], Dependency[]>();
  /** What the checker takes a use to mean in the head, where the facts cannot tell. */
  private readonly decided = new Map<Use, Resolved>();
  private readonly weighed = new Set<CodeSymbol>();
  private readonly unweighed = new Map<CodeSymbol, Inferred>();

  constructor(private readonly trees: Trees) {}

  seeds(): Lead[] {
    return [...this.trees.patch.symbols, ...editedLocals(this.trees)].flatMap((change) => {
      const symbol = retypedBy(this.trees, change);
      if (symbol) return this.follow(symbol, change);
      const { before, after } = change;
      if (!before || !after || !isCheckable(after.file) || !mayInferOtherType(change)) return [];
      this.unweighed.set(after, { before, after, change });
      return usesOf(this.trees, { symbol: before, side: "base" });
    });
  }

  /** Notes what depends on something retyped in the files that the walk has reached, and says what to follow next. */
  async onward(uses: readonly Use[], files: readonly SourceFile[]): Promise<Lead[]> {
    // A file without types is held only against what changed in another such file.
    const isUntyped = ({ file }: { file: SourceFile }) => file.language.checker !== undefined && !isCheckable(file);
    const takesUntyped = [...this.retyped.keys()].some(isUntyped);
    const checkable = uses.filter((use) => isCheckable(use.file) || (takesUntyped && isUntyped(use)));
    const leads = await this.weigh(this.takeUsed(checkable));
    await this.decideReceivers(checkable);
    const inHead = (use: Use) => (this.decided.get(use) ?? use).binding;
    const found = dependenciesAmong(
      { ...this.trees, retyped: this.retyped, inHead },
      checkable,
      files.filter(isCheckable),
    );
    this.dependencies = groupBy(
      found.filter((each) => !isUntyped(each) || isUntyped(each.symbol)),
      ({ file }) => file.language.family,
    );
    for (const group of this.dependencies.values()) leads.push(...(await this.nextStep(group)));
    return leads;
  }

  /** It comes after the walk, so that one program for each tree serves every file. */
  async find(): Promise<Rejection[]> {
    const found: Rejection[] = [];
    for (const group of this.dependencies.values()) found.push(...(await this.check(group)));
    return found;
  }

  private follow(symbol: CodeSymbol, change: SymbolChange): Lead {
    const old = this.trees.patch.predecessorOf(symbol);
    for (const each of [old, symbol].filter(isDefined)) if (!this.retyped.has(each)) this.retyped.set(each, change);
    return usesOf(this.trees, old ? { symbol: old, side: "base" } : { symbol, side: "head" });
  }

  /** The edited declarations whose value is taken at a place that the patch left alone. Only those are worth weighing. */
  private takeUsed(uses: readonly Use[]): Inferred[] {
    const taken = uses.filter(
      ({ reference, isWritten }) =>
        !isWritten && reference.usage !== "import" && reference.call?.result !== "discarded",
    );
    const byName = groupBy(taken, ({ reference }) => reference.name);
    const isUsed = ({ after }: Inferred) =>
      byName
        .get(after.name)
        ?.some(
          ({ binding, file }) =>
            symbolsOf(binding).includes(after) || (isUndecided(binding) && namesOwner(file, after)),
        );
    const used = [...this.unweighed.values()].filter((each) => !this.retyped.has(each.after) && isUsed(each));
    for (const { after } of used) this.unweighed.delete(after);
    return used;
  }

  private async decideReceivers(uses: readonly Use[]): Promise<void> {
    const names = new Set([...this.retyped.keys()].flatMap(({ isMember, name }) => (isMember ? name : [])));
    const open = uses.filter(
      (use) => names.has(use.reference.name) && isUndecided(use.binding) && !this.decided.has(use),
    );
    for (const group of groupBy(open, ({ file }) => file.language.family).values()) {
      const copies = group.map((use) => remember(this.decided, use, () => ({ ...use })));
      if (copies[0]) await decide(this.trees.head, copies[0].file.language, copies);
    }
  }

  private async check(all: readonly Dependency[]): Promise<Rejection[]> {
    const language = all[0]?.file.language;
    if (!language) return [];
    const { base, head, patch } = this.trees;
    const files = groupBy(all, ({ file }) => file);
    // The patch may have written a use for a change that it did not get to.
    for (const file of patch.files.flatMap(({ headPath = "" }) => (!isVendored(headPath) && head.file(headPath)) || []))
      if (isCheckable(file) && file.language.family === language.family) remember(files, file, () => []);
    const names = unique(patch.symbols.map(({ cause }) => cause.name));
    const paths = [...files.keys()].map(({ path }) => path);
    const inHead = await checkerOf(head, language);
    const errors = groupBy(inHead?.errorsIn(paths, names) ?? [], ({ path }) => path);
    const suspects = [...files].flatMap(([file, dependencies]) =>
      (errors.get(file.path) ?? []).flatMap((error) => {
        const [line, diff] = [file.lines.lineAt(error.start), patch.fileAtHead(file.path)?.diff];
        const [oldPath, oldLine] = [patch.basePathOf(file.path), diff ? diff.baseLine(line) : line];
        const change = culprit(error, file, dependencies, oldLine === undefined);
        if (change) return [{ error, change, oldPath, oldLine, isTied: true }];
        const edit: SymbolChange = { kind: "edited", cause: editAt(file, error.start) };
        // Tests lean hardest on inference, and so on the dependencies that the checker lacks.
        return oldLine || error.doubt || roleOf(file.path, true) !== "code"
          ? []
          : [{ error, change: edit, oldPath, oldLine, isTied: false }];
      }),
    );
    const places = new Map<string, Span[]>();
    for (const { oldPath, oldLine } of suspects) {
      const lines = oldPath === undefined ? undefined : base.tree.lines(oldPath);
      if (lines && oldPath)
        remember(places, oldPath, () => []).push(
          oldLine ? lines.spanOf(oldLine) : { start: 0, end: lines.text.length },
        );
    }
    const checker = places.size > 0 ? await checkerOf(base, language) : undefined;
    const olds = groupBy(checker?.errorsIn([...places.keys()], names, places) ?? [], ({ path }) => path);
    return suspects.flatMap(({ error, change, oldPath = "", oldLine, isTied }) => {
      const earlier = olds.get(oldPath) ?? [];
      const diff = patch.fileAtHead(error.path)?.diff;
      const isTwin = ({ start, fault }: CheckerError) => {
        const line = base.tree.lines(oldPath)?.lineAt(start) ?? 0;
        return fault === error.fault && (oldLine ? line === oldLine : diff?.headLine(line) === undefined);
      };
      if (earlier.some(isTwin) || (!isTied && earlier.length > 0)) return [];
      if (oldPath && checker?.optionsOf(oldPath) !== inHead?.optionsOf(error.path))
        return [{ ...error, change, gap: "the patch also changed the compiler's options" }];
      if (oldLine) return [{ ...error, change }];
      // A written line has no twin. If its file had errors before, the checker lacks something that the build has.
      const gap = earlier.length > 0 || error.doubt ? "the line is new, and the build may know more" : undefined;
      return [{ ...error, change, doubt: NO_TWIN, gap }];
    });
  }

  /** A written type hands a retyped type on. Of an inferred one, the checker says whether it changed. */
  private async nextStep(dependencies: readonly Dependency[]): Promise<Lead[]> {
    const { patch } = this.trees;
    const leads: Lead[] = [];
    const inferred: Inferred[] = [];
    for (const { file, offset, symbol, change, isLast } of dependencies) {
      const after = holderOf(file, offset);
      const before = after && patch.predecessorOf(after);
      if (!after || !before || isLast || this.retyped.has(after)) continue;
      if (isInHeading(after, offset) && (isType(symbol.declaration) || isQueried(file, offset)))
        leads.push(this.follow(after, change));
      else if (isInferred(after) && !this.weighed.has(after) && this.weighed.add(after))
        inferred.push({ before, after, change });
    }
    return [...leads, ...(await this.weigh(inferred))];
  }

  /** Follows those whose type the checker finds changed. */
  private async weigh(inferred: readonly Inferred[]): Promise<Lead[]> {
    const { base, head } = this.trees;
    const language = inferred[0]?.after.file.language;
    if (!language) return [];
    const olds = (await checkerOf(base, language))?.typesOf(inferred.map(({ before }) => siteOf(before)));
    const news = (await checkerOf(head, language))?.typesOf(inferred.map(({ after }) => siteOf(after)));
    // The uses of a local that was partly `any` were never judged, so an error in them now need not be new.
    const isComparable = ({ isLocal }: CodeSymbol, at: number) =>
      !isLocal || !mentions(`${olds?.[at]} ${news?.[at]}`, "any");
    return inferred.flatMap(({ after, change }, at) =>
      olds?.[at] !== news?.[at] && isComparable(after, at) ? this.follow(after, change) : [],
    );
  }
}

const siteOf = ({ path, declaration: { start, end } }: CodeSymbol): Site => ({ path, start, end });

/** The innermost declaration around an offset that another file could use. */
function holderOf(file: SourceFile, offset: number): CodeSymbol | undefined {
  let holder = file.enclosing(offset);
  while (holder && (holder.name === "" || holder.kind === "constructor")) holder = holder.owner;
  return holder?.kind === "import" ? undefined : holder;
}

const isInferred = ({ declaration, kind }: CodeSymbol): boolean =>
  declaration.typeText === undefined && !isType(declaration) && kind !== "namespace";

/** A value gets into a type by `typeof`, or as the key in `Cart["total"]`. */
const isQueried = ({ lines }: SourceFile, offset: number): boolean =>
  /(\btypeof\s+[\w$.]*|\[["'])$/.test(lines.text.slice(Math.max(0, offset - 80), offset));

/** Whether an offset is in a type that a declaration is written with. */
function isInHeading({ file, declaration, kind }: CodeSymbol, offset: number): boolean {
  const { body, parameters = [], typeText = "" } = declaration;
  const name = /^[\w$]+/.exec(file.lines.text.slice(offset, offset + 200))?.[0] ?? "";
  // Written types are kept without their spaces.
  const holdsIt = (text = "") => mentions(text, name) || mentions(text, `typeof${name}`);
  const isWritten = holdsIt(typeText) || parameters.some((each) => holdsIt(each.typeText));
  return isWritten || kind === "alias" || (body !== undefined && !contains(file.scope(body), offset));
}

/**
 * The change behind an error: that of a dependency on its line, or one that it names, or else the last before it.
 * On a line that the patch wrote, an error that has no such tie comes from that edit.
 */
function culprit(error: CheckerError, file: SourceFile, dependencies: readonly Dependency[], isWritten: boolean) {
  const [first, last] = [file.lines.lineAt(error.start), file.lines.lineAt(error.end)];
  const isAt = ({ offset }: Dependency) => first <= file.lines.lineAt(offset) && file.lines.lineAt(offset) <= last;
  const tied = dependencies.find(isAt) ?? dependencies.find(({ symbol }) => mentions(error.message, symbol.name));
  if (tied || isWritten) return tied?.change;
  const earlier = dependencies.filter(({ offset }) => offset <= error.start).sort((a, b) => b.offset - a.offset);
  return (earlier[0] ?? dependencies[0])?.change;
}
