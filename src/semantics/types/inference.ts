/**
 * Works out the type of an expression, on demand and from what is near it: annotations, the values of locals, the
 * results of calls and the language's operators. Types flow inward too, from a callee to a lambda's parameters. What
 * would need a trait solver or the instantiation of a template is unknown.
 */

import { LRUCache } from "lru-cache";
import { remember } from "../../base/collections.js";
import {
  type Expression,
  hasFlag,
  isCallable,
  isData,
  isType,
  type Obligation,
  type Reference,
} from "../../model/facts.js";
import { argumentOf, argumentsOf, builtin, INVALID, isBuiltin, isNominal, UNKNOWN_TYPE } from "../../model/types.js";
import { type Binding, CIRCULAR, type Declared, symbolsOf, type Type, UNDECIDED } from "../names/binding.js";
import type { Application, Resolver, Types } from "../resolver.js";
import type { CodeSymbol, SourceFile } from "../source-file.js";
import { applicationsOf, chosenAmong, functionNamed, parameterType } from "./applications.js";
import { dutiesOf } from "./contracts.js";
import { externalResult, externalType, throughWildcard, typeNamed, undeclaredType } from "./externals.js";
import { Comparison } from "./fit.js";
import { asMemberOf, byPosition, lineageOf, nominal, substitute, variablesAround, variablesOf } from "./generics.js";
import { signaturesOf } from "./signatures.js";
import { stubOf } from "./stubs.js";
import { TypeMemory } from "./type-memory.js";

const DEEP = 40;

const holdsValue = ({ declaration, kind }: CodeSymbol) =>
  isData(declaration) ||
  hasFlag(declaration, "property") ||
  (kind === "enum-member" && hasFlag(declaration, "static") && declaration.value !== undefined);

const referenceIn = (file: SourceFile, expression: Expression | undefined): Reference | undefined =>
  expression?.kind === "reference" ? file.facts.references[expression.index] : undefined;

export class Inference implements Types {
  private readonly memory: TypeMemory;
  private readonly choosing = new Set<Reference>();
  /** A name with a hundred overloads, called all over a test suite, would fill the heap if all were kept. */
  private readonly calls = new LRUCache<Reference, readonly Application[]>({
    maxSize: 50_000,
    sizeCalculation: (all) => all.length + 1,
  });
  private readonly comparisons = new Map<SourceFile, Comparison>();
  private isCatchingUp = false;

  constructor(private readonly resolver: Resolver) {
    this.memory = new TypeMemory(resolver);
  }

  in(file: SourceFile): Comparison {
    return remember(this.comparisons, file, () => new Comparison(this.resolver, file));
  }

  kept<K extends object, V>(answers: WeakMap<K, V>, key: K, work: () => V): V {
    return this.memory.kept(answers, key, work);
  }

  of(file: SourceFile, scope: number, expression: Expression | undefined): Type {
    this.resolver.budget.countStep();
    const type = this.byLanguage(file, scope, expression);
    if (expression && "isConst" in expression && "arguments" in type) return { ...type, isConst: true };
    const isForeign = type.kind === "opaque" || type.kind === "unknown";
    return (isForeign && this.resolver.frameworks.valueOf(file, expression, type)) || type;
  }

