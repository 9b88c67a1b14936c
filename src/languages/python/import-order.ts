/**
 * Follows the imports that run when a module is the first to be imported, as the interpreter would. They can reach
 * hundreds of files, so they are read from the text: those at the margin are under no `if`, `try` or `def`. Only where
 * one meets a module that is still running are the facts asked.
 */

import { remember } from "../../base/collections.js";
import { ancestorsOf, joinPath } from "../../base/paths.js";
import { isInText } from "../../model/facts.js";
import type { ImportRun, Module, ModuleSystem, Project } from "../language.js";

const IMPORT = /^from[ \t]+([\w.]+)[ \t]+import\b[ \t]*(\([^)]*\)|.*)|^import[ \t]+(.*)/gm;
const IMPORTED = /#.*|\bas\s+\w+|([\w.]+)/g;

interface Statement {
  start: number;
  specifier: string;
  names: { name: string; start: number }[];
}

function statementsIn(text: string): Statement[] {
  return [...text.matchAll(IMPORT)].flatMap(({ 0: whole, 1: specifier, 2: names, 3: modules, index: start }) => {
    const list = names ?? modules ?? "";
    const offset = start + whole.length - list.length;
    const listed = [...list.matchAll(IMPORTED)].flatMap(({ 1: name, index }) =>
      name ? { name, start: offset + index } : [],
    );
    return specifier
      ? { start, specifier, names: listed }
      : listed.map(({ name }) => ({ start, specifier: name, names: [] }));
  });
}

export function importRunner(project: Project, modules: () => ModuleSystem): (entry: string) => ImportRun {
  const { tree } = project;
  const known = new Map<string, { statement: Statement; module: Module }[]>();
  const importsOf = (path: string) =>
    remember(known, path, () => {
      const found = statementsIn(tree.text(path) ?? "").flatMap((statement) => {
        const lookup = modules().resolve(statement.specifier, path);
        return lookup.kind === "module" ? { statement, module: lookup.module } : [];
      });
      tree.expect(found.flatMap(({ module }) => module.files));
      return found;
    });

  /** Whether a module binds a name only after the statement at an offset. */
  function bindsLater(path: string, name: string, offset: number): boolean {
    const facts = project.factsOf(path);
    if (!facts || facts.scopes[0]?.open || facts.wildcards.some(({ start }) => start < offset)) return false;
    const bindings = facts.declarations.filter((each) => each.name === name && each.scope === 0);
    return bindings.length > 0 && bindings.every(({ start }) => start > offset);
  }

  const isCode = ([path, offset]: readonly [string, number]): boolean => {
    const facts = project.factsOf(path);
    return facts !== undefined && !isInText(facts, offset);
  };

  return (entry) => {
    const run: ImportRun = { cycles: [] };
    const started = new Set<string>();
    /** The modules that are running, outermost first, and the statement that each has reached. */
    const running = new Map<string, number>();
    const cycleFrom = (path: string) => [...running.keys()].slice([...running.keys()].indexOf(path));

    function load(path: string | undefined): void {
      if (!path?.endsWith(".py") || started.has(path)) return;
      // A folder without one is still part of the package around it.
      const packages = ancestorsOf(path.replace(/\/?__init__\.py$/, "")).filter((folder) => folder !== "");
      load(packages.map((folder) => joinPath(folder, "__init__.py")).find((parent) => tree.has(parent)));
      if (run.failure || started.size === started.add(path).size) return;
      for (const { statement, module } of importsOf(path)) {
        running.set(path, statement.start);
        if (!run.failure) execute(path, statement, module);
      }
      running.delete(path);
    }

    function execute(path: string, { names }: Statement, module: Module): void {
      const [target = ""] = module.files;
      load(target);
      const reached = running.get(target);
      if (reached !== undefined) run.cycles.push(cycleFrom(target));
      for (const { name, start } of names) {
        const submodule = modules().submodule?.(module, name, path);
        if (submodule) load(submodule.files[0]);
        else if (reached !== undefined && bindsLater(target, name, reached) && [...running].every(isCode))
          run.failure ??= { path, name, start, cycle: cycleFrom(target) };
      }
    }

    load(entry);
    return run;
  };
}
