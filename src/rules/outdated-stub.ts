import type { SymbolChange } from "../changes/patch.js";
import { isOpenToSignals } from "../changes/signals/edits.js";
import { stubTwinOf } from "../changes/signals/relatives.js";
import { contentOf } from "../changes/signals/tokens.js";
import type { Entity, Unit } from "../graph/unit.js";
import type { Span } from "../model/text.js";
import { defineRule } from "./rule.js";

export const outdatedStub = defineRule({
  id: "outdated-stub",
  summary: "A declaration changed in a source file or in the `.pyi` or `.d.ts` beside it, and not in the other.",
  limits: "It compares names and parameter names, not types.",
  *check({ head, patch }) {
    for (const change of patch.symbols) {
      const entity = change.before ?? change.after;
      const path = entity && stubTwinOf(head.tree, entity.path);
      const twin = path && isOpenToSignals(head.tree, path) ? head.unit(path) : undefined;
      const gap = entity && twin && entity.kind !== "import" ? gapIn(twin, entity, change) : undefined;
      if (!gap || !entity || !twin) continue;
      yield {
        path: twin.path,
        span: gap.span,
        message: `this file ${gap.problem}, unlike \`${entity.path}\``,
        help: "make the two files agree",
        cause: change.cause,
        doubt: { gate: "contract", reason: "a stub may describe only part of its source" },
        weight: 0.9,
      };
    }
  },
});

function gapIn(twin: Unit, entity: Entity, { kind, after }: SymbolChange): { span: Span; problem: string } | undefined {
  const find = (like: Entity) =>
    twin.named(like.name).filter((other) => !other.isLocal && other.qualifiedName === like.qualifiedName);
  const [name, namesakes] = [`\`${entity.qualifiedName}\``, find(entity)];
  const [first] = namesakes;
  if (first && (kind === "removed" || kind === "renamed"))
    return { span: first.declaration, problem: `still declares ${name}` };
  if (first && after && kind === "signature") {
    const matches = (others: Entity[], like: Entity) =>
      others.some((other) => parametersOf(other) === parametersOf(like));
    const isBehind = matches(namesakes, entity) && !matches(namesakes, after);
    return isBehind
      ? { span: first.declaration, problem: `still gives ${name} the parameters \`(${parametersOf(entity)})\`` }
      : undefined;
  }
  if (
    first ||
    kind !== "added" ||
    entity.name.startsWith("_") ||
    (entity.declaration.visibility ?? "public") !== "public"
  )
    return undefined;
  const span = entity.owner ? find(entity.owner)[0]?.declaration : contentOf(twin.lines, 1);
  return span && { span, problem: `does not declare ${name}` };
}

const parametersOf = ({ declaration }: Entity): string =>
  (declaration.parameters ?? []).map(({ name }) => name).join(", ");
