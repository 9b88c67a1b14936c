/** Chooses which references of the files that the walk reached may be affected, and resolves each in both trees. */

import { groupBy, remember, unique } from "../base/collections.js";
import { contains, type Span } from "../base/text.js";
import { isNewlyGated } from "../changes/differences.js";
import type { FileChange } from "../changes/patch.js";
import type { Twins } from "../changes/twins.js";
import { isCallable, type Reference, receiverOf } from "../model/facts.js";
import { type Binding, symbolsOf } from "../semantics/names/binding.js";
import type { CodeSymbol, SourceFile } from "../semantics/source-file.js";
import { isShorthand } from "../semantics/types/signatures.js";
import type { Lead } from "./leads.js";
import type { Resolved, Trees, Use } from "./schema.js";
import { leavesItsModule, twinsOf } from "./twins.js";

/** What the leads that reached a file are looking for. */
export interface Sought {
  words: Set<string>;
  checksImports: boolean;
}

/** What may tell a language where its modules are. */
const MANIFEST = /\.(json|toml|cfg|mod|work)$|(^|\/)(setup\.py|\w+\.config\.\w+)$/;

const NO_WORDS: ReadonlySet<string> = new Set();

export class SiteFinder {
  private readonly known = new Map<SourceFile, Map<Reference, Use>>();

  constructor(
    private readonly trees: Trees,
    private readonly sought: ReadonlyMap<string, Sought>,
  ) {}

  /** The source files of the head that the patch touched or that a lead reached. */
  files(): SourceFile[] {
    return [...this.sought.keys()].sort().flatMap((path) => this.trees.head.file(path) ?? []);
  }

  reached(path: string): boolean {
    return this.sought.has(path);
  }

  wordsIn({ path }: SourceFile): ReadonlySet<string> {
    return this.sought.get(path)?.words ?? NO_WORDS;
  }

  async uses(): Promise<Use[]> {
    const { base, head, patch } = this.trees;
    const editsManifest = patch.files.some(({ basePath, headPath }) => MANIFEST.test(basePath ?? headPath ?? ""));
    const chosen = this.files().map((file) => ({ file, references: this.affectedIn(file, editsManifest) }));
    await head.load(unique(chosen.flatMap(({ file, references }) => this.importedBy(file, references))));
    return chosen.flatMap(({ file, references }) => {
      const twins = twinsOf(this.trees, file);
      const known = remember(this.known, file, () => new Map<Reference, Use>());
      return references.map((reference) =>
        remember(known, reference, () => {
          const old = twins?.ofReference(reference);
          const before = twins &&
            old && { file: twins.before, reference: old, binding: base.resolve(twins.before, old) };
          const isWritten = !twins || twins.isWritten(reference.start);
          return { file, reference, binding: head.resolve(file, reference), before, isWritten };
        }),
      );
    });
  }

  /** The references of the base to what the leads follow, on lines that the patch rewrote or removed. */
  rewritten(leads: readonly Lead[]): Resolved[] {
    const { base, patch } = this.trees;
    const words = new Set(leads.map(({ word }) => word));
    return patch.files.flatMap(({ basePath, headPath, diff }) => {
      const file = basePath === undefined ? undefined : base.file(basePath);
      if (!file) return [];
      const isRewritten = (offset: number) => diff.headLine(file.lines.lineAt(offset)) === undefined;
      return file.written.flatMap((reference) => {
        const { start, end } = reference.call ?? reference;
        const isFollowed = reference.usage === "module" ? basePath === headPath : words.has(reference.name);
        if (!isFollowed || !(isRewritten(start) || isRewritten(end - 1))) return [];
        return { file, reference, binding: base.resolve(file, reference) };
      });
    });
  }

