/**
 * Whether two types are the same, and whether a value of one can stand for the other. The language is asked first, and
 * what it leaves open is a matter of subtyping. `no` is said only where every supertype is known.
 */

import { remember } from "../../base/collections.js";
import type { MemberTypes, Place, TypeQueries } from "../../languages/typing.js";
import { hasFlag } from "../../model/facts.js";
import {
  allOf,
  anyOf,
  argumentOf,
  argumentsOf,
  describe,
  differInLength,
  type Fit,
  isBuiltin,
  isNominal,
  isStandard,
  maybe,
  NO,
  no,
  UNKNOWN_TYPE,
  YES,
} from "../../model/types.js";
import { type Nominal, symbolsOf, type Type, UNDECIDED } from "../names/binding.js";
import type { Resolver } from "../resolver.js";
import type { CodeSymbol, SourceFile } from "../source-file.js";
import { functionNamed, parameterType } from "./applications.js";
import { dutiesOf, methodsMatch } from "./contracts.js";
import { byPosition, holdsVariable, lineageOf, substitute } from "./generics.js";
import { functionsInSight, signaturesOf } from "./signatures.js";
import { standardNamed, stubOf, unlistedMembers } from "./stubs.js";

const NOT_KNOWN = maybe("its type is not known");
const FROM_DEPENDENCY = maybe("one of the types belongs to a dependency");
const GENERIC = maybe("it depends on a type argument");

/** Types can contain themselves, as a function type that returns its own kind does. */
const MAX_NESTING = 24;

const nameOf = (type: Type) => (isNominal(type) ? type.symbol.name : "name" in type ? type.name : "");
const isFree = (type: Type) => type.kind === "unknown" && type.isFree === true;
const varianceOf = (type: Type) => ("variance" in type ? type.variance : undefined);

/** The questions about types, as they are answered in one file. */
export class Comparison implements TypeQueries {
  private nesting = 0;
  private readonly fits = new Map<Place, WeakMap<Type, WeakMap<Type, Fit>>>();

  constructor(
    private readonly resolver: Resolver,
    private readonly file: SourceFile,
  ) {}

  get dialect(): string | undefined {
    return this.file.facts.dialect;
  }

  fit(from: Type, to: Type, place: Place = "assignment"): Fit {
    if (from.kind === "invalid" || to.kind === "invalid" || isBuiltin(to, "any") || isBuiltin(from, "never"))
      return YES;
    if (isFree(from) || isFree(to)) return YES;
    if (from.kind === "unknown" || to.kind === "unknown") return NOT_KNOWN;
    if (this.nesting > MAX_NESTING) {
      this.resolver.cuts += 1;
      return NOT_KNOWN;
    }
    const byValue = remember(this.fits, place, () => new WeakMap<Type, WeakMap<Type, Fit>>());
    const byTarget = remember(byValue, from, () => new WeakMap<Type, Fit>());
    return this.resolver.types.kept(byTarget, to, () => {
      this.nesting += 1;
      const fit = this.file.language.typing.converts?.(from, to, this, place) ?? this.subtype(from, to, place);
      this.nesting -= 1;
      return fit;
    });
  }

  same(a: Type, b: Type): Fit {
    if (a.kind === "invalid" || b.kind === "invalid" || isFree(a) || isFree(b)) return YES;
    if (!("arguments" in a) || !("arguments" in b)) return NOT_KNOWN;
    const byLanguage = this.file.language.typing.sameness?.(a, b, this);
    if (byLanguage) return byLanguage;
    if (!this.haveSameHead(a, b)) {
      if (a.kind === "variable" || b.kind === "variable") return this.againstVariable(a, b);
      // A dependency's name may be an alias of anything that it can see, which is nothing of ours.
      const isOurs = (type: Type) => type.kind === "named" && !type.symbol.isStandard && type.symbol.name !== "";
      const isNamedApart = this.file.language.typing.lacksAliases && nameOf(a) !== nameOf(b);
      if (a.kind === "opaque" || b.kind === "opaque")
        return isOurs(a) || isOurs(b) || isNamedApart ? NO : FROM_DEPENDENCY;
      return [a, b].some((type) => isNominal(type) && type.symbol.name === "") ? maybe("a type has no name") : NO;
    }
    if (a.arguments.length !== b.arguments.length) return isBuiltin(a, "tuple") ? NO : GENERIC;
    // What stands in for an unsolved variable takes whatever the variable could.
    const isOpen = (type: Type) =>
      varianceOf(type) === "out" || (isBuiltin(type, "any") && !this.file.language.typing.builtins.has("any"));
    return allOf(
      b.arguments.map((part, at) => {
        const own = argumentOf(a, at);
        if (varianceOf(own) === "in" || varianceOf(part) === "in")
          return anyOf([this.fit(own, part), this.fit(part, own)]);
        return isOpen(part) || varianceOf(own) ? this.fit(own, part) : this.same(own, part);
      }),
    );
  }

