import { type Expression, hasFlag, isCallable, isData, isType } from "../model/facts.js";
import { bind } from "./binding.js";
import type { Graph } from "./graph.js";
import { instanceOfType } from "./hierarchy.js";
import { CIRCULAR, type Declared, type Instance, type Meaning, NOT_KNOWN, outsideName } from "./meaning.js";
import { signaturesOf } from "./signatures.js";
import type { Entity, Unit } from "./unit.js";

const outsideValue = (name: string, typeArguments: readonly Meaning[] = []): Meaning => ({
  kind: "outside",
  name,
  arguments: typeArguments,
  isValue: true,
});

const holdsValue = ({ declaration }: Entity) => isData(declaration) || hasFlag(declaration, "property");

const isCollection = (value: Meaning) => value.kind === "outside" && ["list", "map", "chan"].includes(value.name);

/** What smart pointers hold, for as long as that is of interest. */
function peeled(value: Meaning, unit: Unit, isWanted: (inner: Meaning) => boolean): Meaning {
  const inner = value.kind === "outside" && unit.language.traits.wrappers.has(value.name) && value.arguments[0];
  return inner && isWanted(inner) ? peeled(inner, unit, isWanted) : value;
}

function isSameValue(a: Meaning, b: Meaning): boolean {
  if (a.kind === "instance" && b.kind === "instance") return a.type === b.type;
  return a === b || (a.kind === "outside" && b.kind === "outside" && a.name === b.name);
}

/** The one value that all the bindings of a name agree on. A null among them only makes it optional. */
function agreed(values: Meaning[]): Meaning {
  const [first, ...others] = values.filter((value) => !(value.kind === "outside" && value.name === "null"));
  return first && first !== CIRCULAR && others.every((other) => isSameValue(first, other)) ? first : NOT_KNOWN;
}

/** Evaluates expressions as far as their types, from annotations, constructors, fields and return types. */
export class Values {
  private readonly pending = new Set<Entity>();

  constructor(private readonly graph: Graph) {}

  evaluate(unit: Unit, scope: number, expression: Expression | undefined): Meaning {
    return this.held(this.named(unit, scope, expression));
  }

  /** Like `evaluate`, but a variable or field stays itself. */
  named(unit: Unit, scope: number, expression: Expression | undefined): Meaning {
    const evaluate = (inner: Expression) => this.evaluate(unit, scope, inner);
    switch (expression?.kind) {
      case "reference": {
        const reference = unit.facts.references[expression.index];
        return reference ? this.graph.resolve(unit, reference) : NOT_KNOWN;
      }
      case "declaration":
        return { kind: "declared", entities: unit.entities.slice(expression.index, expression.index + 1) };
      case "instance":
        return this.instanceOf(
          this.orOutside(unit, this.withOrigin(unit, expression.of, evaluate(expression.of)), expression.of),
          expression.arguments?.map(evaluate) ?? [],
        );
      case "outside":
        return outsideValue(expression.name, expression.arguments?.map(evaluate));
      case "result":
        return (
          this.libraryResult(unit, expression.of) ??
          this.inferred(unit, expression.of, this.resultOf(evaluate(expression.of), unit))
        );
      case "parameter":
        return this.parameterOf(
          peeled(evaluate(expression.of), unit, () => true),
          expression.position,
        );
      case "element": {
        const of = peeled(evaluate(expression.of), unit, ({ kind }) => kind === "outside");
        const holder = of.kind === "instance" ? this.graph.hierarchy.supertypes(of).find(isCollection) : of;
        return (holder?.kind === "outside" && holder.arguments.at(expression.position ?? -1)) || NOT_KNOWN;
      }
      case "unwrapped": {
        const of = evaluate(expression.of);
        return of.kind === "outside" ? (of.arguments[0] ?? NOT_KNOWN) : of;
      }
      case "self":
      case "self-type":
      case "super":
        return this.enclosing(unit, scope, expression.kind);
      default:
        return NOT_KNOWN;
    }
  }

