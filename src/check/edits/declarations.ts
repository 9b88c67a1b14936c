/** Relates the declarations of an edited tree to those of the head tree, and finds the new names that collide. */

import { groupBy, remember, unique } from "../../base/collections.js";
import type { Replacement } from "../../base/splice.js";
import type { SymbolChange } from "../../changes/patch.js";
import { languageIn } from "../../languages/index.js";
import type { Language } from "../../languages/language.js";
import { isCallable } from "../../model/facts.js";
import { sourcesMentioning } from "../../semantics/names/reach.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import type { Objection, Trial } from "./trial.js";

/** A declaration whose name an edit wrote. */
interface Written {
  path: string;
  replacement: Replacement;
  symbol: CodeSymbol;
  /** The names that the replaced text declared. */
  oldNames: readonly string[];
}

/** Identifies a declaration of the head tree. */
export const placeOf = ({ path, declaration }: CodeSymbol): string => `${path}:${declaration.start}`;

export class Declarations {
  /** The old and new names of what edits declare for other files to see. */
  readonly sharedNames: readonly string[];
  /** The files that hold one of those names, and can see what declares it. */
  readonly reached: readonly string[];
  private readonly written: readonly Written[];
  private readonly hasOlderMember = new Map<string, boolean>();
  private readonly renames: ReadonlyMap<string | undefined, SymbolChange[]>;
  /** The declarations that the patch or an edit gave a new name. */
  private readonly heirs: ReadonlySet<string>;

  constructor(private readonly trial: Trial) {
    const { head, edited, patch, splices } = trial;
    this.written = [...splices].flatMap(([path, splice]) => {
      const olds = groupBy(head.file(path)?.symbols ?? [], ({ declaration }) => splice.takerOf(declaration));
      return (edited.file(path)?.symbols ?? []).flatMap((symbol) => {
        const replacement = splice.writerOf(symbol.declaration);
        const oldNames = (replacement && olds.get(replacement))?.map(({ name }) => name) ?? [];
        return replacement && !oldNames.includes(symbol.name) ? { path, replacement, symbol, oldNames } : [];
      });
    });
    const shared = this.written.filter(({ symbol }) => !symbol.isLocal && symbol.declaration.visibility !== "file");
    this.sharedNames = unique(shared.flatMap(({ symbol, oldNames }) => [symbol.name, ...oldNames]));
    this.reached = unique(
      shared.flatMap(({ symbol, oldNames }) => [symbol.name, ...oldNames].flatMap((name) => this.around(symbol, name))),
    );
    const renames = patch.symbols.filter(({ kind }) => kind === "renamed");
    this.renames = groupBy(renames, ({ after }) => after?.name);
    this.heirs = new Set([
      ...renames.flatMap(({ after }) => (after ? placeOf(after) : [])),
      ...this.written.flatMap(({ symbol }) => (symbol.kind === "import" ? [] : this.identityOf(symbol))),
    ]);
  }

  /** The place in the head tree of a declaration of the edited one. */
  identityOf({ path, declaration: { start } }: CodeSymbol): string {
    return `${path}:${this.trial.splices.get(path)?.originOf(start) ?? start}`;
  }

  renamedTo(name: string, oldName: string): SymbolChange[] {
    return this.renames.get(name)?.filter(({ before }) => before?.name === oldName) ?? [];
  }

  /** Whether a declaration of the edited tree got its name from a rename. */
  isHeir(symbol: CodeSymbol): boolean {
    return this.heirs.has(this.identityOf(symbol));
  }

  /** Whether an edit renames a declaration of the head tree. */
  isRenamedByEdit({ path, declaration }: CodeSymbol): boolean {
    return this.trial.splices.get(path)?.takerOf(declaration) !== undefined;
  }

  editsThatDeclare(name: string): Objection["against"] {
    return this.written.filter(({ symbol, oldNames }) => symbol.name === name || oldNames.includes(name));
  }

  /** Whether a member's new name can mean nothing else, whatever its receiver is. */
  isOnlyMember(name: string, language: Language): boolean {
    const { traits } = language;
    if (traits.commonMembers.has(name) || traits.universalMembers.has(name)) return false;
    const hasOlder = (path: string) => this.membersIn([path], name).some((member) => this.isOlder(member));
    return !remember(this.hasOlderMember, `${language.family} ${name}`, () =>
      sourcesMentioning(this.trial.edited, language, name).some(hasOlder),
    );
  }