  private byLanguage(file: SourceFile, scope: number, expression: Expression | undefined): Type {
    const typeOf = (inner: Expression) => this.of(file, scope, inner);
    switch (expression?.kind) {
      case "reference":
      case "declaration": {
        const binding = this.bindingIn(file, expression);
        const key = file.language.typing.keysAreValues && referenceIn(file, expression);
        // A key stands for the place of its value.
        if (key && key.usage === "key" && key.receiver && symbolsOf(binding)[0]?.isMember === false)
          return this.element(file, this.in(file).underlying(typeOf(key.receiver)) ?? UNKNOWN_TYPE);
        const [unit] = referenceIn(file, expression)?.space === "value" ? symbolsOf(binding) : [];
        if (!unit || !hasFlag(unit.declaration, "unit"))
          return this.heldAt(file, referenceIn(file, expression), binding);
        return nominal((unit.kind === "enum-member" && unit.owner) || unit);
      }
      case "instance":
        return this.memory.annotated(expression, () => {
          const type = this.instanceNamed(file, scope, expression.of, expression.arguments?.map(typeOf) ?? []);
          return expression.outer ? asMemberOf(typeOf(expression.outer), type) : type;
        });
      case "external": {
        const type = typeNamed(this.resolver, file, expression.name, expression.arguments?.map(typeOf) ?? []);
        const { literal, length } = expression;
        return type.kind === "builtin" && (literal ?? length) !== undefined ? { ...type, literal, length } : type;
      }
      case "variance": {
        const type = typeOf(expression.of);
        return "arguments" in type ? { ...type, variance: expression.variance } : type;
      }
      case "lambda":
        return builtin("function", [builtin("tuple", expression.parameters.map(typeOf)), UNKNOWN_TYPE]);
      case "operation": {
        const operation = file.facts.obligations[expression.index];
        const type = operation ? this.outcome(file, operation) : UNKNOWN_TYPE;
        return type.kind === "invalid" ? (type.doubt ? (type.otherwise ?? UNKNOWN_TYPE) : INVALID) : type;
      }
      case "result":
        return this.resultOf(file, scope, expression.of);
      case "parameter":
        return this.expected(file, scope, expression.of, expression.position);
      case "element":
        return this.element(file, typeOf(expression.of), expression.position);
      case "awaited":
        return (file.language.typing.awaited?.(typeOf(expression.of)) as Type) ?? UNKNOWN_TYPE;
      case "self":
      case "self-type":
      case "super":
        return this.enclosing(file, scope, expression.kind);
      default:
        return UNKNOWN_TYPE;
    }
  }

  outcome(file: SourceFile, operation: Obligation): Type {
    return this.memory.once(operation, () => {
      const operands = operation.operands.map((operand) => this.of(file, operation.scope, operand));
      if (operands.some(({ kind }) => kind === "invalid")) return INVALID;
      // A language's tables can only hand back the symbols that they were given.
      return (file.language.typing.operate?.(operation.operator, operands, this.in(file)) as Type) ?? UNKNOWN_TYPE;
    });
  }

  declared(symbol: CodeSymbol): Type {
    return this.memory.once(symbol, () => {
      const { file, declaration, kind } = symbol;
      const { value, body, scope } = declaration;
      if (this.memory.depth >= DEEP && symbol.isLocal) this.inferLocalsBefore(symbol);
      const type = this.of(file, body ?? scope, value);
      if (kind === "extension") return type.kind === "name" ? this.instanceOf(type.binding) : type;
      if (type.kind === "invalid") return INVALID;
      if (type.kind === "unknown" && type.binding) return UNKNOWN_TYPE;
      const isWritten = value?.kind === "instance" || (value?.kind === "external" && value.literal === undefined);
      return isData(declaration) && kind !== "constant" && !isWritten ? this.settle(file, type) : type;
    });
  }

  through(binding: Declared, symbol: CodeSymbol): Type {
    const type = this.declared(symbol);
    const isGeneric = symbol.isMember && "arguments" in type;
    return isGeneric ? substitute(type, variablesAround(this.resolver, symbol, binding)) : type;
  }

  named(file: SourceFile, scope: number, expression: Expression | undefined): Binding | Type {
    const isName = expression?.kind === "reference" || expression?.kind === "declaration";
    return isName ? this.bindingIn(file, expression) : this.of(file, scope, expression);
  }

  settle(file: SourceFile, type: Type): Type {
    const plain = type.kind === "builtin" && type.literal !== undefined ? builtin(type.name, type.arguments) : type;
    return (file.language.typing.settle?.(type, this.in(file)) as Type | undefined) ?? plain;
  }

  dereference(file: SourceFile, type: Type): Type | undefined {
    return file.language.typing.dereference?.(type, this.in(file)) as Type | undefined;
  }

