import { groupBy, unique } from "../../base/collections.js";
import { editAt } from "../../changes/symbols.js";
import { isVendored, roleOf } from "../../config/roles.js";
import { redeclared } from "../../languages/flaws.js";
import { LANGUAGES } from "../../languages/index.js";
import { type Flaw, hasFlag } from "../../model/facts.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import { unproven } from "../causes.js";
import { defineRule } from "../rule.js";

const flawsIn = (resolver: Resolver, file: SourceFile): Flaw[] => [
  ...(file.facts.flaws ?? []),
  ...(resolver.modules(file.language).flawsIn?.(file.path) ?? []),
  ...importedTwice(resolver, file),
];

/** A declaration beside the import of another of its name and kind, as when a move leaves its original behind. */
function importedTwice(resolver: Resolver, file: SourceFile): Flaw[] {
  const { traits, typing } = file.language;
  if (traits.overloads || traits.preprocessor || !typing.isEnforced(file.path)) return [];
  const isPlain = ({ declaration }: CodeSymbol) =>
    !hasFlag(declaration, "conditional") && !hasFlag(declaration, "export-only");
  return file.symbols.flatMap((imported) => {
    const { name, scope, value } = imported.declaration;
    // A macro that holds one of the two may keep it out of the builds that have the other.
    const all =
      imported.kind === "import" && isPlain(imported) && !file.scope(scope).open ? file.named(name, scope) : [];
    const owns = all.filter((each) => each.kind !== "import" && isPlain(each));
    const meant = owns.length > 0 && value?.kind === "reference" ? file.facts.references[value.index] : undefined;
    const targets = symbolsOf(meant && resolver.resolve(file, meant)).filter((each) => each.file !== file);
    const twins = owns.filter((own) => targets.some(({ kind }) => kind === own.kind));
    return twins.map(({ declaration }) => redeclared(declaration, targets[0]?.path));
  });
}

export const illFormedCode = defineRule({
  id: "ill-formed-code",
  summary: "An edit leaves code that parses, and that its language refuses.",
  details: [
    "| Language | Refuses |",
    "|---|---|",
    "| Go | An unused import or local, a missing `return` or one without its values, a `:=` with nothing new, a second declaration, a file in another package than its folder, a package that is called by its old name, an import from another's `internal` |",
    "| Java | A second declaration, a public type in a file of another name, a constructor of another name than its class, `this` or an instance member in a static method or class, a `final` field that a constructor leaves unset |",
    "| Python | `await` outside an `async def`, a use at run time of what is now imported only under `TYPE_CHECKING`, a use at import time before the definition, a `+=` on a name that its function does not otherwise bind |",
    "| TypeScript | `await` outside an `async` function, a second `const`, `let` or import of a name, a declaration beside the import of its like, a value that is now imported with `type`, a use at load time before a `const`, `let` or `class`, a subclass's constructor without `super` |",
    "| JavaScript | The same, and it suspects `require`, `module.exports` and `__dirname` in a file that became an ES module |",
    "| Rust | `.await` outside an `async` body, `self` in a function that takes none, a second function or type of a name, a declaration beside the import of its like |",
    "| C and C++ | An `#if`, `#else` or `#endif` without its partner, and it suspects an include guard that defines another name than it tests; a `goto` without its label; in C, a second body for a function; in C++, a local that a lambda uses and does not capture |",
    "| All but Go and Python | An assignment to a variable that became `const` or `final`, or lost its `mut`; in Java, to a local from within a lambda |",
    "| All but C and C++ | A `break` or `continue` that has lost its loop or its label |",
  ],
  limits:
    "Only the files that the patch touched, made ES modules or renamed a Go package for are judged, and of new files only those that are no tests.",
  mend: "Finish the edit, as the finding's help says.",
  example: `
@@ name.go
 package shop
 import "strings"
-func clean(name string) string { return strings.TrimSpace(name) }
+func clean(name string) string { return name }`,
  *check({ base, head, patch, graph }) {
    const touched = patch.files.flatMap(({ headPath }) => headPath ?? []);
    const rejudged = LANGUAGES.flatMap(({ rejudgedBy }) => rejudgedBy?.(base.tree, head.tree, touched) ?? []);
    for (const file of unique([...touched, ...rejudged]).flatMap(
      (path) => (!isVendored(path) && head.file(path)) || [],
    )) {
      const [twins, role] = [graph.twinsOf(file), roleOf(file.path, true)];
      if (role === "fixture" || (!twins && role !== "code")) continue;
      const flaws = flawsIn(head, file);
      const olds = groupBy(twins && flaws.length > 0 ? flawsIn(base, twins.before) : [], ({ message }) => message);
      for (const [message, alike] of groupBy(flaws, (flaw) => flaw.message)) {
        const old = olds.get(message) ?? [];
        for (const flaw of alike.length > old.length ? alike : []) {
          const wasThere = old.length > 0 && twins?.among(old, alike, flaw);
          if (wasThere || (flaw.needsTwin && (!twins || twins.isWritten(flaw.start)))) continue;
          const [cause, doubt] = [editAt(file, flaw.start), unproven(flaw.doubt)];
          yield { path: file.path, span: flaw, message, help: flaw.help, cause, doubt, isGeneral: true, weight: 0.9 };
        }
      }
    }
  },
});
