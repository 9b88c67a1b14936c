import { newBounds } from "../../changes/differences.js";
import { displayName, editAt } from "../../changes/symbols.js";
import { NO_TWIN } from "../../changes/twins.js";
import type { Use } from "../../graph/schema.js";
import type { Usage } from "../../languages/typing.js";
import { type Expression, isType } from "../../model/facts.js";
import { allOf, anyOf, type Fit, no, YES } from "../../model/types.js";
import { isTypeName, type Resolved, symbolsOf, type Type } from "../../semantics/names/binding.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import { exceptionsFit } from "../../semantics/types/exceptions.js";
import { changeTo, isNewTestInput, unproven } from "../causes.js";
import { type Context, defineRule, type Proposal } from "../rule.js";
import { needlessCatches } from "./needless-catches.js";
import { refusedAssignments } from "./refused-assignments.js";

export const mismatchedForm = defineRule({
  id: "mismatched-form",
  summary: "A use no longer suits a declaration's modifiers, receiver, type parameters, checked exceptions or slots.",
  limits:
    "TypeScript's compiler judges these under other rules. " +
    "A Rust method that now moves its receiver is suspected or unchecked. " +
    "A `catch` whose exception is no longer thrown is unchecked where a library's method may throw it.",
  mend: "Write the use as the declaration now asks.",
  example: `
@@ src/lib.rs
 pub struct Till(u8);
 impl Till {
-    pub fn total(&self) -> u8 { self.0 }
+    pub fn total(&mut self) -> u8 { self.0 }
 }
 pub fn due(till: &Till) -> u8 { till.total() }`,
  *check(context) {
    for (const use of context.graph.uses) {
      const { file, reference, binding, before } = use;
      const change =
        file.language.typing.admits &&
        changeTo(context, symbolsOf(binding), reference.form?.isThrown ? ["signature", "supertypes"] : ["signature"]);
      if (!change) yield* editedAmiss(context, use);
      // A lone name among a macro's tokens is more often a type than a value.
      if (!change?.after || (reference.lenient && !reference.call && isType(change.after.declaration))) continue;
      const fit = fitOf(context.head, use);
      const givesTypes = reference.usage !== "import" && (reference.call || reference.form?.typeArguments);
      const bounds = change.before && givesTypes && !use.isWritten ? newBounds(change.before, change.after) : [];
      if (bounds.length > 0) {
        const reason = `\`${displayName(change.after)}\` now asks its type arguments for \`${bounds.join("`, `")}\`, which is not checked`;
        context.unchecked({ path: file.path, line: file.lines.lineAt(reference.start), reason });
      }
      const old = before?.binding.kind === "declared" ? fitOf(context.base, before) : undefined;
      // Where only a run can fail, new code may mean to, as a test does.
      if (fit.is === "yes" || fit.is === old?.is || (!old && file.language.traits.dynamic)) continue;
      if (fit.is === "maybe") {
        const reason = `the patch ${change.cause.summary}, and ${fit.why}`;
        if (old?.is === "yes") context.unchecked({ path: file.path, line: file.lines.lineAt(reference.start), reason });
        continue;
      }
      const inMacro = reference.lenient ? "a macro may give it another meaning" : undefined;
      yield {
        path: file.path,
        span: reference,
        message: `\`${displayName(change.after)}\` now ${fit.why}`,
        help: `write this as ${change.after.path}:${change.after.line} asks`,
        cause: change.cause,
        doubt: unproven(fit.doubt ?? (old ? inMacro : NO_TWIN)),
        isGeneral: true,
        weight: 0.9,
      };
    }
    yield* needlessCatches(context);
    yield* refusedAssignments(context);
  },
});

