import { remember, unique } from "../../base/collections.js";
import { type Expression, hasFlag, isCallable, isData, isType } from "../../model/facts.js";
import { argumentOf, isBuiltin, isNominal, UNKNOWN_TYPE } from "../../model/types.js";
import type { Hierarchy, Resolver } from "../resolver.js";
import type { CodeSymbol, SourceFile } from "../source-file.js";
import { nominal, substitute, variablesOn } from "../types/generics.js";
import { type Binding, type Nominal, symbolsOf, type Type } from "./binding.js";

/** A type's name, and the others that a file's imports and aliases give it. */
function namesIn({ facts }: SourceFile, type: string): string[] {
  const aliases = facts.declarations.filter(({ kind, value }) => {
    const named = kind === "import" ? value : kind === "alias" && value?.kind === "instance" ? value.of : undefined;
    return named?.kind === "reference" && facts.references[named.index]?.name === type;
  });
  return unique([type, ...aliases.map(({ name }) => name)]);
}

interface Parents {
  inherited: Binding;
  /** Those too that the inherited members override. */
  all?: CodeSymbol[];
}

export class TypeHierarchy implements Hierarchy {
  private readonly knownParts = new Map<CodeSymbol, readonly CodeSymbol[]>();
  private readonly knownExtensions = new Map<CodeSymbol, Map<string | undefined, CodeSymbol[]>>();
  private readonly knownSupertypes = new WeakMap<CodeSymbol | Nominal, readonly Type[]>();
  /** By holder and then by name, since all the overloads of a name inherit the same. */
  private readonly knownParents = new Map<CodeSymbol, Map<string, Parents>>();

  constructor(private readonly resolver: Resolver) {}

  parts(type: CodeSymbol): readonly CodeSymbol[] {
    return remember(this.knownParts, type, () => {
      const { specialises, scope } = type.declaration;
      // Each branch of an `#if` may open the namespace anew.
      const isReopened = type.owner?.kind === "namespace" && type.file.language.traits.openNamespaces;
      const twins = type.file
        .named(type.name, isReopened ? undefined : scope)
        .filter(({ qualifiedName }) => qualifiedName === type.qualifiedName)
        .filter(({ declaration }) => declaration.specialises === specialises);
      if (twins.length < 2 || type.name === "") return [type];
      return unique([type, ...twins.filter(({ kind, declaration }) => kind !== "alias" && isType(declaration))]);
    });
  }

  extensions(type: CodeSymbol, member: string | undefined): readonly CodeSymbol[] {
    const { file, name, path } = type;
    if (file.language.traits.separateDefinitions || type.kind === "type-parameter" || name === "") return [];
    if (member === undefined && file.language.traits.interfaces === "implicit") return [];
    const known = remember(this.knownExtensions, type, () => new Map<string | undefined, CodeSymbol[]>());
    const candidates = remember(known, member, () => {
      const paths = () => this.resolver.modules(file.language).extensionFiles?.(path, name, member) ?? [path];
      return (type.isStandard ? [file] : this.resolver.filesMentioning(paths(), member ?? name)).flatMap(
        (otherFile) => {
          const holders =
            member === undefined
              ? namesIn(otherFile, name).flatMap((each) => otherFile.named(each))
              : otherFile.named(member).flatMap(({ owner }) => (owner ? [owner, ...sharingBodyWith(owner)] : []));
          return unique(holders).filter(
            ({ kind, declaration }) => kind === "extension" && (member ?? declaration.supertypes),
          );
        },
      );
    });
    const own = candidates.filter((extension) => this.isSameType(this.extended(extension), type));
    return member !== undefined && this.onlyImplement(own, member) ? [] : own;
  }

  /**
   * Whether extensions have a method only as their implementation of one interface of ours. A call is then a call of
   * the interface's method, and breaks with it even while the implementations lag behind.
   */
  private onlyImplement(extensions: readonly CodeSymbol[], member: string): boolean {
    const interfaces = extensions.map((extension) => {
      const isMethod = extension.members.some(({ name, declaration }) => name === member && isCallable(declaration));
      const [implemented] = isMethod ? this.supertypes(nominal(extension)) : [];
      return implemented?.kind === "named" && !implemented.symbol.isStandard ? implemented.symbol : undefined;
    });
    return interfaces.every((each) => each !== undefined && each === interfaces[0]);
  }

  extended(extension: CodeSymbol): CodeSymbol | undefined {
    const type = this.resolver.types.declared(extension);
    const target = type.kind === "builtin" ? (this.resolver.types.dereference(extension.file, type) ?? type) : type;
    if (isNominal(target)) return target.symbol;
    // Each build may have its own declaration of the type, and all of them are one to `isSameType`.
    const { file, declaration } = extension;
    const written = declaration.value?.kind === "instance" ? declaration.value.of : declaration.value;
    const [first, ...others] = symbolsOf(this.resolver.denote(file, declaration.scope, written));
    const isOneType = first && others.length > 0 && others.every((other) => this.isSameType(first, other));
    return isOneType && isType(first.declaration) ? first : undefined;
  }

