import { displayName } from "../../changes/symbols.js";
import { carriedOver } from "../../graph/carried-types.js";
import { hasFlag } from "../../model/facts.js";
import { overrideFits } from "../../semantics/types/exceptions.js";
import { changeTo, unproven } from "../causes.js";
import { type Context, defineRule, type Proposal } from "../rule.js";
import { callsThatFollow, overridesThatFollow } from "./followers.js";
import { brokenImplicitImplementations } from "./implicit-interfaces.js";
import { newClashes } from "./new-clashes.js";
import { affectedOverrides } from "./overrides.js";
import { type Couple, looseDisagreement, modifierClash, strictDisagreement } from "./shapes.js";
import { skippedConstructors } from "./skipped-constructors.js";

/** Why a method may not override one whose parameters it has. */
function forbidden(context: Context, { own, model }: Couple, was: Couple) {
  if (hasFlag(model.declaration, "final")) return { detail: "overrides a `final` method", doubt: undefined };
  const lineage = [model, ...context.head.hierarchy.overridden(model)];
  const isBound = lineage.every(({ declaration }) => hasFlag(declaration, "non-virtual"));
  if (isBound && model.owner && context.head.hierarchy.ancestry(model.owner).isComplete && !own.name.startsWith("~")) {
    const doubt = hasFlag(own.declaration, "override") ? undefined : "it may never be called through its parent";
    return { detail: "overrides a method that is not `virtual`", doubt };
  }
  const clash = modifierClash({ own, model });
  if (clash && !modifierClash(was)) return { detail: clash, doubt: undefined };
  const fit = overrideFits(context.head, own, model);
  if (fit.is === "yes" || overrideFits(context.base, was.own, was.model).is !== "yes") return undefined;
  if (fit.is === "no") return { detail: fit.why, doubt: undefined };
  const reason = `the patch changed what \`${displayName(model)}\` throws, and ${fit.why}`;
  context.unchecked({ path: own.path, line: own.line, reason });
  return undefined;
}

/** Where nothing enforces a result's type: an override that still gives what its parent did. */
function oldResult({ base, head, patch }: Context, { own, model }: Couple, was: Couple) {
  if (own.file.language.typing.isEnforced(own.path) || !was.model.declaration.typeText) return undefined;
  const [types, given] = [head.types.in(own.file), head.types.declared(own)];
  const fitted = types.fit(given, carriedOver(patch, base.types.declared(was.model))).is === "yes";
  if (!fitted || types.fit(given, head.types.declared(model)).is !== "no") return undefined;
  return { detail: `still gives ${types.show(given)}`, doubt: "the language does not enforce declared types" };
}

export const mismatchedOverride = defineRule({
  id: "mismatched-override",
  summary: "An override, implementation or mock no longer has the signature of the method that it stands for.",
  details: [
    "It also finds what else a type's change breaks in its subtypes: a method that clashes with a new one of its name, a dataclass field that now follows one with a default, and a C++ constructor that initialises a base which it lost.",
  ],
  limits: "Types are compared only where the two sides spelled them alike before the patch.",
  mend: "Give the override the new signature, and decide what it does with each new parameter.",
  example: `
@@ Store.java
 interface Store {
-    void save(String cart);
+    void save(String cart, boolean force);
 }
@@ Disk.java
 class Disk implements Store {
     @Override public void save(String cart) {}
 }`,
  *check(context) {
    for (const { method, parents, was } of affectedOverrides(context)) {
      const model = was && context.patch.successorOf(was.model);
      if (!was || !model || !parents.includes(model)) continue;
      const { overrides, overloads } = method.file.language.traits;
      const ofParent = changeTo(context, [was.model], ["signature", "type"]);
      const change = ofParent ?? changeTo(context, [method], ["signature", "type", "visibility"]);
      const isMarked = hasFlag(method.declaration, "override");
      // Changing only the override is a choice, unless the compiler holds it to its parent.
      if (!change || (!ofParent && !isMarked && !hasFlag(model.declaration, "abstract"))) continue;
      const judge = (now: Couple) =>
        overrides !== "compatible"
          ? strictDisagreement(context.head, now, was)
          : looseDisagreement(was)
            ? undefined
            : looseDisagreement(now);
      const unlike = judge({ own: method, model });
      const problem =
        unlike ?? forbidden(context, { own: method, model }, was) ?? oldResult(context, { own: method, model }, was);
      const fitsAnother = () => parents.some((other) => other !== model && !judge({ own: method, model: other }));
      if (!problem || (unlike && overloads && fitsAnother())) continue;
      // An overload beside it may be the override now.
      const siblings = overloads
        ? (method.owner?.members ?? []).filter((other) => other !== method && other.name === method.name)
        : [];
      if (!isMarked && siblings.some((own) => !judge({ own, model }))) continue;
      const isWrapped = [method, model].some(({ declaration }) => hasFlag(declaration, "wrapped"));
      const isChoice = !ofParent && overrides === "compatible";
      const proposal: Proposal = {
        path: method.path,
        span: method.declaration,
        message: `\`${displayName(method)}\` no longer matches \`${displayName(model)}\`: it ${problem.detail}`,
        help: `give it the signature at ${model.path}:${model.line}`,
        cause: change.cause,
        doubt: unproven(
          problem.doubt ??
            (isWrapped
              ? "a decorator may change the signature"
              : isChoice
                ? "it may never be called through its parent"
                : undefined),
        ),
        weight: 0.9,
      };
      yield proposal;
      if (!unlike || proposal.doubt) continue;
      if (ofParent) {
        yield* callsThatFollow(context, method, model, proposal);
        yield* overridesThatFollow(context, method, model, proposal);
      } else yield* callsThatFollow(context, model, method, proposal);
    }
    for (const change of context.patch.symbols) yield* newClashes(context, change);
    yield* skippedConstructors(context);
    yield* brokenImplicitImplementations(context, "mismatched");
  },
});