  instanceOf(name: Type): Type {
    const binding = name.kind === "name" ? name.binding : UNDECIDED;
    return this.resolver.types.instanceOf(
      (binding.kind === "external" && stubOf(this.file.language, binding)) || binding,
    );
  }

  standard(name: string, typeArguments: readonly Type[] = []): Type {
    const symbols = standardNamed(this.file.language, name);
    return this.resolver.types.instanceOf({ kind: "declared", symbols }, typeArguments);
  }

  supertypes(type: Type): readonly Type[] {
    return isNominal(type) ? this.resolver.hierarchy.supertypes(type) : [];
  }

  asStandard(type: Type, name: string): Type | undefined {
    return lineageOf(this.resolver, type).find((each) => isStandard(each, name));
  }

  isWhole(type: Type): boolean {
    const { emptySupertypes } = this.file.language.traits;
    return lineageOf(this.resolver, type).every((each) =>
      each.kind === "named"
        ? !each.symbol.isStandard || unlistedMembers(each.symbol) !== undefined
        : each.kind === "builtin" || (each !== type && each.kind === "opaque" && emptySupertypes.has(each.name)),
    );
  }

  isOpen(type: Type): boolean {
    if (type.kind !== "named") return true;
    const { file, declaration } = type.symbol;
    if (declaration.body === undefined || hasFlag(declaration, "forward")) return true;
    const { open, start, end } = file.scope(declaration.body);
    return open !== undefined || file.outerDamage.some((damage) => damage.start < end && start < damage.end);
  }

  typesOf(member: CodeSymbol, holder: Type): MemberTypes {
    const given = isNominal(holder) ? byPosition(holder.symbol, holder.arguments) : new Map();
    const { parameters = [] } = member.declaration;
    return {
      takes: parameters.map((each) => substitute(parameterType(this.resolver, member, each), given)),
      gives: substitute(this.resolver.types.declared(member), given),
    };
  }

  functionsInSight(name: string): MemberTypes[] {
    return functionsInSight(this.resolver, this.file, name).map((each) => this.typesOf(each, UNKNOWN_TYPE));
  }

  underlying(type: Type): Type | undefined {
    if (type.kind !== "named" || !type.symbol.declaration.value) return undefined;
    return substitute(this.resolver.types.declared(type.symbol), byPosition(type.symbol, type.arguments));
  }

  memberType(type: Type, name: string): Type {
    const { members, types } = this.resolver;
    const binding = members.ofValue(type, { name, from: this.file });
    const member = types.heldBy(this.file, binding);
    const held = member.kind === "name" ? argumentOf(types.functionOf(member), 1) : member;
    // Callers take `invalid` for "there is no such member", which a fault in the member's own type is not.
    return held.kind === "invalid" && binding.kind !== "missing" ? UNKNOWN_TYPE : held;
  }

  functionOf(type: Type): Type | undefined {
    return this.resolver.types.functionOf(type);
  }

  hasMethodsOf(type: Type, contract: Type): Fit {
    return contract.kind === "named" ? methodsMatch(this.resolver, type, contract, this.file) : NOT_KNOWN;
  }

  show(type: Type): string {
    const meant = isBuiltin(type, "pointer") && argumentOf(type, 0).kind === "name" ? argumentOf(type, 0) : type;
    const shown = (meant.kind === "name" && this.functionOf(meant)) || type;
    const [named] = shown.kind === "name" ? symbolsOf(shown.binding) : [];
    if (named) return `\`${named.qualifiedName}\``;
    return `\`${describe(shown, this.file.language.typing.notation)}\``;
  }

  private haveSameHead(a: Type, b: Type): boolean {
    if (isNominal(a) && isNominal(b)) return this.resolver.hierarchy.isSameType(a.symbol, b.symbol);
    if (a.kind === "opaque" && b.kind === "opaque")
      return a.name !== "" && a.name === b.name && a.qualifier === b.qualifier;
    return a.kind === "builtin" && isBuiltin(b, a.name) && !differInLength(a, b);
  }

  /** A variable may stand for any type but one that holds it, as `T[]` holds `T`. */
  private againstVariable(a: Type, b: Type): Fit {
    const [variable, other] = a.kind === "variable" ? [a, b] : [b, a];
    return isNominal(variable) && holdsVariable(other, (each) => each === variable.symbol) ? NO : GENERIC;
  }