  typeOf(member: CodeSymbol): CodeSymbol | undefined {
    const owner = member.isMember ? member.owner : undefined;
    return owner?.kind === "extension" ? this.extended(owner) : owner;
  }

  isSameType(a: CodeSymbol | undefined, b: CodeSymbol | undefined): boolean {
    if (!a || !b || a === b) return a !== undefined && a === b;
    if (a.name === "" || a.qualifiedName !== b.qualifiedName || a.isLocal || b.isLocal || a.isStandard || b.isStandard)
      return false;
    const modules = this.resolver.modules(a.file.language);
    return a.file.language.traits.openNamespaces === true || modules.idOf(a.path) === modules.idOf(b.path);
  }

  supertypes(instance: Nominal): readonly Type[] {
    const key = instance.arguments.length === 0 ? instance.symbol : instance;
    return this.resolver.types.kept(this.knownSupertypes, key, () => this.writtenSupertypes(instance));
  }

  private writtenSupertypes(instance: Nominal): Type[] {
    const type = instance.symbol;
    const parts = type.kind === "extension" ? [type] : [...this.parts(type), ...this.extensions(type, undefined)];
    const direct = parts.flatMap((part) =>
      (part.declaration.supertypes ?? []).map((named) => this.supertype(part, named, instance)),
    );
    const enumeration = type.kind === "enum-member" ? type.owner : undefined;
    return enumeration ? [...direct, nominal(enumeration, instance.arguments)] : direct;
  }

  /** An embedded pointer lends the members of what it points at. */
  private supertype(part: CodeSymbol, named: Expression, instance: Nominal): Type {
    const { types } = this.resolver;
    if (this.isVariable(part.file, named)) return UNKNOWN_TYPE;
    const written = types.of(part.file, part.declaration.body ?? part.declaration.scope, named);
    const type =
      written.kind === "name" && written.binding.kind === "declared" ? types.instanceOf(written.binding) : written;
    const supertype = isBuiltin(type, "pointer") ? argumentOf(type, 0) : type;
    return substitute(supertype, variablesOn(this.resolver, part, instance));
  }

  /** A class may extend a variable. The type that is written for that is its constructor's, and not the parent. */
  private isVariable(file: SourceFile, named: Expression): boolean {
    const inner = named.kind === "instance" ? named.of : named;
    const reference =
      file.language.traits.extendsValues && inner.kind === "reference" ? file.facts.references[inner.index] : undefined;
    const symbols = reference ? symbolsOf(this.resolver.resolve(file, reference)) : [];
    return symbols.length > 0 && symbols.every(({ declaration }) => isData(declaration) && declaration.typeText);
  }

  ancestry(type: CodeSymbol): { ancestors: CodeSymbol[]; isComplete: boolean; isKnown: boolean } {
    const found = new Set([type]);
    let [isComplete, isKnown] = [true, true];
    for (const current of found) {
      for (const supertype of this.supertypes(nominal(current))) {
        if (isNominal(supertype) && (type.isStandard || !supertype.symbol.isStandard)) found.add(supertype.symbol);
        else if (!("arguments" in supertype)) [isComplete, isKnown] = [false, false];
        else if (supertype.kind !== "builtin")
          isComplete &&= type.file.language.traits.emptySupertypes.has(
            "name" in supertype ? supertype.name : supertype.symbol.name,
          );
      }
    }
    return { ancestors: [...found].slice(1), isComplete, isKnown };
  }

  isSubtype(type: CodeSymbol, of: CodeSymbol): boolean {
    return [type, ...this.ancestry(type).ancestors].some((candidate) => this.isSameType(candidate, of));
  }

  inherited(member: CodeSymbol): Binding {
    return this.parentsOf(member).inherited;
  }

  overridden(member: CodeSymbol): readonly CodeSymbol[] {
    const parents = this.parentsOf(member);
    if (!parents.all) {
      const levels = new Set([parents]);
      for (const { inherited } of levels) for (const each of symbolsOf(inherited)) levels.add(this.parentsOf(each));
      parents.all = unique([...levels].flatMap(({ inherited }) => symbolsOf(inherited)));
    }
    // Only a cycle of types leads back to it.
    return parents.all.includes(member) ? parents.all.filter((each) => each !== member) : parents.all;
  }

  private parentsOf(member: CodeSymbol): Parents {
    const { owner, name, file } = member;
    if (!owner || !member.isMember) return { inherited: { kind: "missing", open: [] } };
    const space = isCallable(member.declaration) && !file.language.traits.dynamic ? "method" : undefined;
    const holder = hasFlag(member.declaration, "out-of-line") ? this.typeOf(member) : owner;
    if (!holder) return { inherited: { kind: "unknown" } };
    const byName = remember(this.knownParents, holder, () => new Map<string, Parents>());
    return remember(byName, `${name} ${space} ${file.path}`, () => ({
      inherited: this.resolver.members.ofType(nominal(holder), { name, space, from: file }, true),
    }));
  }
}

/** An interface that augments another module's is declared twice: as itself, and as an extension with the same body. */
const sharingBodyWith = ({ file, name, declaration }: CodeSymbol): CodeSymbol[] =>
  file.named(name).filter((other) => other.declaration.body === declaration.body);
