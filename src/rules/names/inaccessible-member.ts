import { lostFriends } from "../../changes/differences.js";
import { editAt } from "../../changes/symbols.js";
import type { Use } from "../../graph/schema.js";
import { hasFlag } from "../../model/facts.js";
import type { Cause } from "../../model/report.js";
import { candidatesFor, mayUse } from "../../semantics/names/access.js";
import { type Resolved, symbolsOf, viaOf } from "../../semantics/names/binding.js";
import { canReach } from "../../semantics/names/reach.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { fitOfApplication } from "../../semantics/types/applications.js";
import { changeTo, unreachable } from "../causes.js";
import { type Context, defineRule } from "../rule.js";
import { gatedName } from "./gated-names.js";
import { usesAcrossModules } from "./other-modules.js";
import { traitsOutOfScope } from "./traits-out-of-scope.js";

export const inaccessibleMember = defineRule({
  id: "inaccessible-member",
  summary:
    "A declaration is not visible from a place that uses it, or the trait of a Rust method is not in scope there.",
  details: [
    "A Rust item that gains a `#[cfg]` is hidden from the code of its crate that stands under none. That is confirmed for `cfg(test)`, and otherwise suspected. So is a C declaration that went under an `#if`, where a file that tests the same condition uses it outside any.",
    "",
    "A Java class that went to another Maven module is hidden from the modules that do not depend on that one.",
  ],
  limits:
    "In C++, a use outside the friends that a class names is only suspected, since a macro or an alias may hide one. Through what type a protected member is used is not judged.",
  mend: "Go through what is still visible, or widen the declaration's visibility again.",
  example: `
@@ Tax.java
 class Tax {
-    static int rate() { return 20; }
+    private static int rate() { return 20; }
 }
@@ Cart.java
 class Cart {
     int due() { return Tax.rate(); }
 }`,
  *check(context) {
    for (const use of context.graph.uses) {
      const { file, reference, binding, before } = use;
      // In TypeScript, brackets are the sanctioned way around `private`.
      if (
        reference.lenient &&
        (!before || (file.language.checker && /^["'`]/.test(file.lines.text[reference.start - 1] ?? "")))
      )
        continue;
      const hidden = closedImport(context, use) ?? hiddenFrom(context.head, use);
      const symbol = hidden ?? (before && likelyHiddenFrom(context.head, use));
      // A name that is private to its file can be reached from another only by an export under some other name.
      if (!symbol || viaOf(binding).some(({ declaration }) => hasFlag(declaration, "export-only"))) continue;
      const cause = causeOf(context, use, symbol);
      if (!cause) continue;
      const { visibility } = symbol.declaration;
      const subject = `${symbol.kind === "constructor" ? "the constructor of " : ""}\`${reference.name}\``;
      const rival = hidden ? undefined : "a visible overload may take these arguments";
      const isShared = symbol.file.language.traits.friends && /\bfriend/i.test(symbol.owner?.text ?? "");
      yield {
        path: file.path,
        span: reference,
        message: `${subject} is ${visibility === "package" ? "package-private" : visibility}, and ${before ? "no longer" : "not"} visible here`,
        help: "use what is public instead, or widen its visibility",
        cause,
        doubt: unreachable(isShared ? "a friend may have access" : rival),
        weight: 0.85,
      };
    }
    yield* context.graph.uses.flatMap((use) => gatedName(context, use) ?? []);
    yield* usesAcrossModules(context);
    yield* traitsOutOfScope(context);
  },
});

/** The import or `mod` line that a use goes through, if the patch hid it from that use, or left it where a moved item was. */
function closedImport({ base, head }: Context, { file, binding, before }: Use): CodeSymbol | undefined {
  const [[gate], [old]] = [viaOf(binding), viaOf(before?.binding)];
  if (!gate || !before || !["declared", "module"].includes(before.binding.kind)) return undefined;
  const wasOpen = !old || canReach(base, old, before.file.path);
  return wasOpen && !canReach(head, gate, file.path) ? gate : undefined;
}

/** What a use means, if it may use none of the overloads that take its arguments. */
function hiddenFrom(resolver: Resolver, use: Resolved): CodeSymbol | undefined {
  const { file, reference, binding } = use;
  const isVisible = (symbol: CodeSymbol) => mayUse(resolver, symbol, file, reference);
  const named = symbolsOf(binding);
  if (!named.some(isVisible)) return named[0];
  const constructors = reference.call
    ? named.flatMap(({ members }) => members.filter(({ kind }) => kind === "constructor"))
    : [];
  // Where every class has a copy constructor, that may serve.
  const mayCopy = constructors.length > 0 && file.language.traits.friends && reference.call?.arguments.length === 1;
  if (mayCopy || [...named, ...constructors].every(isVisible)) return undefined;
  const candidates = candidatesFor(resolver, use);
  return candidates.some(isVisible) ? undefined : candidates[0];
}

/** The one overload that surely takes a call's arguments, if it is hidden and the visible ones only may take them. */
function likelyHiddenFrom(resolver: Resolver, { file, reference, binding }: Resolved): CodeSymbol | undefined {
  const isHidden = (symbol: CodeSymbol) => !mayUse(resolver, symbol, file, reference);
  if (!symbolsOf(binding).some(isHidden)) return undefined;
  const fitting = resolver.types.applications(file, reference).filter((each) => fitOfApplication(each).is === "yes");
  return fitting.every(({ symbol }) => isHidden(symbol)) ? fitting[0]?.symbol : undefined;
}

function causeOf(context: Context, { file, reference, before, isWritten }: Use, symbol: CodeSymbol): Cause | undefined {
  const { base, head, patch } = context;
  if (symbol.kind === "import")
    return changeTo(context, [symbol, ...symbolsOf(before?.binding)], ["visibility", "moved"])?.cause;
  if (!before) {
    const { overrides, friends } = file.language.traits;
    // Without a twin, it is judged only where nothing that we cannot see has a say in access.
    const isKnown =
      overrides === "exact" && !friends && head.hierarchy.ancestry(head.hierarchy.typeOf(symbol) ?? symbol).isComplete;
    return isWritten && isKnown ? editAt(file, reference.start) : undefined;
  }
  if (before.binding.kind !== "declared" || hiddenFrom(base, before)) return undefined;
  const change =
    changeTo(context, [...symbolsOf(before.binding), symbol], ["visibility", "export-dropped", "moved"]) ??
    changeTo(context, symbol.kind === "constructor" ? [symbol] : [], ["added"]) ??
    (symbol.owner &&
      patch
        .changesTo(symbol.owner)
        .find((each) => each.before && each.after && lostFriends(each.before, each.after).length > 0));
  return change?.cause ?? (before.file.path === file.path ? undefined : patch.causeForPath(before.file.path));
}
