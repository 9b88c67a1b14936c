import { remember, unique } from "../../base/collections.js";
import { editAt } from "../../changes/symbols.js";
import { roleOf } from "../../config/roles.js";
import type { ImportRun } from "../../languages/language.js";
import type { SourceFile } from "../../semantics/source-file.js";
import { unreachable } from "../causes.js";
import { type Context, defineRule, type Proposal } from "../rule.js";

export const circularImport = defineRule({
  id: "circular-import",
  summary:
    "An import that the patch wrote closes a cycle that Go forbids, or in which Python asks for a name too early.",
  limits:
    "In Python, only imports that run unconditionally count. " +
    "It is confirmed there if the cycle raises whichever of its modules is imported first, and otherwise suspected.",
  mend: "Move the name to a module outside the cycle, or import it inside the function that needs it.",
  example: `
@@ tax.py
+from cart import Cart
 RATE = 1.2
@@ cart.py
 from tax import RATE
 class Cart: ...`,
  *check(context) {
    const found = new Map<string, Proposal>();
    for (const { headPath } of context.patch.files) {
      const file = headPath === undefined ? undefined : context.head.file(headPath);
      for (const proposal of file ? [...forbiddenCycles(context, file), ...cyclesThrough(context, file)] : [])
        remember(found, `${proposal.path} ${proposal.span.start}`, () => proposal);
    }
    yield* found.values();
  },
});

function* forbiddenCycles({ base, head, graph }: Context, file: SourceFile): Iterable<Proposal> {
  const { cycleThrough } = head.modules(file.language);
  if (!cycleThrough || roleOf(file.path, true) === "fixture") return;
  const old = graph.twinsOf(file)?.before;
  const staysPut = old && base.modules(file.language).idOf(old.path) === head.modules(file.language).idOf(file.path);
  for (const reference of file.facts.references) {
    const { usage, name, start } = reference;
    if (usage !== "module" || (staysPut && old.referencesTo(name).some((each) => each.usage === usage))) continue;
    const cycle = cycleThrough(file.path, name);
    if (!cycle) continue;
    yield {
      path: file.path,
      span: reference,
      message: `this import closes a cycle: ${cycle.map((folder) => folder || ".").join(" -> ")}`,
      help: "move what both need to a package outside the cycle",
      cause: editAt(file, start),
      weight: 0.9,
    };
  }
}

function* cyclesThrough({ base, head, patch, graph }: Context, file: SourceFile): Iterable<Proposal> {
  const [runBefore, runAfter] = [base, head].map((side) => side.modules(file.language).runImports);
  if (!runBefore || !runAfter) return;
  const twins = graph.twinsOf(file);
  const written = file.facts.references.find((reference) => {
    const { usage, scope, start, name } = reference;
    const isImport = scope === 0 && name !== "" && (usage === "module" || usage === "import");
    return isImport && (!twins || twins.isWritten(start)) && head.resolve(file, reference).kind !== "external";
  });
  if (!written) return;
  const runs = new Map<string, ImportRun>();
  const failureFrom = (entry: string) => remember(runs, entry, () => runAfter(entry)).failure;
  const cycles = runAfter(file.path).cycles.filter((cycle) => cycle.includes(file.path));
  const raisedBefore = (path: string) => {
    const old = patch.basePathOf(path);
    return old !== undefined && runBefore(old).failure !== undefined;
  };
  const failures = unique(cycles.flat()).flatMap((entry) => {
    const failure = failureFrom(entry);
    return failure?.cycle.includes(file.path) && !raisedBefore(entry) ? failure : [];
  });
  // One cycle may raise at several places, by where it is entered, and one edit mends them all.
  const failure = failures.find(({ path }) => path === file.path) ?? failures[0];
  if (!failure) return;
  const { path, name, start, cycle } = failure;
  const safeEntry = cycle.find((entry) => !failureFrom(entry));
  yield {
    path,
    span: { start, end: start + name.length },
    message: `\`${name}\` is imported before ${cycle[0]} defines it: ${[...cycle, cycle[0]].join(" -> ")}`,
    help: "move the name out of the cycle, or import it where it is used",
    cause: editAt(file, written.start),
    doubt: unreachable(safeEntry && `it works if ${safeEntry} is imported first`),
    weight: 0.9,
  };
}