  private subtype(from: Type, to: Type, place: Place): Fit {
    if (isBuiltin(from, "union")) return allOf(argumentsOf(from).map((part) => this.fit(part, to, place)));
    if (isBuiltin(to, "union")) return anyOf(argumentsOf(to).map((part) => this.fit(from, part, place)));
    if (from.kind === "name" || isBuiltin(from, "function")) return this.callableFits(from, to);
    if (to.kind === "name") return NOT_KNOWN;
    const lineage = lineageOf(this.resolver, from);
    const seenAs = lineage.find((each) => this.haveSameHead(each, to));
    if (seenAs) return this.argumentsFit(seenAs, to);
    if (to.kind === "variable" || from.kind === "variable") return this.againstVariable(from, to);
    if (lineage.some(({ kind }) => kind === "unknown" || kind === "invalid")) return maybe("a supertype is not known");
    // Nothing in a dependency extends a type of ours.
    if (to.kind === "named" && !to.symbol.isStandard) return NO;
    if (to.kind === "opaque" || from.kind === "opaque") return FROM_DEPENDENCY;
    return to.kind === "builtin" || this.isWhole(from) ? NO : FROM_DEPENDENCY;
  }

  private argumentsFit(from: Type, to: Type): Fit {
    const [have, want] = [argumentsOf(from), argumentsOf(to)];
    if (have.length !== want.length) return isBuiltin(to, "tuple") && have.length * want.length > 0 ? NO : YES;
    const isCovariant = this.file.language.typing.covariant?.arguments || isBuiltin(to, "tuple");
    return allOf(
      have.map((part, at) => {
        const wanted = want[at] ?? UNKNOWN_TYPE;
        const variance = varianceOf(wanted) ?? varianceOf(part);
        if (isBuiltin(wanted, "any")) return YES;
        if (variance === "in")
          return anyOf([this.fit(wanted, part), ...(varianceOf(part) ? [this.fit(part, wanted)] : [])]);
        return variance || isCovariant ? this.fit(part, wanted) : this.same(part, wanted);
      }),
    );
  }

  /** A lambda, or a function by name, of which any overload will do. */
  private callableFits(from: Type, to: Type): Fit {
    // A dependency's name may as well be that of a constant.
    if (from.kind === "name" && from.binding.kind === "external" && !this.functionOf(from)) return NOT_KNOWN;
    const wanted = this.functionOf(to);
    if (!wanted) return to.kind === "named" ? this.lacksFunction(to) : to.kind === "builtin" ? NO : NOT_KNOWN;
    const callee = from.kind === "name" && from.binding.kind === "declared" ? from.binding : undefined;
    const shapes = callee
      ? signaturesOf(this.resolver, callee).map((signature) => functionNamed(this.resolver, callee, signature))
      : [this.functionOf(from) ?? UNKNOWN_TYPE];
    return anyOf(
      shapes.map((shape) => this.shapeFits(shape, wanted)),
      shapes.length > 0 ? NO : NOT_KNOWN,
    );
  }

  private lacksFunction(to: Nominal): Fit {
    const { functionalInterfaces } = this.file.language.typing;
    if (!functionalInterfaces) return NOT_KNOWN;
    if (to.symbol.kind !== "interface") return NO;
    const count = dutiesOf(this.resolver, to).length;
    return count > 1 && !to.symbol.isStandard ? no(`${this.show(to)} has ${count} abstract methods`) : NOT_KNOWN;
  }

  private shapeFits(shape: Type, wanted: Type): Fit {
    const [takes, given] = [argumentOf(shape, 0), argumentOf(wanted, 0)];
    const isVariadic = argumentsOf(takes).some((each) => isBuiltin(each, "..."));
    if (takes.kind !== "builtin" || given.kind !== "builtin" || isVariadic) return NOT_KNOWN;
    if (takes.arguments.length !== given.arguments.length) return NO;
    // What a lambda leaves unwritten is taken from the target, and its body has obligations of its own.
    const unlessOpen = (own: Type, fit: () => Fit) => (own.kind === "unknown" ? YES : fit());
    const [result, expected] = [argumentOf(shape, 1), argumentOf(wanted, 1)];
    return allOf([
      ...takes.arguments.map((own, at) => unlessOpen(own, () => this.fit(argumentOf(given, at), own, "argument"))),
      isBuiltin(expected, "void") ? YES : unlessOpen(result, () => this.fit(result, expected)),
    ]);
  }
}