  private affectedIn(file: SourceFile, editsManifest: boolean): readonly Reference[] {
    const twins = twinsOf(this.trees, file);
    if (!twins) return file.written;
    const touched = this.trees.patch.fileAtHead(file.path);
    const isImporter = this.sought.get(file.path)?.checksImports === true;
    const names = touched
      ? new Set([...this.wordsIn(file), ...namesLostBy(twins), ...this.methodsLostBy(twins)])
      : this.wordsIn(file);
    // What it used by any name may be closed to other packages.
    if (touched && file.language.traits.packagesSpanFiles && this.leavesItsPackage(twins.before, file))
      return file.written;
    if (touched && leavesItsModule(this.trees, twins.before, file)) return file.written;
    const losesScope = touched && (losesWildcard(twins.before, file) || this.leavesItsPackage(twins.before, file));
    const anyImportMayBreak = touched && (editsManifest || touched.basePath !== touched.headPath);

    const isEdited = ({ start, call }: Reference) => twins.isWritten(start) || (call && twins.isWritten(call.end - 1));
    const isDoubtfulImport = (reference: Reference) =>
      reference.usage === "module"
        ? touched || isImporter
        : reference.usage === "import" &&
          (anyImportMayBreak || (isImporter && this.isRerouted(file, reference, names)));
    const isMemberOfChanged = (reference: Reference) => {
      const source = receiverOf(file.facts, reference);
      return source && names.has(source.name) && (touched || !this.isNamesake(file, source));
    };
    const curtailed = touched ? curtailedFunctions(twins, touched) : [];
    const shorthands = new Set(shorthandsFor(file, names));
    return file.written.filter(
      (reference) =>
        names.has(reference.name) ||
        (reference.call && shorthands.has(reference.name)) ||
        isEdited(reference) ||
        ((reference.call || reference.usage === "write") &&
          curtailed.some((extent) => contains(extent, reference.start))) ||
        isDoubtfulImport(reference) ||
        (reference.receiver ? isMemberOfChanged(reference) : losesScope || (touched && losesLocal(twins, reference))),
    );
  }

  /** The methods of the traits that a file imported on a line which the patch took. */
  private methodsLostBy({ before }: Twins): string[] {
    const { base, patch } = this.trees;
    const diff = before.language.traits.importsTraits && patch.fileAtBase(before.path)?.diff;
    const isTaken = ({ usage, start }: Reference) =>
      diff && usage === "import" && !diff.headLine(before.lines.lineAt(start));
    return (diff ? before.written.filter(isTaken) : [])
      .flatMap((reference) => symbolsOf(base.resolve(before, reference)))
      .flatMap(({ kind, members }) => (kind === "interface" ? members.map(({ name }) => name) : []));
  }

  /** The files that may declare what some references import. Naming them ahead lets other cores parse them. */
  private importedBy({ facts, language, path }: SourceFile, references: readonly Reference[]): readonly string[] {
    const { head } = this.trees;
    return references.flatMap((reference) => {
      const source = reference.usage === "import" ? receiverOf(facts, reference) : undefined;
      const lookup = source?.usage === "module" ? head.modules(language).resolve(source.name, path) : undefined;
      return lookup?.kind === "module" && lookup.module.files.length === 1 ? lookup.module.files : [];
    });
  }

  /** Whether a name in an untouched file means, in both trees, a declaration in a file that the patch left alone. */
  private isNamesake(file: SourceFile, reference: Reference): boolean {
    const { base, head, patch } = this.trees;
    const isLeftAlone = (binding: Binding) =>
      binding.kind === "declared" &&
      binding.symbols.every(({ path }) => !patch.fileAtHead(path) && !patch.fileAtBase(path));
    const binding = head.resolve(file, reference);
    if (!isLeftAlone(binding)) return false;
    const twins = symbolsOf(binding).every(({ isLocal }) => isLocal) ? undefined : twinsOf(this.trees, file);
    const old = twins?.ofReference(reference);
    return !twins || !old || isLeftAlone(base.resolve(twins.before, old));
  }

