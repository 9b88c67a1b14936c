import type { SymbolChange } from "../changes/patch.js";
import { displayName } from "../changes/symbols.js";
import type { Entity } from "../graph/unit.js";
import { hasFlag, isCallable } from "../model/facts.js";
import { isDistinctive } from "../model/text.js";
import { type Context, defineRule, type Proposal } from "./rule.js";
import { unproven } from "./support/causes.js";
import { agreement, agreesFully, strictDisagreement } from "./support/shapes.js";

const isPrototype = ({ declaration }: Entity) => hasFlag(declaration, "prototype");
const isOutOfLine = ({ declaration }: Entity) => hasFlag(declaration, "out-of-line");
const isPrivate = ({ declaration }: Entity) => declaration.visibility === "file";

/** Whether one of the two declares what the other defines, going by their names. */
function arePartners(a: Entity, b: Entity): boolean {
  if (
    isPrototype(a) === isPrototype(b) ||
    displayName(a) !== displayName(b) ||
    a.kind === "macro" ||
    b.kind === "macro"
  )
    return false;
  if (a.isMember && !isOutOfLine(a) && !isOutOfLine(b)) return false;
  return (
    isCallable(a.declaration) === isCallable(b.declaration) && (a.path === b.path || !(isPrivate(a) || isPrivate(b)))
  );
}

export const mismatchedDefinition = defineRule({
  id: "mismatched-definition",
  summary: "A declaration and its definition, as in a header and its source, no longer agree.",
  limits: "A leftover prototype or stub that nothing needs is only suspected.",
  *check(context) {
    const { uses } = context;
    for (const unit of uses.units) {
      if (!unit.language.traits.openNamespaces && unit.language.family !== "c") continue;
      for (const name of uses.namesIn(unit)) {
        for (const entity of unit.named(name)) {
          const proposal = entity.isLocal ? undefined : examine(context, entity);
          if (proposal) yield proposal;
        }
      }
    }
  },
});

function examine(context: Context, own: Entity): Proposal | undefined {
  const { head, patch, uses } = context;
  const { language } = own.unit;
  const old = patch.predecessorOf(own);
  if (!old || old.name !== own.name) return undefined;
  const changes = uses.namesakes.changesNamed(own.name, language).filter(({ kind, before }) => {
    const couple = before && { own: old, model: before };
    const matched = couple && (language.traits.overloads ? agreesFully(couple) : agreement(couple) >= 0);
    return matched && ["signature", "type", "renamed", "removed"].includes(kind) && arePartners(old, couple.model);
  });
  const [change] = changes;
  const partners =
    change && uses.namesakes.declaredInHead(own.name, language)?.filter((other) => arePartners(own, other));
  if (!change?.before || !partners) return undefined;
  const was = { own: old, model: change.before };
  if (change.kind === "renamed" || change.kind === "removed") {
    const hasPartner = partners.some((model) => !language.traits.overloads || agreement({ own, model }) >= 0);
    return hasPartner ? undefined : abandoned(context, own, change);
  }
  const model = change.after;
  // When both were edited, the definition takes the blame.
  if (!model || !partners.includes(model) || (isPrototype(own) && patch.changesTo(own).length > 0)) return undefined;
  const problem = strictDisagreement(head, { own, model }, was);
  const fitsAnother = partners.some(
    (other) =>
      other !== model &&
      (isPrototype(own) || other.path !== own.path) &&
      !strictDisagreement(head, { own, model: other }, was),
  );
  if (!problem || fitsAnother) return undefined;
  const isLinked =
    own.isMember ||
    isDistinctive(own.name) ||
    own.path === model.path ||
    sees(context, own, model) ||
    sees(context, model, own);
  if (!isLinked) return undefined;
  return {
    path: own.path,
    span: own.declaration,
    message: `\`${displayName(own)}\` no longer matches its ${isPrototype(own) ? "definition" : "declaration"}: it ${problem.detail}`,
    help: `give it the signature at ${model.path}:${model.line}`,
    cause: change.cause,
    doubt: unproven(problem.doubt),
    weight: 0.9,
  };
}

const sees = ({ head }: Context, from: Entity, target: Entity) =>
  head.modules(from.unit.language).ambientFiles?.(from.path, target.name).includes(target.path) === true;

function abandoned(
  { patch, uses }: Context,
  own: Entity,
  { before, after, cause }: SymbolChange,
): Proposal | undefined {
  const ownerIsGone =
    before?.owner && before.owner.kind !== "extension" && before.isMember && !patch.successorOf(before.owner);
  if (ownerIsGone || hasFlag(own.declaration, "abstract") || (!own.isMember && !isDistinctive(own.name) && !after))
    return undefined;
  const isCalled = uses.namesakes
    .usesOf(own.name)
    .some(({ meaning }) => meaning.kind === "declared" && meaning.entities.includes(own));
  // A function may lose its prototype because only its own file needs it now.
  if (!after && !isPrototype(own) && !isOutOfLine(own) && (isCalled || patch.fileAtHead(own.path))) return undefined;
  const isBroken = isOutOfLine(own) || after !== undefined;
  const isStub = own.unit.lines.slice(own.declaration) === own.name;
  return {
    path: own.path,
    span: own.declaration,
    message: `the ${isPrototype(own) ? "definition" : "declaration"} of \`${displayName(own)}\` was ${after ? `renamed to \`${after.name}\`` : "removed"}`,
    help: after ? `rename this to \`${after.name}\`` : "remove this too",
    cause,
    doubt: unproven(isBroken ? undefined : isCalled ? "a macro or library may define it" : "nothing may need it"),
    edit: after && isStub ? { span: own.declaration, text: after.name } : undefined,
    weight: 0.85,
  };
}
