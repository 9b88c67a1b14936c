import type { Traits } from "../languages/language.js";
import { type Expression, hasFlag, isCallable } from "../model/facts.js";
import type { Graph } from "./graph.js";
import { pointersClash } from "./indirection.js";
import { entitiesOf, type Meaning, NOT_KNOWN, type Outside } from "./meaning.js";
import type { Entity } from "./unit.js";

const PRIMITIVES = new Set(["string", "number", "boolean", "list", "map"]);
/** Values that can take on a named type of the same shape. */
const UNNAMED = new Set(["null", "function", "chan", "tuple", ...PRIMITIVES]);

const isScalar = (kind: string | undefined) => kind === "string" || kind === "number" || kind === "boolean";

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

/** Whether a value is only ever used as its own type or a supertype: no constructor or coercion converts it. */
export const convertsNothing = (traits: Traits): boolean => traits.overrides === "exact" && !traits.openNamespaces;

/** A function as a value: its parameters as one tuple, then its result. */
export function shapeOfFunction(graph: Graph, value: Meaning): readonly Meaning[] | undefined {
  if (value.kind === "instance" && value.type.kind === "class") {
    const [underlying, ...others] = graph.hierarchy.supertypes(value);
    return underlying?.kind === "outside" && others.length === 0 ? shapeOfFunction(graph, underlying) : undefined;
  }
  if (value.kind === "outside")
    return value.name === "function" && value.arguments.length === 2 ? value.arguments : undefined;
  const [entity, ...variants] = entitiesOf(value);
  const isMethodOfType = value.kind === "declared" && value.receiver?.kind === "declared";
  if (!entity?.declaration.parameters || !isCallable(entity.declaration) || variants.length > 0 || isMethodOfType)
    return undefined;
  const { unit, declaration } = entity;
  const evaluate = (type: Expression | undefined) => graph.evaluate(unit, declaration.body ?? declaration.scope, type);
  const tuple = (items: Meaning[]): Meaning => ({ kind: "outside", name: "tuple", arguments: items, isValue: true });
  const parameters = entity.declaration.parameters.map(({ passing, value }) =>
    passing === "rest" ? NOT_KNOWN : evaluate(value),
  );
  return [tuple(parameters), declaration.results === 0 ? tuple([]) : evaluate(declaration.value)];
}

/** The clashes that hold only where nothing converts: in type arguments, function types and outside types. */
function conflicts(graph: Graph, value: Meaning, expected: Meaning, traits: Traits, isTop: boolean): boolean {
  const anyClash = (mine: readonly Meaning[], theirs: readonly Meaning[]) =>
    mine.length === theirs.length &&
    mine.some((item, index) => clashes(graph, item, theirs[index] ?? NOT_KNOWN, traits, false));

  if (value.kind === "instance" && expected.kind === "instance") {
    if (value.type === expected.type) return anyClash(value.arguments, expected.arguments);
    const areConcrete = [value, expected].every(({ type }) => type.kind === "class" && type.name !== "");
    return (
      areConcrete &&
      graph.hierarchy.ancestry(value.type).isKnown &&
      !graph.hierarchy.isSubtype(value.type, expected.type)
    );
  }
  const wantedShape = shapeOfFunction(graph, expected);
  const shape = wantedShape && shapeOfFunction(graph, value);
  // A function type may return itself, so named ones are opened only at the top.
  if (shape && wantedShape)
    return (isTop || ![value, expected].some(({ kind }) => kind === "instance")) && anyClash(shape, wantedShape);
  if (value.kind !== "outside" || !value.isValue || value.name === "") return false;
  if (expected.kind === "instance") return !UNNAMED.has(value.name) && isPlainObject(expected.type);
  if (expected.kind !== "outside" || !expected.isValue || expected.name === "") return false;
  if (value.name === "tuple" || expected.name === "tuple") {
    const sizeOf = (type: Outside) => (type.name === "tuple" ? type.arguments.length : 1);
    if (sizeOf(value) !== sizeOf(expected)) return true;
  }
  if (value.name === expected.name) return anyClash(value.arguments, expected.arguments);
  const [has, wants] = [primitiveOf(value, traits), primitiveOf(expected, traits)];
  return isScalar(wants) && has !== wants && value.name !== "null";
}

/** Whether a value is plainly not of the type that is expected. Any doubt gives false. */
export function clashes(graph: Graph, given: Meaning, wanted: Meaning, traits: Traits, isTop = true): boolean {
  const [value, expected] = [unwrap(given, traits), unwrap(wanted, traits)];
  // Where types match by shape, one that is written in place may equal any other.
  const isUnnamed = (side: Meaning) => side.kind === "instance" && side.type.name === "";
  if (traits.interfaces === "implicit" && [value, expected].some(isUnnamed)) return false;
  if (convertsNothing(traits) && conflicts(graph, value, expected, traits, isTop)) return true;
  if (traits.openNamespaces && pointersClash(graph, value, expected)) return true;
  const [has, wants] = [primitiveOf(value, traits), primitiveOf(expected, traits)];
  if (has && wants) {
    const areNumeric = [has, wants].every((kind) => kind === "number" || kind === "boolean");
    return has !== wants && !areNumeric;
  }

  if (expected.kind === "instance" && isScalar(has)) {
    const isNominal = traits.overrides === "exact" && traits.interfaces === "declared" && !traits.openNamespaces;
    const demands = ({ declaration, name }: Entity) =>
      hasFlag(declaration, "required") && !traits.commonMembers.has(name);
    const isRecord = expected.type.kind === "interface" && expected.type.members.some(demands);
    return isPlainObject(expected.type) || isRecord || (isNominal && expected.type.kind === "enum");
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