  /** A value of the type that `type` names. */
  instanceOf(type: Meaning, typeArguments: readonly Meaning[]): Meaning {
    if (type.kind === "outside")
      return type.isValue && typeArguments.length === 0 ? type : outsideValue(type.name, typeArguments);
    if (type.kind === "module" || type.kind === "super") return NOT_KNOWN;
    if (type.kind !== "declared") return type;
    const types = type.entities.filter(({ kind, declaration }) => isType(declaration) || kind === "enum-member");
    const entity = types.find(({ kind }) => kind !== "alias") ?? types[0];
    if (!entity || types.some(({ unit }) => unit !== entity.unit)) return NOT_KNOWN;
    const instance: Instance = { kind: "instance", type: entity, arguments: typeArguments };
    if (entity.kind !== "alias" || !entity.declaration.value) return instance;
    return agreed(types.map((alias) => this.substitute(this.declaredValue(alias), { ...instance, type: alias })));
  }

  /** Puts the type arguments of `holder` in place of its type parameters. */
  substitute(value: Meaning, holder: Instance | undefined): Meaning {
    if (!holder || holder.arguments.length === 0 || (value.kind !== "instance" && value.kind !== "outside"))
      return value;
    if (value.kind === "instance" && value.type.kind === "type-parameter") {
      const { owner } = value.type;
      if (owner !== holder.type && !(owner?.kind === "extension" && owner.name === holder.type.name)) return value;
      const given = holder.arguments[owner.members.filter(({ kind }) => kind === "type-parameter").indexOf(value.type)];
      return given && given.kind !== "unknown" ? given : value;
    }
    return { ...value, arguments: value.arguments.map((inner) => this.substitute(inner, holder)) };
  }

  /** What a variable holds or a function returns. */
  declaredValue(entity: Entity): Meaning {
    if (this.isPending(entity)) return NOT_KNOWN;
    const { unit, declaration } = entity;
    this.pending.add(entity);
    const value = this.evaluate(unit, declaration.body ?? declaration.scope, declaration.value);
    this.pending.delete(entity);
    return value.kind === "missing" ? NOT_KNOWN : value;
  }

  private isPending(entity: Entity): boolean {
    const isPending = this.pending.has(entity);
    if (isPending) this.graph.cuts += 1;
    return isPending;
  }

  /** A missing type remembers the name that failed, so that its members are not blamed too. */
  private withOrigin(unit: Unit, expression: Expression, meaning: Meaning): Meaning {
    const reference = expression.kind === "reference" ? unit.facts.references[expression.index] : undefined;
    return meaning.kind === "missing" && reference
      ? { ...meaning, origin: meaning.origin ?? { unit, reference } }
      : meaning;
  }

  /** Where no import names what a dependency supplies, a type that the repository has nowhere is a dependency's. */
  private orOutside({ language, path, facts }: Unit, type: Meaning, named: Expression): Meaning {
    if (type.kind !== "missing" || type.open.length === 0 || !language.traits.openNamespaces) return type;
    const name = named.kind === "reference" ? facts.references[named.index]?.name : undefined;
    if (name === undefined) return type;
    // A namesake that this file does not include may be the one that is meant, or may not.
    return this.graph.modules(language).distantFiles?.(path, name).length ? NOT_KNOWN : outsideName(name);
  }

  private held(meaning: Meaning): Meaning {
    if (meaning.kind === "outside") return meaning.isOpaque ? NOT_KNOWN : meaning;
    if (meaning.kind !== "declared" || !meaning.entities.some(holdsValue)) return meaning;
    const holders = meaning.entities.filter(holdsValue);
    const isRebound = meaning.entities.some(
      (entity) =>
        !holdsValue(entity) && entity.unit.language.traits.dynamic && !["interface", "alias"].includes(entity.kind),
    );
    const annotated = holders.filter(({ declaration }) => declaration.typeText);
    return isRebound ? NOT_KNOWN : this.valueThrough(meaning, annotated.length > 0 ? annotated : holders);
  }

  private valueThrough({ holder, receiver }: Declared, entities: readonly Entity[]): Meaning {
    const value = (entity: Entity) =>
      entity.declaration.value?.kind === "self" && entity.isMember && receiver?.kind === "instance"
        ? receiver
        : this.substitute(this.declaredValue(entity), holder);
    return agreed(entities.map(value));
  }

