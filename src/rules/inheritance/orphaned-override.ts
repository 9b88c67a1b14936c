import { contains } from "../../base/text.js";
import { displayName, editAt, fateOf } from "../../changes/symbols.js";
import { hasFlag } from "../../model/facts.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { changeTo, unproven, unreachable } from "../causes.js";
import { type Context, defineRule, type Proposal } from "../rule.js";
import { callsThatFollow } from "./followers.js";
import { orphanedAttributes } from "./orphaned-attributes.js";
import { affectedOverrides } from "./overrides.js";
import { agreement, takesSameTypes } from "./shapes.js";

export const orphanedOverride = defineRule({
  id: "orphaned-override",
  summary: "A method overrode one that was renamed or removed, and now overrides nothing.",
  limits:
    "Where the parent was removed and nothing marks the method as an override, it is only suspected. So is an attribute that a subclass sets under its old name.",
  mend: "Rename the method as its parent was renamed. If the parent is gone, remove the method or its override mark.",
  example: `
@@ store.py
 class Store:
-    def save(self, cart):
+    def persist(self, cart):
         raise NotImplementedError
@@ disk.py
 from store import Store
 class Disk(Store):
     def save(self, cart):
         print(cart)`,
  *check(context) {
    const { patch, graph } = context;
    yield* orphanedAttributes(context);
    for (const { method, inherited, parents, was, isNew } of affectedOverrides(context)) {
      const isMarked = hasFlag(method.declaration, "override");
      const successor = was && patch.successorOf(was.model);
      const { overloads, universalMembers } = method.file.language.traits;
      // What stood beside its parent in the base is another overload, however like it.
      const isOverload = (model: CodeSymbol) => was && patch.predecessorOf(model)?.owner === was.model.owner;
      const hasParent =
        overloads && successor?.name !== method.name
          ? parents.some(
              (model) =>
                agreement({ own: method, model }) >= 0 &&
                (takesSameTypes(context.head, { own: method, model }) || !isOverload(model)),
            )
          : inherited.kind !== "missing";
      if (
        hasParent ||
        inherited.kind === "unknown" ||
        inherited.kind === "external" ||
        universalMembers.has(method.name)
      )
        continue;
      if (inherited.kind === "missing" && inherited.origin) continue;
      const [gap] = inherited.kind === "missing" ? inherited.open : [];
      const common = { path: method.path, span: method.declaration, weight: 0.9 };
      const change = was && changeTo(context, [was.model], ["renamed", "removed", "moved"]);
      if (!was || !change || was.own.name !== method.name) {
        const isWritten =
          isNew ||
          patch.predecessorOf(method)?.name !== method.name ||
          (was && changeTo(context, method.owner ? [method.owner] : [], ["supertypes"]));
        if (!isMarked || !isWritten || inherited.kind !== "missing" || gap) continue;
        const cause = changeTo(context, [method], ["renamed"])?.cause ?? editAt(method.file, method.declaration.start);
        yield {
          ...common,
          message: `\`${method.name}\` overrides nothing`,
          help: "give it the name of the method that it should override",
          cause,
        };
        continue;
      }
      const newName = change.kind === "renamed" ? change.after?.name : undefined;
      const hasHeir = newName !== undefined && method.owner?.members.some(({ name }) => name === newName);
      const isRewritten =
        patch.changesTo(method).length > 0 || (method.owner && changeTo(context, [method.owner], ["supertypes"]));
      const isStillCalled = graph
        .usesOf(method.name)
        .some(({ binding }) => binding.kind === "declared" && binding.symbols.includes(method));
      if (
        !isMarked &&
        (hasHeir || (!newName && (isRewritten || isStillCalled || !patch.successorOf(was.model.owner ?? was.model))))
      )
        continue;
      const isKeptOnPurpose =
        !isMarked && isStillCalled && newName !== undefined && callsParentAnew(context, method, newName);
      const isOurs = gap === undefined || (newName !== undefined && !hasFlag(was.model.declaration, "override"));
      if (!isOurs && hasFlag(was.model.declaration, "override")) continue;
      const proposal: Proposal = {
        ...common,
        message: `\`${method.name}\` no longer overrides anything: \`${displayName(was.model)}\` was ${fateOf(change)}`,
        help: newName ? `rename it to \`${newName}\`` : "remove it, or call it from somewhere",
        cause: change.cause,
        doubt:
          unreachable(isOurs ? undefined : `${gap} may declare it`) ??
          unproven(isMarked || (newName && !isKeptOnPurpose) ? undefined : "it may be of use on its own"),
        edit:
          newName && !hasHeir && method.file.lines.slice(method.declaration) === method.name
            ? { span: method.declaration, text: newName }
            : undefined,
      };
      yield proposal;
      if (newName && !hasHeir && change.after && !proposal.doubt)
        yield* callsThatFollow(context, method, change.after, proposal);
    }
  },
});

/** The patch made the method call its parent by the new name, and so saw it and left it its own. */
const callsParentAnew = ({ graph }: Context, { file, declaration }: CodeSymbol, newName: string): boolean =>
  graph
    .usesOf(newName)
    .some((use) => use.file === file && use.isWritten && contains(declaration.extent, use.reference.start));