  instanceOf(type: Binding, typeArguments: readonly Type[] = []): Type {
    if (type.kind !== "declared") return UNKNOWN_TYPE;
    const types = type.symbols.filter(({ kind, declaration }) => isType(declaration) || kind === "enum-member");
    const symbol = types.find(({ kind }) => kind !== "alias") ?? types[0];
    if (!symbol || type.isAmbiguous || types.some(({ file }) => file !== symbol.file)) return UNKNOWN_TYPE;
    // Another build has another type by that name. In C, the alias is most often that of the struct beside it.
    const isTwin = ({ kind, declaration }: CodeSymbol) => kind !== symbol.kind && hasFlag(declaration, "conditional");
    if (!symbol.file.language.traits.preprocessor && types.some(isTwin)) return UNKNOWN_TYPE;
    if (symbol.kind !== "alias" || !symbol.declaration.value) return nominal(symbol, typeArguments);
    const aliased = types.map((alias) => substitute(this.declared(alias), byPosition(alias, typeArguments)));
    return this.agreed(symbol.file, aliased);
  }

  heldAt(file: SourceFile, reference: Reference | undefined, binding: Binding): Type {
    const isGone = binding.kind === "missing" && binding.open.length === 0;
    return reference?.holds && !isGone ? this.of(file, reference.scope, reference.holds) : this.heldBy(file, binding);
  }

  heldBy(file: SourceFile, binding: Binding): Type {
    if (binding.kind === "unknown") return binding === CIRCULAR ? { kind: "name", binding } : UNKNOWN_TYPE;
    if (binding.kind === "missing") return { kind: binding.open.length > 0 ? "unknown" : "invalid", binding };
    const declared = binding.kind === "external" ? stubOf(file.language, binding) : binding;
    const macros = symbolsOf(declared);
    if (macros.length > 0 && macros.every(({ kind, declaration }) => kind === "macro" && declaration.value))
      return this.agreed(
        file,
        macros.map((macro) => this.declared(macro)),
      );
    if (declared?.kind !== "declared" || !declared.symbols.some(holdsValue)) {
      if (binding.kind === "external" && binding.isOpaque && !declared) return UNKNOWN_TYPE;
      return { kind: "name", binding: (binding.kind === "external" && binding.stub) || binding };
    }
    const holders = declared.symbols.filter(holdsValue);
    const isRebound = (symbol: CodeSymbol) =>
      !holdsValue(symbol) && symbol.file.language.traits.dynamic && !["interface", "alias"].includes(symbol.kind);
    if (declared.symbols.some(isRebound)) return UNKNOWN_TYPE;
    const annotated = holders.filter(({ declaration }) => declaration.typeText);
    const type = this.agreed(
      file,
      (annotated.length > 0 ? annotated : holders).map((symbol) => this.through(declared, symbol)),
    );
    // What is only seen to be emptied is filled somewhere out of sight.
    return isBuiltin(type, "null") && file.language.traits.dynamic ? UNKNOWN_TYPE : type;
  }

  applications(file: SourceFile, reference: Reference): readonly Application[] {
    const { call, scope } = reference;
    const known = this.calls.get(reference);
    if (known || !call) return known ?? [];
    const written = this.resolver.resolve(file, reference);
    const held = reference.holds && this.heldAt(file, reference, written);
    const binding = held?.kind === "name" ? held.binding : written;
    const named = (binding.kind === "missing" && throughWildcard(this.resolver, file, reference, binding)) || binding;
    const callee = named.kind === "external" ? stubOf(file.language, named) : named;
    const all = callee?.kind === "declared" ? applicationsOf(this.resolver, callee, { file, scope, call }) : [];
    if (binding !== CIRCULAR) this.calls.set(reference, all);
    return all;
  }

  functionOf(type: Type): Type | undefined {
    const { resolver } = this;
    if (type.kind === "name") {
      const [only, ...others] = signaturesOf(resolver, type.binding);
      const shapes = (only && type.binding.kind === "declared" ? [only, ...others] : []).map((signature) =>
        functionNamed(resolver, type.binding as Declared, signature),
      );
      const shape = only && this.agreed(only.symbol.file, shapes);
      return shape?.kind === "builtin" ? shape : undefined;
    }
    const own = lineageOf(resolver, type).find((each) => isBuiltin(each, "function"));
    if (own || !isNominal(type) || !type.symbol.file.language.typing.functionalInterfaces) return own;
    const [duty, ...others] = type.symbol.kind === "interface" ? dutiesOf(resolver, type) : [];
    return duty && others.length === 0 ? this.functionOf({ kind: "name", binding: duty }) : undefined;
  }

