import { hasFlag, isCallable, isType } from "../model/facts.js";
import type { Graph } from "./graph.js";
import {
  CIRCULAR,
  type Declared,
  Gaps,
  type Instance,
  type Meaning,
  NOT_KNOWN,
  type Outside,
  outsideName,
} from "./meaning.js";
import { bindsName, follow, type Query } from "./names.js";
import type { Entity } from "./unit.js";
import { UNREAD_TEXT } from "./wildcards.js";

export const OUTSIDE_SUPERTYPE = "the outside supertype";

/** Looks a name up on a value, a type, a module or a namespace. */
export class Members {
  constructor(private readonly graph: Graph) {}

  lookUp(on: Meaning, query: Query): Meaning {
    switch (on.kind) {
      case "module":
        return this.graph.scopes.inModule(on.module, query);
      case "instance":
        return this.orUniversal(this.ofType(on, query), query);
      case "super":
        return this.orUniversal(this.ofType({ kind: "instance", type: on.type, arguments: [] }, query, true), query);
      case "declared":
        return this.ofDeclared(on, query);
      case "outside":
        return this.ofOutside(on, query);
      default:
        return NOT_KNOWN;
    }
  }

  /** A member of a type, its extensions or its supertypes. */
  ofType(instance: Instance, query: Query, inheritedOnly = false): Meaning {
    const gaps = new Gaps();
    const { overloads, interfaces } = query.from.language.traits;
    // Where namespaces are open, a method hides the overloads of its supertypes from callers.
    const gathers = overloads && (inheritedOnly || !query.from.language.traits.openNamespaces);
    const found: Declared[] = [];
    const queue = [instance];
    const seen = new Set([instance.type]);
    for (const holder of queue) {
      const own = inheritedOnly && holder === instance ? undefined : this.own(holder.type, query, gaps);
      if (own && own.kind !== "declared") return own;
      if (own) found.push({ ...own, holder });
      if (own && !(gathers && own.entities.every(({ declaration }) => isCallable(declaration)))) break;
      const inherited = this.graph.hierarchy.supertypes(holder).flatMap((supertype) => {
        if (supertype.kind !== "instance") gaps.add(gapIn(supertype, query));
        if (supertype.kind === "missing") gaps.sift(supertype);
        if (supertype.kind !== "instance" || seen.has(supertype.type)) return [];
        seen.add(supertype.type);
        return [supertype];
      });
      // Method resolution orders go depth first. Embedding promotes the shallowest member.
      queue.splice(interfaces === "implicit" ? queue.length : queue.indexOf(holder) + 1, 0, ...inherited);
    }
    const [nearest] = found;
    if (nearest) return { ...nearest, entities: found.flatMap(({ entities }) => entities) };
    for (const { unit, path, name } of seen) {
      const extensions = this.graph.modules(unit.language).extensionFiles?.(path, name, query.name) ?? [];
      gaps.add(this.graph.gapAmong(extensions, query.name));
    }
    return gaps.missing();
  }

  private own(type: Entity, query: Query, gaps: Gaps): Meaning | undefined {
    const { name, space } = query;
    if (type.kind === "type-parameter") gaps.add("the type that is given for a type parameter");
    const parts = [...this.graph.hierarchy.parts(type), ...this.graph.hierarchy.extensions(type, name)];
    const entities = parts.flatMap(({ unit, declaration: { body } }) => {
      if (body === undefined) return [];
      gaps.add(unit.scope(body).open);
      if (unit.hasErrorNaming(name, body)) gaps.add(UNREAD_TEXT);
      return unit.named(name, body).filter((member) => member.kind !== "type-parameter" && bindsName(member, space));
    });
    if (hasFlag(type.declaration, "forward") && parts.length === 1) gaps.add("a forward declaration");
    const isForward = entities.length > 0 && entities.every(({ declaration }) => hasFlag(declaration, "forward"));
    const defined = isForward ? this.definedOutOfLine(type, query) : [];
    return follow(this.graph, defined.length > 0 ? defined : entities, space);
  }

  /** The `struct Outer::Inner { ... }` of a nested type that the body of `Outer` only announces. */
  private definedOutOfLine({ unit, path, name: outer }: Entity, { name }: Query): Entity[] {
    const paths = this.graph.modules(unit.language).extensionFiles?.(path, outer, name) ?? [];
    return this.graph
      .unitsMentioning(paths, name)
      .flatMap((file) => file.named(name))
      .filter(({ declaration, owner }) => isType(declaration) && owner?.kind === "extension" && owner.name === outer);
  }

  private ofDeclared({ entities }: Declared, query: Query): Meaning {
    const gaps = new Gaps();
    const holders = entities.filter(
      ({ kind, declaration }) => kind === "namespace" || kind === "enum-member" || isType(declaration),
    );
    // A function can be given properties, so a miss on it proves nothing.
    if (holders.length < entities.length) gaps.add("a property of a function");
    for (const entity of holders) {
      const meaning =
        entity.kind === "namespace"
          ? this.graph.scopes.inNamespace(entity, query)
          : this.lookUp(this.graph.values.instanceOf({ kind: "declared", entities: [entity] }, []), query);
      if (gaps.sift(meaning)) return meaning;
      // In C++ the name of a class is also a member of that class.
      if (query.from.language.traits.openNamespaces && entity.kind === "class" && entity.name === query.name)
        return { kind: "declared", entities: [entity] };
    }
    return holders.length > 0 ? gaps.missing() : NOT_KNOWN;
  }

  private ofOutside(on: Outside, query: Query): Meaning {
    const { wrappers, commonMembers, libraryMethods, extendsOutsideTypes, outsideStaysOutside } =
      query.from.language.traits;
    const [wrapped] = on.arguments;
    if (!on.isValue) return outsideName(query.name);
    const isStandard = commonMembers.has(query.name) || libraryMethods.has(query.name);
    if (wrapped && wrappers.has(on.name)) {
      const member = this.lookUp(wrapped, query);
      if (member.kind !== "missing") return member;
      return isStandard ? { ...member, open: [...member.open, `${OUTSIDE_SUPERTYPE} \`${on.name}\``] } : member;
    }
    const mayHoldOurs = on.arguments.some(({ kind }) => kind !== "outside");
    if (on.name === "null" || (!isStandard && (mayHoldOurs || extendsOutsideTypes))) return NOT_KNOWN;
    return { kind: "outside", name: query.name, arguments: [], isOpaque: mayHoldOurs || !outsideStaysOutside };
  }

  private orUniversal(meaning: Meaning, { name, from }: Query): Meaning {
    const isUniversal = meaning.kind === "missing" && from.language.traits.universalMembers.has(name);
    return isUniversal ? { kind: "outside", name, arguments: [], isOpaque: true } : meaning;
  }
}

function gapIn(supertype: Meaning, { from }: Query): string | undefined {
  if (supertype === CIRCULAR) return undefined;
  if (supertype.kind !== "outside") return "a supertype that is not known";
  return from.language.traits.emptySupertypes.has(supertype.name)
    ? undefined
    : `${OUTSIDE_SUPERTYPE} \`${supertype.name}\``;
}
