import type { Span } from "../../base/text.js";
import type { SymbolChange } from "../../changes/patch.js";
import { isOpenToSignals } from "../../changes/signals/edits.js";
import { stubTwinOf } from "../../changes/signals/relatives.js";
import { contentOf } from "../../changes/signals/tokens.js";
import { roleOf } from "../../config/roles.js";
import { isData } from "../../model/facts.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import { isStubFile } from "../causes.js";
import { defineRule } from "../rule.js";

export const outdatedStub = defineRule({
  id: "outdated-stub",
  summary: "A declaration changed in a source file or in the `.pyi` or `.d.ts` beside it, and not in the other.",
  details: [
    "Pairs a `.pyi` with the `.py` beside it, and a `.d.ts`, `.d.mts` or `.d.cts` with its JavaScript, in both directions. It is `suspected` when one side still declares what the other removed or renamed, keeps the old parameter names, or lacks a new public declaration. Types are not compared, and a `.pyi` may drop what it likes.",
  ],
  limits: "It compares names and parameter names, not types.",
  mend: "Make the same edit in the other file, or generate the stub again.",
  example: `
@@ tax.py
-def gross(net):
+def gross(net, rate=1.2):
     return net * 1.2
@@ tax.pyi
 def gross(net: float) -> float: ...`,
  *check({ head, patch }) {
    for (const change of patch.symbols) {
      const symbol = change.before ?? change.after;
      const path = symbol && stubTwinOf(head.tree, symbol.path);
      const twin = path && isOpenToSignals(head.tree, path) ? head.file(path) : undefined;
      const gap = symbol && twin && symbol.kind !== "import" ? gapIn(twin, symbol, change) : undefined;
      if (!gap || !symbol || !twin || roleOf(twin.path, true) === "fixture") continue;
      // A stub may leave out whatever it likes.
      if (change.kind === "removed" && isStubFile(symbol.path)) continue;
      // One of several overloads went.
      if (change.kind === "removed" && namesakesIn(head.file(symbol.path), symbol).length > 0) continue;
      // It may also spell out what a class of the source inherits, or is given as it runs.
      if (change.kind === "added" && isStubFile(symbol.path) && isData(symbol.declaration)) continue;
      // Code that is not typed has no place for a mere type.
      const isMereType = symbol.kind === "alias" || symbol.kind === "interface";
      if (change.kind === "added" && isMereType && !isStubFile(twin.path)) continue;
      yield {
        path: twin.path,
        span: gap.span,
        message: `this file ${gap.problem}, unlike \`${symbol.path}\``,
        help: "make the two files agree",
        cause: change.cause,
        doubt: { gate: "contract", reason: "a stub may describe only part of its source" },
        weight: 0.9,
      };
    }
  },
});

const namesakesIn = (file: SourceFile | undefined, like: CodeSymbol): CodeSymbol[] =>
  (file?.named(like.name) ?? []).filter((other) => !other.isLocal && other.qualifiedName === like.qualifiedName);

function gapIn(
  twin: SourceFile,
  symbol: CodeSymbol,
  { kind, after }: SymbolChange,
): { span: Span; problem: string } | undefined {
  const [name, namesakes] = [`\`${symbol.qualifiedName}\``, namesakesIn(twin, symbol)];
  const [first] = namesakes;
  if (first && (kind === "removed" || kind === "renamed"))
    return { span: first.declaration, problem: `still declares ${name}` };
  if (first && after && kind === "signature") {
    const matches = (others: CodeSymbol[], like: CodeSymbol) =>
      others.some((other) => parametersOf(other) === parametersOf(like));
    const isBehind = matches(namesakes, symbol) && !matches(namesakes, after);
    return isBehind
      ? { span: first.declaration, problem: `still gives ${name} the parameters \`(${parametersOf(symbol)})\`` }
      : undefined;
  }
  if (
    first ||
    kind !== "added" ||
    symbol.name.startsWith("_") ||
    (symbol.declaration.visibility ?? "public") !== "public"
  )
    return undefined;
  // A type that the file only imports has its members elsewhere.
  const holder = symbol.owner && namesakesIn(twin, symbol.owner).find((each) => each.kind !== "import");
  const span = symbol.owner ? holder?.declaration : contentOf(twin.lines, 1);
  return span && { span, problem: `does not declare ${name}` };
}

const parametersOf = ({ declaration }: CodeSymbol): string =>
  (declaration.parameters ?? []).map(({ name }) => name).join(", ");