  /** Taken in order, each local is at hand when the next needs it, however long the chain. */
  private inferLocalsBefore({ file, index, owner }: CodeSymbol): void {
    if (this.isCatchingUp) return;
    this.isCatchingUp = true;
    for (const local of file.symbols.slice(owner?.index, index))
      if (local.kind === "variable" && !this.memory.isPending(local)) this.declared(local);
    this.isCatchingUp = false;
  }

  private bindingIn(file: SourceFile, expression: Expression): Binding {
    if (expression.kind === "declaration")
      return { kind: "declared", symbols: file.symbols.slice(expression.index, expression.index + 1) };
    const reference = referenceIn(file, expression);
    const binding = reference ? this.resolver.resolve(file, reference) : UNDECIDED;
    if (binding.kind !== "missing" || !reference) return binding;
    // What follows from a missing name remembers it, so that its members are not blamed too.
    return (
      throughWildcard(this.resolver, file, reference, binding) ?? {
        ...binding,
        origin: binding.origin ?? { file, reference },
      }
    );
  }

  private instanceNamed(file: SourceFile, scope: number, name: Expression, typeArguments: readonly Type[]): Type {
    const type = this.of(file, scope, name);
    if (type.kind === "unknown")
      return undeclaredType(this.resolver, file, referenceIn(file, name), type, typeArguments);
    // A value that is extended is a constructor, and what that makes is not worked out.
    if (type.kind === "named" && file.language.traits.extendsValues) return UNKNOWN_TYPE;
    if (type.kind !== "name")
      return type.kind === "opaque" && typeArguments.length > 0 ? { ...type, arguments: typeArguments } : type;
    if (type.binding === CIRCULAR) return type;
    return type.binding.kind === "external"
      ? externalType(this.resolver, file, type.binding, typeArguments)
      : this.instanceOf(type.binding, this.withDefaults(type.binding, typeArguments));
  }

  /** An alias's arguments, and the defaults of those that are not written, as in `type Result<T, E = Error>`. */
  private withDefaults(binding: Binding, written: readonly Type[]): readonly Type[] {
    const [alias] = symbolsOf(binding);
    const omitted = alias?.kind === "alias" ? variablesOf(alias).slice(written.length) : [];
    if (!alias || !omitted[0]?.declaration.value) return written;
    return [...written, ...omitted.map((each) => substitute(this.declared(each), byPosition(alias, written)))];
  }

  /** The one type that all the bindings of a name agree on. A null among them only makes it optional. */
  private agreed(file: SourceFile, types: readonly Type[]): Type {
    const [first, ...others] = types.length === 1 ? types : types.filter((type) => !isBuiltin(type, "null"));
    if (!first) return UNKNOWN_TYPE;
    const fits = others.map((other) => (other === first ? "yes" : this.in(file).same(first, other).is));
    if (fits.every((fit) => fit === "yes")) return first;
    // A tuple without its parts would be the empty one.
    const head = "arguments" in first && !isBuiltin(first, "tuple") ? { ...first, arguments: [] } : undefined;
    const sharesHead = (other: Type) =>
      head && "arguments" in other && this.in(file).same(head, { ...other, arguments: [] }).is === "yes";
    return head && others.every(sharesHead) ? head : UNKNOWN_TYPE;
  }

