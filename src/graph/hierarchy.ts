import { remember, unique } from "../model/collections.js";
import { type Expression, hasFlag, isCallable, isType } from "../model/facts.js";
import type { Graph } from "./graph.js";
import { entitiesOf, type Instance, type Meaning } from "./meaning.js";
import type { Entity } from "./unit.js";

export const instanceOfType = (type: Entity): Instance => ({ kind: "instance", type, arguments: [] });

/** How types relate: supertypes, extensions and overrides. */
export class Hierarchy {
  private readonly knownExtensions = new Map<Entity, Map<string | undefined, Entity[]>>();

  constructor(private readonly graph: Graph) {}

  /** A type with the declarations of the same name beside it that merge with it. */
  parts(type: Entity): readonly Entity[] {
    const twins = type.unit.named(type.name, type.declaration.scope);
    if (twins.length < 2 || type.name === "") return [type];
    return unique([type, ...twins.filter(({ kind, declaration }) => kind !== "alias" && isType(declaration))]);
  }

  /** The extensions of a type that declare `member`, or else those that give it a supertype. */
  extensions(type: Entity, member: string | undefined): readonly Entity[] {
    const { unit, name, path } = type;
    // Where namespaces are open, an extension only defines what the type's body declares.
    if (unit.language.traits.openNamespaces || type.kind === "type-parameter" || name === "") return [];
    if (member === undefined && unit.language.traits.interfaces === "implicit") return [];
    const known = remember(this.knownExtensions, type, () => new Map<string | undefined, Entity[]>());
    const candidates = remember(known, member, () => {
      const paths = this.graph.modules(unit.language).extensionFiles?.(path, name, member) ?? [path];
      return this.graph.unitsMentioning(paths, member ?? name).flatMap((file) => {
        const holders =
          member === undefined ? file.named(name) : file.named(member).flatMap(({ owner }) => owner ?? []);
        return unique(holders).filter(
          ({ kind, declaration }) => kind === "extension" && (member ?? declaration.supertypes),
        );
      });
    });
    const own = candidates.filter((extension) => this.isSameType(this.extended(extension), type));
    return member !== undefined && this.onlyImplement(own, member) ? [] : own;
  }

  /**
   * Whether extensions have a method only as their implementation of one interface of ours. A call is then a call of
   * the interface's method, and breaks with it even while the implementations lag behind.
   */
  private onlyImplement(extensions: readonly Entity[], member: string): boolean {
    const interfaces = extensions.map((extension) => {
      const isMethod = extension.members.some(({ name, declaration }) => name === member && isCallable(declaration));
      const [implemented] = isMethod ? this.supertypes(instanceOfType(extension)) : [];
      return implemented?.kind === "instance" ? implemented.type : undefined;
    });
    return interfaces.every((each) => each !== undefined && each === interfaces[0]);
  }

  /** The type that an extension adds to. */
  extended({ unit, declaration }: Entity): Entity | undefined {
    const target = this.graph.evaluate(unit, declaration.body ?? declaration.scope, declaration.value);
    const instance = this.graph.values.instanceOf(target, []);
    return instance.kind === "instance" ? instance.type : undefined;
  }

  /** The type that a member belongs to, through its extension if it has one. */
  typeOf(member: Entity): Entity | undefined {
    const owner = member.isMember ? member.owner : undefined;
    return owner?.kind === "extension" ? this.extended(owner) : owner;
  }

  /** Build variants of one type count as the same. */
  isSameType(a: Entity | undefined, b: Entity | undefined): boolean {
    if (!a || !b || a === b) return a !== undefined && a === b;
    if (a.name === "" || a.qualifiedName !== b.qualifiedName || a.isLocal || b.isLocal) return false;
    const modules = this.graph.modules(a.unit.language);
    return a.unit.language.traits.openNamespaces === true || modules.idOf(a.path) === modules.idOf(b.path);
  }

  /** The direct supertypes as instances, with the type arguments of `instance` passed on. */
  supertypes(instance: Instance): Meaning[] {
    const { type } = instance;
    const parts = type.kind === "extension" ? [type] : [...this.parts(type), ...this.extensions(type, undefined)];
    const direct = parts.flatMap((part) =>
      (part.declaration.supertypes ?? []).map((named) => this.supertype(part, named, instance)),
    );
    const enumeration = type.kind === "enum-member" ? type.owner : undefined;
    return enumeration ? [...direct, instanceOfType(enumeration)] : direct;
  }

  private supertype({ unit, declaration }: Entity, named: Expression, instance: Instance): Meaning {
    const meaning = this.graph.evaluate(unit, declaration.body ?? declaration.scope, named);
    const supertype = meaning.kind === "declared" ? this.graph.values.instanceOf(meaning, []) : meaning;
    return this.graph.values.substitute(supertype, instance);
  }

  /** Every supertype that the repository declares, nearest first, and whether there may be others. */
  ancestry(type: Entity): { ancestors: Entity[]; isComplete: boolean; isKnown: boolean } {
    const found = new Set([type]);
    let [isComplete, isKnown] = [true, true];
    for (const current of found) {
      for (const supertype of this.supertypes(instanceOfType(current))) {
        if (supertype.kind === "instance") found.add(supertype.type);
        else if (supertype.kind !== "outside") [isComplete, isKnown] = [false, false];
        else isComplete &&= type.unit.language.traits.emptySupertypes.has(supertype.name);
      }
    }
    return { ancestors: [...found].slice(1), isComplete, isKnown };
  }

  isSubtype(type: Entity, of: Entity): boolean {
    return [type, ...this.ancestry(type).ancestors].some((candidate) => this.isSameType(candidate, of));
  }

  /** What a member's name means in the supertypes of its holder. Missing, when it overrides nothing. */
  inherited(member: Entity): Meaning {
    const { owner, name, unit } = member;
    if (!owner || !member.isMember) return { kind: "missing", open: [] };
    const space = isCallable(member.declaration) && !unit.language.traits.dynamic ? "method" : undefined;
    const holder = hasFlag(member.declaration, "out-of-line") ? this.typeOf(member) : owner;
    return holder
      ? this.graph.members.ofType(instanceOfType(holder), { name, space, from: unit }, true)
      : { kind: "unknown" };
  }

  /** The members that one overrides, up to the root of its hierarchy. */
  overridden(member: Entity): Entity[] {
    const found = new Set([member]);
    for (const current of found) for (const parent of entitiesOf(this.inherited(current))) found.add(parent);
    return [...found].slice(1);
  }
}
