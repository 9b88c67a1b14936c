import type { Traits } from "../languages/language.js";
import type { Graph } from "./graph.js";
import type { Meaning } from "./meaning.js";
import type { Entity } from "./unit.js";

const PRIMITIVES = new Set(["string", "number", "boolean", "list", "map"]);

/** Which of the kinds that every language has a value is of. */
export function primitiveOf(value: Meaning, traits: Traits): string | undefined {
  if (value.kind !== "outside" || !value.isValue) return undefined;
  return traits.primitives.get(value.name) ?? (PRIMITIVES.has(value.name) ? value.name : undefined);
}

function unwrap(value: Meaning, traits: Traits): Meaning {
  const inner = value.kind === "outside" && traits.wrappers.has(value.name) ? value.arguments[0] : undefined;
  return inner ? unwrap(inner, traits) : value;
}

/** A type with a body of its own, which a literal cannot be, and which nothing converts to unasked. */
function isPlainObject(type: Entity): boolean {
  const converts = type.unit.language.traits.openNamespaces && type.members.some(({ kind }) => kind === "constructor");
  return type.kind === "class" && type.members.length > 0 && !converts;
}

/** Whether a value is plainly not of the type that is expected. Any doubt gives false. */
export function clashes(graph: Graph, given: Meaning, wanted: Meaning, traits: Traits): boolean {
  const [value, expected] = [unwrap(given, traits), unwrap(wanted, traits)];
  const [has, wants] = [primitiveOf(value, traits), primitiveOf(expected, traits)];
  if (has && wants) {
    const areNumeric = [has, wants].every((kind) => kind === "number" || kind === "boolean");
    return has !== wants && !areNumeric;
  }
  const isScalar = (kind: string | undefined) => kind === "string" || kind === "number" || kind === "boolean";
  if (expected.kind === "instance" && isScalar(has)) {
    const isNominal = traits.overrides === "exact" && traits.interfaces === "declared" && !traits.openNamespaces;
    return isPlainObject(expected.type) || (isNominal && expected.type.kind === "enum");
  }
  if (value.kind !== "instance" || value.type.kind === "type-parameter") return false;
  const { isComplete, isKnown } = graph.hierarchy.ancestry(value.type);
  if (wants) return isScalar(wants) && isComplete && isPlainObject(value.type);
  if (expected.kind !== "instance" || !isKnown) return false;
  const isStructural =
    expected.type.kind === "interface" &&
    (traits.interfaces === "implicit" || traits.overrides !== "exact" || traits.extendsOutsideTypes);
  const isNamed = isPlainObject(expected.type) || expected.type.kind === "enum" || expected.type.kind === "interface";
  return isNamed && !isStructural && !graph.hierarchy.isSubtype(value.type, expected.type);
}