  private resultOf(file: SourceFile, scope: number, of: Expression): Type {
    const reference = referenceIn(file, of);
    const infer = (): Type => {
      const callee = this.of(file, scope, of);
      const chosen = reference ? this.chosen(file, reference) : [];
      if (chosen.length > 0 && callee.kind === "name")
        return this.agreed(
          file,
          chosen.map((each) => each.result()),
        );
      const binding = callee.kind === "name" ? callee.binding : undefined;
      const named = binding?.kind === "external" ? stubOf(file.language, binding) : binding;
      if (named?.kind === "declared") {
        const functions = named.symbols.filter(({ declaration }) => isCallable(declaration));
        if (functions.length === 0) return this.instanceOf(named);
        if (functions.some(({ declaration }) => hasFlag(declaration, "wrapped"))) return UNKNOWN_TYPE;
        return this.agreed(
          file,
          functions.map((each) => substitute(this.through(named, each), byPosition(each, []))),
        );
      }
      const outside = externalResult(this.resolver, file, reference, binding);
      return outside ?? (callee.kind === "invalid" ? INVALID : argumentOf(this.functionOf(callee), 1));
    };
    return reference?.call ? this.memory.once(reference, infer) : infer();
  }

  /** What a callee takes at a position, or what a value that was built from positions holds there. */
  private expected(file: SourceFile, scope: number, of: Expression, position: number): Type {
    const reference = referenceIn(file, of);
    const argument = reference?.call?.arguments[position];
    const chosen = reference && argument ? this.chosen(file, reference) : [];
    if (argument && chosen.length > 0)
      return this.agreed(
        file,
        chosen.map((each) => each.expected(argument)),
      );
    let type = this.of(file, scope, of);
    const next = () => (isNominal(type) && !type.symbol.isStandard ? undefined : this.dereference(file, type));
    for (let inner = next(); inner; inner = next()) type = inner;
    if (isBuiltin(type, "tuple")) return argumentOf(type, position);
    if (type.kind === "name" && type.binding.kind === "declared") {
      const callee = type.binding;
      const taken = signaturesOf(this.resolver, callee).map(({ symbol, parameters, offset }) => {
        const parameter = parameters[position - offset];
        if (!parameter || parameter.passing === "rest") return UNKNOWN_TYPE;
        return substitute(parameterType(this.resolver, symbol, parameter), byPosition(symbol, []));
      });
      return this.agreed(file, taken);
    }
    const field = type.kind === "named" ? type.symbol.declaration.parameters?.[position] : undefined;
    if (!field || type.kind !== "named") return argumentOf(argumentOf(this.functionOf(type), 0), position);
    return substitute(parameterType(this.resolver, type.symbol, field), byPosition(type.symbol, type.arguments));
  }

  /** The overloads of a call. An argument that takes its type from them cannot help to choose, and meets a cycle. */
  private chosen(file: SourceFile, reference: Reference): readonly Application[] {
    const all = this.applications(file, reference);
    if (all.length < 2 || this.choosing.has(reference)) return all;
    this.choosing.add(reference);
    const chosen = chosenAmong(this.resolver, all, file);
    this.choosing.delete(reference);
    return chosen;
  }

  private element(file: SourceFile, of: Type, position = -1): Type {
    const inner = this.dereference(file, of);
    if (inner && inner.kind !== "named" && "arguments" in inner) return this.element(file, inner, position);
    if (of.kind === "invalid") return INVALID;
    const isCollection = (type: Type) =>
      type.kind === "builtin" ||
      (type.kind === "opaque" && (type === of || type.name === "list" || type.name === "map")) ||
      (type.kind === "named" && type.symbol.isStandard);
    return argumentOf(lineageOf(this.resolver, of).find(isCollection), position);
  }

  private enclosing(file: SourceFile, scope: number, kind: "self" | "self-type" | "super"): Type {
    const body = file.scopesFrom(scope).find((index) => file.scope(index).kind === "members");
    const owner = body === undefined ? undefined : file.ownerOf(body);
    if (!owner) return UNKNOWN_TYPE;
    const own = variablesOf(owner).map((variable) => nominal(variable));
    const type = owner.kind === "extension" ? this.declared(owner) : nominal(owner, own);
    if (!isNominal(type)) return kind === "self" && "arguments" in type ? type : UNKNOWN_TYPE;
    if (kind === "self-type") return { kind: "name", binding: { kind: "declared", symbols: [type.symbol] } };
    return { ...type, arguments: argumentsOf(type).length > 0 ? type.arguments : own, role: kind };
  }
}