  /** Whether an import is from a module that has one of some names, or that is other files than it was. */
  private isRerouted({ facts, language, path }: SourceFile, imported: Reference, names: ReadonlySet<string>): boolean {
    if (language.traits.packagesSpanFiles) return false;
    for (let source = receiverOf(facts, imported); source; source = receiverOf(facts, source)) {
      if (names.has(source.name)) return true;
      if (source.usage !== "module") continue;
      const { name } = source;
      const [before, after] = [this.trees.base, this.trees.head].map((side) =>
        side.modules(language).resolve(name, path),
      );
      return JSON.stringify(before) !== JSON.stringify(after);
    }
    return false;
  }

  /** A file that leaves its package no longer sees its old neighbours. */
  private leavesItsPackage(before: SourceFile, after: SourceFile): boolean {
    const [old, fresh] = [this.trees.base.modules(before.language), this.trees.head.modules(after.language)];
    const seesNeighbours = fresh.ambientFiles !== undefined && !after.language.traits.preprocessor;
    return seesNeighbours && old.idOf(before.path) !== fresh.idOf(after.path);
  }
}

/** The variables of a file that stand for a function or class with one of some names. */
const shorthandsFor = ({ symbols, facts }: SourceFile, names: ReadonlySet<string>): string[] =>
  symbols.flatMap((symbol) => {
    const { value } = symbol.declaration;
    const meant = value?.kind === "reference" ? facts.references[value.index] : undefined;
    return meant && names.has(meant.name) && isShorthand(symbol) ? symbol.name : [];
  });

/** The names that a file now declares less often, or imports otherwise. */
function namesLostBy(twins: Twins): string[] {
  const byName = (symbols: CodeSymbol[]) => groupBy(symbols, ({ name }) => name);
  const [before, after] = twins.unmatchedDeclarations();
  const kept = byName(after);
  return [...byName(before)].flatMap(([name, olds]) => {
    const news = kept.get(name) ?? [];
    const [[old], [fresh]] = [olds, news];
    const isImportedOtherwise = old?.kind === "import" && (old.text !== fresh?.text || isNewlyGated(old, fresh));
    return olds.length > news.length || isImportedOtherwise ? name : [];
  });
}

/** Whether a name is out of the reach of the local that it meant, which may live on in a block or another function. */
function losesLocal(twins: Twins, reference: Reference): boolean {
  const isLocal = (file: SourceFile, { name, scope, start }: Reference) =>
    file
      .scopesFrom(scope)
      .some((at) => file.named(name, at).some((each) => each.isLocal && (each.declaration.visibleFrom ?? 0) <= start));
  if (twins.before.named(reference.name).length === 0 || isLocal(twins.after, reference)) return false;
  const old = twins.ofReference(reference);
  return old !== undefined && isLocal(twins.before, old);
}

/** The extents of the functions that lost a word by which they permitted something, or gained one that forbids it. */
function curtailedFunctions({ before, after }: Twins, { diff }: FileChange): Span[] {
  const { permissions, prohibitions } = after.language.traits;
  const textOf = ({ lines }: SourceFile, first: number, end: number) =>
    first === end ? "" : lines.slice({ start: lines.spanOf(first).start, end: lines.spanOf(end - 1).end });
  return diff.hunks.flatMap(({ baseStart, baseEnd, headStart, headEnd }) => {
    if (baseEnd === baseStart) return [];
    const [lost, gained] = [textOf(before, baseStart, baseEnd), textOf(after, headStart, headEnd)];
    const forbidsMore = prohibitions && gained.split(prohibitions).length > lost.split(prohibitions).length;
    const around =
      permissions?.test(lost) || forbidsMore ? after.enclosing(after.lines.spanOf(headStart).end - 1) : undefined;
    return around && isCallable(around.declaration) ? around.declaration.extent : [];
  });
}

function losesWildcard(before: SourceFile, after: SourceFile): boolean {
  const kept = new Set(after.facts.wildcards.map((wildcard) => after.lines.slice(wildcard)));
  return before.facts.wildcards.some((wildcard) => !kept.has(before.lines.slice(wildcard)));
}