  private resultOf(callee: Meaning, { language }: Unit): Meaning {
    if (callee.kind === "outside") {
      if (callee.isValue) return (callee.name === "function" && callee.arguments.at(-1)) || NOT_KNOWN;
      if (language.traits.outsideStaysOutside) return outsideValue("");
      return /^[A-Z][a-z]/.test(callee.name) || language.traits.primitives.has(callee.name)
        ? outsideValue(callee.name)
        : NOT_KNOWN;
    }
    if (callee.kind !== "declared") return NOT_KNOWN;
    const functions = callee.entities.filter(({ declaration }) => isCallable(declaration));
    if (functions.length === 0) return this.instanceOf(callee, []);
    return functions.some(({ declaration }) => hasFlag(declaration, "wrapped"))
      ? NOT_KNOWN
      : this.valueThrough(callee, functions);
  }

  /** Where a function returns its own type parameter, the argument of that type says what it is. */
  private inferred(unit: Unit, callee: Expression, result: Meaning): Meaning {
    const reference = callee.kind === "reference" ? unit.facts.references[callee.index] : undefined;
    if (result.kind !== "instance" || result.type.kind !== "type-parameter" || !reference?.call) return result;
    const signature = signaturesOf(this.graph, this.graph.resolve(unit, reference)).find(
      ({ entity }) => entity === result.type.owner,
    );
    if (!signature) return result;
    const { entity, parameters, offset } = signature;
    const isResult = (value: Meaning) => isSameValue(value, result);
    for (const [argument, { value }] of bind(reference.call, parameters, offset).bound) {
      const expected = this.evaluate(entity.unit, entity.declaration.body ?? entity.declaration.scope, value);
      const position = expected.kind === "outside" ? expected.arguments.findIndex(isResult) : -1;
      if (!isResult(expected) && position < 0) continue;
      const given = this.evaluate(unit, reference.scope, argument.value);
      const isAlike = given.kind === "outside" && isSameValue(given, expected);
      const found = position < 0 ? given : isAlike ? given.arguments[position] : undefined;
      if (found?.kind === "instance") return found;
    }
    return result;
  }

  /** What a method of an outside collection or wrapper gives, where the language's table knows it. */
  private libraryResult(unit: Unit, callee: Expression): Meaning | undefined {
    const reference = callee.kind === "reference" ? unit.facts.references[callee.index] : undefined;
    const gives = reference?.receiver && unit.language.traits.libraryMethods.get(reference.name);
    if (!reference || !gives || this.graph.resolve(unit, reference).kind === "declared") return undefined;
    const on = peeled(this.evaluate(unit, reference.scope, reference.receiver), unit, ({ kind }) => kind === "outside");
    if (on.kind === "instance" && gives === "same" && unit.language.traits.universalMembers.has(reference.name))
      return on;
    if (on.kind !== "outside" || !on.isValue) return undefined;
    return gives === "same" ? on : (on.arguments.at(gives === "first" ? 0 : -1) ?? NOT_KNOWN);
  }

  private parameterOf(callee: Meaning, position: number): Meaning {
    if (callee.kind === "outside") return (callee.name === "tuple" && callee.arguments[position]) || NOT_KNOWN;
    // A value whose type is built from positions holds what it was given.
    if (callee.kind === "instance") {
      const { unit, declaration } = callee.type;
      const held = this.evaluate(
        unit,
        declaration.body ?? declaration.scope,
        declaration.parameters?.[position]?.value,
      );
      return held.kind === "missing" ? NOT_KNOWN : this.substitute(held, callee);
    }
    const expected = signaturesOf(this.graph, callee).map(({ entity, parameters, offset }) => {
      const parameter = parameters[position - offset];
      const { body, scope } = entity.declaration;
      return parameter?.passing === "rest" ? NOT_KNOWN : this.evaluate(entity.unit, body ?? scope, parameter?.value);
    });
    const value = agreed(expected);
    return value.kind === "missing" ? NOT_KNOWN : value;
  }

  private enclosing(unit: Unit, scope: number, kind: "self" | "self-type" | "super"): Meaning {
    const body = unit.scopesFrom(scope).find((index) => unit.scope(index).kind === "members");
    const owner = body === undefined ? undefined : unit.ownerOf(body);
    if (!owner || this.isPending(owner)) return NOT_KNOWN;
    if (owner.kind === "extension") this.pending.add(owner);
    const type = owner.kind === "extension" ? this.graph.hierarchy.extended(owner) : owner;
    this.pending.delete(owner);
    if (!type) return NOT_KNOWN;
    if (kind === "self-type") return { kind: "declared", entities: [type] };
    return kind === "self" ? instanceOfType(type) : { kind: "super", type };
  }
}
