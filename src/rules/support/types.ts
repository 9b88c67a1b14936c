import type { Use } from "../../changes/uses.js";
import { entitiesOf, type Meaning, NOT_KNOWN } from "../../graph/meaning.js";
import { clashes, primitiveOf } from "../../graph/type-fit.js";
import { contains, type Span } from "../../model/text.js";
import type { CodeContext } from "../rule.js";

interface Pair {
  before: Meaning;
  after: Meaning;
}

/** A type of the base tree, as the head tree knows it. */
export function carriedOver({ patch }: CodeContext, value: Meaning): Meaning {
  if (value.kind !== "instance") return value;
  const type = patch.successorOf(value.type);
  return type ? { kind: "instance", type, arguments: [] } : NOT_KNOWN;
}

export function isSameType(a: Meaning, b: Meaning): boolean {
  if (a.kind === "instance" && b.kind === "instance") return a.type === b.type;
  return a.kind === "outside" && b.kind === "outside" && a.name === b.name;
}

/** Whether a value that suited the old type of a parameter is unlikely to suit the new one. */
export function isPlainlyAnotherType(
  context: CodeContext,
  use: Use,
  argument: Span,
  given: Pair,
  expected: Pair,
): boolean {
  const { traits } = use.unit.language;
  const old = carriedOver(context, expected.before);
  if (given.after.kind === "unknown")
    return !feedsOnChange(context, use, argument) && clashes(context.head, old, expected.after, traits);
  if (!isSameType(given.after, old) || isSameType(old, expected.after) || expected.after.kind === "unknown")
    return false;
  const [had, has] = [primitiveOf(old, traits), primitiveOf(expected.after, traits)];
  if (had !== undefined && had === has) return false;
  if (expected.after.kind !== "instance") return has !== undefined && had === undefined && old.kind === "outside";
  return old.kind === "outside" && had !== "number" && expected.after.type.kind === "class";
}

/** Whether the patch changed something that the argument is made from, and so perhaps its type. */
function feedsOnChange({ head, patch, uses }: CodeContext, { unit }: Use, argument: Span): boolean {
  return unit.facts.references
    .filter(({ start }) => contains(argument, start))
    .some((reference) => {
      const entities = entitiesOf(head.resolve(unit, reference));
      const isRewritten = entities.some(
        (entity) => entity.unit === unit && uses.twinsOf(unit)?.isWritten(entity.declaration.start),
      );
      return (
        isRewritten ||
        uses.namesakes.changesNamed(reference.name, unit.language).some(({ kind }) => kind === "type") ||
        entities.some((entity) => patch.changesTo(entity).length > 0)
      );
    });
}
