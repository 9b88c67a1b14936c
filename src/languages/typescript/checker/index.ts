/** The TypeScript compiler, over one tree and without its dependencies. Loading this module is slow. */

import { ts } from "ts-morph";
import type { Budget } from "../../../base/budget.js";
import { groupBy, memoised, once, unique } from "../../../base/collections.js";
import type { Checker, CheckerError, Decision, Places, Site } from "../../checker.js";
import type { ModuleSystem, Project } from "../../language.js";
import { Manifests } from "../manifests.js";
import { typeScriptModules } from "../modules.js";
import { TYPED_FILE } from "../resolver.js";
import { errorsOf, hasErrorAt, OTHER_VERSION } from "./errors.js";
import { decisionOn, UNDECIDED } from "./members.js";
import { optionsFrom } from "./options.js";
import { fileNameOf, nodeAt, programOf } from "./program.js";

const SCRIPT_FILE = /\.[cm]?jsx?$/;
const ONLY_INFERRED = "a JavaScript value may have more than was inferred";
/** The releases of TypeScript 4 each changed which generic types fit each other. */
const BEFORE_FIVE = /^[~^=]?[1-4]\./;
const TYPED_SCRIPT = /<script[^>]*\blang=["']?ts/;
/** A monorepo has a program for each package, and each holds all the types that it has worked out. */
const KEPT_PROGRAMS = 3;

/** What files must have in common to be checked in one program. */
interface Setup {
  options: ts.CompilerOptions;
  extras: string[];
  /** The augmentations that their imports may lead to, which would hold for every file of the program. */
  project: string[];
  /** What no tsconfig includes may import augmentations that the others never see. */
  isLeftOut: boolean;
}

export class TypeScriptChecker implements Checker {
  private readonly manifests: Manifests;
  private readonly modules: ModuleSystem;
  /** By setup. */
  private readonly programs = new Map<string, ts.Program>();
  private readonly failed = new Set<string>();
  private readonly augmenting = once(() =>
    ["declare module", "declare global"].flatMap((opening) =>
      this.project.tree.searchWhere(opening, (path) => TYPED_FILE.test(path)),
    ),
  );

  constructor(
    private readonly project: Project,
    private readonly budget: Budget,
  ) {
    this.manifests = new Manifests(project.tree);
    this.modules = typeScriptModules(project);
  }

  decide(references: readonly Site[]): Decision[] {
    const names = references.map(({ path, start, end }) => this.project.tree.text(path)?.slice(start, end) ?? "");
    const decisions = this.askOfEach(references, names, (program, file, { start }) =>
      decisionOn(program.getTypeChecker(), nodeAt(file, start)),
    );
    return decisions.map((decision) => decision ?? UNDECIDED);
  }

  errorsIn(paths: readonly string[], names: readonly string[], places?: Places): CheckerError[] {
    const files = paths
      .filter(
        (path) =>
          SCRIPT_FILE.test(path) || TYPED_FILE.test(path) || TYPED_SCRIPT.test(this.project.tree.text(path) ?? ""),
      )
      .map((path) => ({ path }));
    return this.askOfEach(
      files,
      names,
      (program, file, { path }) => {
        const errors = errorsOf(program, file, path, this.budget);
        if (SCRIPT_FILE.test(path))
          return errors
            .filter(({ fault }) => fault === "operand" || fault === "member")
            .map((error) => ({ ...error, doubt: ONLY_INFERRED }));
        const doubt = this.manifests.isLeftOut(path) ? "no tsconfig includes this file" : undefined;
        const isOlder = BEFORE_FIVE.test(this.manifests.dependency("typescript", path)?.range ?? "");
        const ofVersion = ({ fault, message }: CheckerError) =>
          isOlder && (fault === "argument" || fault === "value") && /\w</.test(message) ? OTHER_VERSION : undefined;
        return errors.map((error) => ({ ...error, doubt: error.doubt ?? doubt ?? ofVersion(error) }));
      },
      places,
    ).flatMap((errors) => errors ?? []);
  }

  accepts(sites: readonly Site[], names: readonly string[]): boolean[] {
    const answers = this.askOfEach(sites, names, (program, file, site) => hasErrorAt(program, file, site, this.budget));
    return answers.map((hasError) => hasError === false);
  }

  optionsOf(path: string): string {
    return JSON.stringify(this.optionsFor(path));
  }

  typesOf(declarations: readonly Site[]): (string | undefined)[] {
    return this.askOfEach(declarations, [], (program, file, { start }) => {
      const checker = program.getTypeChecker();
      return checker.typeToString(
        checker.getTypeAtLocation(nodeAt(file, start)),
        undefined,
        ts.TypeFormatFlags.NoTruncation,
      );
    });
  }

  /** The answers come in the order of the items. */
  private askOfEach<Item extends { path: string }, Answer>(
    items: readonly Item[],
    names: readonly string[],
    ask: (program: ts.Program, file: ts.SourceFile, item: Item) => Answer,
    places?: Places,
  ): (Answer | undefined)[] {
    const answers = new Map<Item, Answer>();
    const augmenters = this.augmenters(names);
    const setupFor = memoised((path) => {
      const isAlong = (other: string) => this.isCompiledAlong(other, path);
      const [extras, project] = [augmenters.filter(isAlong), this.augmenting().filter(isAlong)];
      const [options, isLeftOut] = [this.optionsFor(path), this.manifests.isLeftOut(path)];
      return JSON.stringify({ options, extras, project, isLeftOut } satisfies Setup);
    });
    for (const [setup, group] of groupBy(items, ({ path }) => setupFor(path))) {
      let program: ts.Program | undefined;
      for (const item of group) {
        if (this.failed.has(item.path)) continue;
        this.budget.requireTime();
        try {
          program ??= this.programFor(setup, unique(group.map(({ path }) => path)), places);
          const file = program.getSourceFile(fileNameOf(item.path));
          if (file) answers.set(item, ask(program, file, item));
        } catch (error) {
          if (!(error instanceof RangeError)) throw error;
          this.budget.note({ path: item.path, reason: "the type checker ran out of stack on it" });
          this.failed.add(item.path);
          // A checker that was interrupted keeps half-made types.
          this.programs.delete(setup);
          program = undefined;
        }
      }
    }
    return items.map((item) => answers.get(item));
  }

  private optionsFor(path: string): ts.CompilerOptions {
    // A tsconfig that only lists other projects has no options of its own.
    const configs = this.manifests.configsFor(path);
    return optionsFrom(
      configs.find(({ options, extendsDependency }) => extendsDependency || Object.keys(options).length > 0),
    );
  }

  private programFor(setup: string, asked: readonly string[], places?: Places): ts.Program {
    const { options, extras }: Setup = JSON.parse(setup);
    const paths = asked.filter((path) => !this.failed.has(path));
    const roots = [...extras, ...paths];
    const known = places ? undefined : this.programs.get(setup);
    if (known && roots.every((path) => known.getSourceFile(fileNameOf(path)))) return known;
    let [characters, hasRoom] = [0, true];
    const admits = (length: number) => {
      characters += length;
      hasRoom &&= this.budget.allowsChecking(characters, paths);
      return hasRoom;
    };
    const program = programOf(roots, options, {
      tree: this.project.tree,
      modules: this.modules,
      admits,
      places,
    });
    if (hasRoom && !places) this.programs.set(setup, program);
    for (const oldest of [...this.programs.keys()].slice(0, -KEPT_PROGRAMS)) this.programs.delete(oldest);
    return program;
  }

  /** The files that may declare one of some names globally, or add it to a type. No import need lead to them. */
  private augmenters(names: readonly string[]): string[] {
    const { tree } = this.project;
    const holders = unique(names).flatMap((name) => [
      ...tree.searchIn(this.augmenting(), name),
      ...(this.modules.ambientFiles?.("", name) ?? []),
    ]);
    return unique(holders).sort();
  }

  /** Each project of a repository may add to a library's types in its own way. */
  private isCompiledAlong(augmenter: string, path: string): boolean {
    const [own] = this.manifests.configsFor(augmenter);
    return !own || (this.manifests.configsFor(path).includes(own) && !this.manifests.isLeftOut(augmenter));
  }
}