/** A use that lost what permitted it, or that was written for a change which the patch did not get to. */
function* editedAmiss({ base, head, patch }: Context, use: Use): Iterable<Proposal> {
  const { file, reference, binding, before } = use;
  const [symbol] = symbolsOf(binding);
  if (
    !symbol ||
    !patch.fileAtHead(file.path) ||
    !file.language.typing.admits ||
    file.language.traits.dynamic ||
    reference.lenient ||
    isNewTestInput(use)
  )
    return;
  // A local of a constant's own block has its value at compile time.
  if (symbol.isLocal && reference.form?.isConstant) return;
  // What is read as a value among a macro's arguments may be a type.
  if (isType(symbol.declaration) && reference.space === "value" && !reference.call) return;
  const fit = fitOf(head, use);
  if (fit.is !== "no" || fit.doubt) return;
  const old = before?.binding.kind === "declared" ? fitOf(base, before).is : undefined;
  if (old === "no" || (old !== "yes" && !use.isWritten)) return;
  yield {
    path: file.path,
    span: reference,
    message: `\`${displayName(symbol)}\` ${fit.why}`,
    help: `change ${symbol.path}:${symbol.line} to suit this use, or write the use as it asks`,
    cause: editAt(file, reference.start),
    doubt: unproven(old === "yes" ? undefined : NO_TWIN),
    isGeneral: true,
  };
}

function fitOf(resolver: Resolver, use: Resolved): Fit {
  const usage = usageOf(resolver, use);
  const fits = symbolsOf(use.binding).map((symbol) =>
    allOf([
      use.file.language.typing.admits?.(symbol, usage) ?? YES,
      exceptionsFit(resolver, symbol, use),
      sealFits(resolver, symbol, usage),
    ]),
  );
  return anyOf(fits, fits[0]);
}

function sealFits(resolver: Resolver, { file, declaration }: CodeSymbol, { heir }: Usage): Fit {
  const { permits, scope } = declaration;
  if (!permits || !heir) return YES;
  const mayBeHeir = (each: Expression) => (symbolsOf(resolver.denote(file, scope, each))[0] ?? heir) === heir;
  const isPermitted = permits.length > 0 ? permits.some(mayBeHeir) : file.symbols.some((each) => each === heir);
  return isPermitted ? YES : no(`is \`sealed\`, and does not permit \`${heir.name}\``);
}

function usageOf(resolver: Resolver, use: Resolved): Usage {
  const { file, reference, binding } = use;
  const { hierarchy } = resolver;
  const within = file.scopesFrom(reference.scope).flatMap((scope) => file.ownerOf(scope) ?? []);
  const [member] = symbolsOf(binding);
  const holder = member && hierarchy.typeOf(member);
  const mayInherit = (type: CodeSymbol | undefined) =>
    !type || !holder || hierarchy.isSubtype(type, holder) || !hierarchy.ancestry(type).isComplete;
  const isThis = (type: Expression) =>
    type.kind === "instance" && type.of.kind === "reference" && file.facts.references[type.of.index] === reference;
  const extendsIt = ({ declaration, kind }: CodeSymbol) =>
    kind !== "type-parameter" && declaration.supertypes?.some(isThis);
  return {
    reference,
    within,
    isOnType: binding.kind === "declared" && reference.receiver !== undefined && isTypeName(binding.receiver),
    heir: member && isType(member.declaration) ? file.symbols.find(extendsIt) : undefined,
    isInHeir: within.some((each) => each.isMember && mayInherit(hierarchy.typeOf(each))),
    ...receiverOfCall(resolver, use),
  };
}

function receiverOfCall(resolver: Resolver, { file, reference, binding }: Resolved) {
  const holders: Type[] = [];
  let root: CodeSymbol | undefined;
  const isOnValue = reference.call && binding.kind === "declared" && !isTypeName(binding.receiver);
  for (let holder = isOnValue ? reference.receiver : undefined; holder; ) {
    holders.push(resolver.types.of(file, reference.scope, holder));
    const name = holder.kind === "reference" ? file.facts.references[holder.index] : undefined;
    holder = name?.space === "data" ? name.receiver : undefined;
    if (name && !holder) [root] = symbolsOf(resolver.resolve(file, name));
  }
  return { holders, root };
}