  /** Collisions that no reference shows: two declarations in one scope, and an override that nobody meant. */
  *collisions(): Iterable<Objection> {
    for (const each of this.written) {
      const rival = this.rivalInScope(each) ?? this.rivalInFamily(each.symbol, true);
      if (rival) yield { against: [each], reason: takenBy(rival) };
    }
    const writers = groupBy(
      [...this.trial.splices].flatMap(([path, { made }]) => made.map((replacement) => ({ path, replacement }))),
      ({ replacement }) => replacement.text,
    );
    for (const [name, against] of writers) {
      const homes = this.renames.get(name)?.flatMap(({ after }) => (after?.isMember ? after.path : [])) ?? [];
      const members = homes.length > 0 ? this.membersIn(unique([...homes, ...this.trial.splices.keys()]), name) : [];
      for (const heir of members.filter((member) => this.isHeir(member))) {
        const rival = this.rivalInFamily(heir, false);
        if (rival) yield { against, reason: takenBy(rival) };
      }
      const [stray] = (this.renames.get(name) ?? []).flatMap((change) => this.overridesLeftBehind(change));
      if (stray) yield { against, reason: `calls would no longer reach the override at ${stray.path}:${stray.line}` };
    }
  }

  /** What overrode a renamed member, and keeps the old name. One further down follows when its own parent has. */
  private overridesLeftBehind({ before: old, after }: SymbolChange): CodeSymbol[] {
    const { base, head, patch } = this.trial;
    if (!old?.isMember) return [];
    const files = head.filesMentioning(sourcesMentioning(head, old.file.language, old.name), old.name);
    return files
      .flatMap((file) => file.named(old.name))
      .filter((member) => {
        const was = member.isMember && isCallable(member.declaration) ? patch.predecessorOf(member) : undefined;
        if (!was || this.isRenamedByEdit(member) || !base.hierarchy.overridden(was).includes(old)) return false;
        const hasHeir = member.owner?.members.some((each) => each.name === after?.name);
        return !hasHeir && head.hierarchy.inherited(member).kind === "missing";
      });
  }

  private rivalInScope({ symbol, oldNames }: Written): CodeSymbol | undefined {
    const isRenamedAlike = (other: CodeSymbol) =>
      this.written.some((each) => each.symbol === other && each.oldNames.join() === oldNames.join());
    const isExportOnly = ({ declaration }: CodeSymbol) => declaration.flags?.includes("export-only") ?? false;
    return symbol.file.named(symbol.name, symbol.declaration.scope).find((other) => {
      if (other === symbol || other.kind === "extension" || isRenamedAlike(other) || areOverloads(symbol, other))
        return false;
      return isExportOnly(other) === isExportOnly(symbol) && (symbol.kind === "import" || !this.isHeir(other));
    });
  }

  /** A member that had the name all along, and that a call of the renamed one may now be dispatched to, or the reverse. */
  private rivalInFamily(member: CodeSymbol, looksUp: boolean): CodeSymbol | undefined {
    const { hierarchy } = this.trial.edited;
    // Where a field is chosen by the declared type, a namesake that captures a use shows in that use's binding.
    const { traits, checker } = member.file.language;
    if (!isCallable(member.declaration) && !traits.dynamic && !checker) return undefined;
    const type = hierarchy.typeOf(member);
    return (type ? this.membersIn(this.around(member, member.name), member.name) : []).find((other) => {
      const otherType = this.isOlder(other) && !areOverloads(member, other) ? hierarchy.typeOf(other) : undefined;
      return (
        type && otherType && (hierarchy.isSubtype(otherType, type) || (looksUp && hierarchy.isSubtype(type, otherType)))
      );
    });
  }

  /** Whether a member of the edited tree had its name in the base already. */
  private isOlder(member: CodeSymbol): boolean {
    if (this.isHeir(member)) return false;
    const { head, patch } = this.trial;
    const identity = this.identityOf(member);
    const inHead = head
      .file(member.path)
      ?.named(member.name)
      .find((symbol) => placeOf(symbol) === identity);
    return inHead !== undefined && patch.predecessorOf(inHead)?.name === member.name;
  }

  private membersIn(paths: readonly string[], name: string): CodeSymbol[] {
    const symbols = paths.flatMap((path) => this.trial.edited.file(path)?.named(name) ?? []);
    return symbols.filter(({ isMember, kind }) => isMember && kind !== "constructor");
  }

  /** The files with a name. Where headers are included as text, only those that are compiled with a declaration. */
  private around({ file: { language, path }, owner }: CodeSymbol, name: string): string[] {
    const { edited } = this.trial;
    const holders = edited.tree.searchWhere(
      name,
      (other) => languageIn(edited.tree, other)?.family === language.family,
    );
    const { inclusions } = edited.modules(language);
    if (!inclusions || !owner?.name) return holders;
    const namers = new Set(edited.tree.searchIn(holders, owner.name));
    return holders.filter((other) => namers.has(other) || inclusions(path).has(other) || inclusions(other).has(path));
  }
}

const takenBy = ({ name, kind, path, line }: CodeSymbol) => `the ${kind} at ${path}:${line} is called \`${name}\` too`;

function areOverloads(a: CodeSymbol, b: CodeSymbol): boolean {
  const [own, other] = [a, b].map(({ declaration }) => declaration.parameters?.map(({ typeText }) => typeText).join());
  return a.file.language.traits.overloads && own !== undefined && other !== undefined && own !== other;
}
