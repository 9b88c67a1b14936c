/**
 * Takes the steps of a framework's lookup in one tree. A step that names code is handed to the resolver, and one that
 * names a key to the index of keys. It also works the other way: the resolver asks `valueOf` what a framework's own
 * name gives, so that `Order.objects.get(pk=1).total` resolves like any other member.
 */

import { remember, unique } from "../../base/collections.js";
import { isInside } from "../../base/paths.js";
import { contains, escapeRegExp } from "../../base/text.js";
import { isVendored, roleOf } from "../../config/roles.js";
import { IMPLIED_MEMBERS, type KeyScope, type Lookup, type Match } from "../../frameworks/lookups.js";
import { isSourcePath, LANGUAGES, languageOf } from "../../languages/index.js";
import { type Expression, isCallable, isType, type LanguageId } from "../../model/facts.js";
import { bindingOf, symbolsOf, type Type } from "../names/binding.js";
import { resolveDotted, scratchFile } from "../names/dotted-names.js";
import { UNREAD_TEXT } from "../names/wildcards.js";
import type { Frameworks, Resolver } from "../resolver.js";
import type { CodeSymbol, SourceFile } from "../source-file.js";
import { nominal } from "../types/generics.js";
import {
  type Answer,
  answerOf,
  asType,
  type Code,
  doubted,
  doubtOf,
  firstOf,
  isAlike,
  isFound,
  itemOf,
  known,
  ownTypeIn,
  typeOf,
  UNANSWERED,
} from "./answer.js";
import { idOfSymbol, type KeyDeclaration, KeyIndex, type ScopeIds, type VisibleKey } from "./keys.js";
import { FrameworkReaders } from "./readers.js";
import { keysByShape } from "./shapes.js";

const isForTests = (path: string) => /^(test|fixture)$/.test(roleOf(path, isSourcePath(path)));

/** What tests declare is for tests alone. */
const canSee = (user: string, declarer: string) => isForTests(user) || !isForTests(declarer);

export class FrameworkResolver implements Frameworks {
  readonly readers: FrameworkReaders;
  readonly keys: KeyIndex;
  private readonly providers = new Map<LanguageId, ReturnType<typeof this.providersOf>>();
  private readonly keyValues = new Map<KeyDeclaration, Answer>();
  private readonly typesByName = new Map<string, Answer>();

  constructor(private readonly resolver: Resolver) {
    this.readers = new FrameworkReaders(resolver);
    this.keys = new KeyIndex(this.readers, (path, scope) => this.scopesOf(path, scope, false)?.ids[0]);
  }

  resolve(path: string, lookup: Lookup): Answer {
    const { resolver } = this;
    switch (lookup.kind) {
      case "code": {
        const file = resolver.file(path);
        return answerOf(file && resolver.types.named(file, lookup.scope, lookup.expression));
      }
      case "name":
        return this.inScope(resolver.file(lookup.path ?? path), lookup.name, lookup.offset);
      case "own":
        return this.ownName(resolver.file(path), lookup.name);
      case "import": {
        const language = languageOf(path);
        const module = language && resolver.modules(language).resolve(lookup.specifier, path);
        return answerOf(module && bindingOf(module, lookup.specifier));
      }
      case "file":
        return resolver.tree.has(lookup.path)
          ? answerOf({ kind: "module", module: { id: lookup.path, files: [lookup.path] } })
          : UNANSWERED;
      case "qualified": {
        const language = LANGUAGES.find(({ id }) => id === lookup.language);
        return answerOf(
          language && resolveDotted(resolver, lookup.name.split("."), scratchFile(language, lookup.path ?? path)),
        );
      }
      case "type":
        return this.typeNamed(lookup.language, lookup.name);
      case "member":
        return this.member(path, this.valueAt(path, lookup.of), lookup.names);
      case "key": {
        const scopes = lookup.scope === undefined ? undefined : this.scopesOf(path, lookup.scope, true);
        if (lookup.scope !== undefined && !scopes) return UNANSWERED;
        return doubted(this.key(path, lookup, scopes), scopes?.doubt);
      }
      case "first":
        return firstOf(lookup.options, (option) => this.resolve(path, option));
      case "guess":
        return doubted(this.resolve(path, lookup.of), lookup.doubt);
      case "shaped":
        return keysByShape(resolver, lookup, (declarer) => canSee(path, declarer));
      case "fallback": {
        const answer = this.resolve(path, lookup.of);
        return answer.is === "unknown" ? this.resolve(path, lookup.otherwise) : answer;
      }
      case "stubbed": {
        const answer = this.resolve(path, lookup.of);
        const [symbol] = answer.is === "code" ? symbolsOf(answer.binding) : [];
        if (!symbol) return this.resolve(path, lookup.otherwise);
        const owners = symbol.qualifiedName.split(".").slice(0, -1).reverse();
        return this.resolve(path, lookup.standsFor({ path: symbol.path, name: symbol.name, owners }));
      }
      case "excuse": {
        const answer = this.resolve(path, lookup.of);
        const isOurs = answer.is === "keys" || (answer.is === "code" && answer.binding.kind === "declared");
        return isOurs ? UNANSWERED : { is: "missing", open: [] };
      }
      case "extending": {
        const answer = this.valueAt(path, { kind: "instance", of: lookup.of });
        const type = answer.is === "code" ? typeOf(answer.binding) : undefined;
        return type && this.outsideSupertypes(type).some((name) => lookup.base.test(name)) ? answer : UNANSWERED;
      }
      case "unknown":
        return UNANSWERED;
      default:
        return this.valueAt(path, lookup);
    }
  }

  valueOf(file: SourceFile, expression: Expression | undefined, inferred: Type): Type | undefined {
    const { id } = file.language;
    const providers = remember(this.providers, id, () => this.providersOf(id));
    if (providers.length === 0) return undefined;
    if (inferred.kind === "opaque" && providers.some(({ wrappers }) => wrappers?.includes(inferred.name)))
      return ownTypeIn(inferred.arguments[0]);
    const named = expression?.kind === "result" ? expression.of : expression;
    const reference = named?.kind === "reference" && file.facts.references[named.index];
    if (!reference || (reference.call !== undefined) !== (expression?.kind === "result")) return undefined;
    for (const { of } of providers) {
      const lookup = of(reference, file.facts, file.lines);
      const value = lookup && this.valueAt(file.path, lookup);
      if (value?.is === "code" && value.doubt === undefined) return asType(value.binding);
    }
    return undefined;
  }

  private providersOf(language: LanguageId) {
    return this.readers.select(({ values }) => (values?.language === language ? [values] : []));
  }

  /** The dependency's type that a name or a value stands for, if a framework lets the repository add to it. */
  private extendedType(code: Code): Extract<Type, { kind: "opaque" }> | undefined {
    if (code.kind !== "external" && code.kind !== "opaque") return undefined;
    const owners = this.readers.select(({ values }) => (values?.extended?.includes(code.name) ? [values] : []));
    return owners.length > 0 ? { kind: "opaque", name: code.name, arguments: [] } : undefined;
  }

  /** Like `resolve`, but a variable, field or key gives what it holds. The answer is code or unknown. */
  private valueAt(path: string, lookup: Lookup): Answer {
    const map = (of: Lookup, step: (value: Code) => Type | undefined): Answer => {
      const inner = this.valueAt(path, of);
      return inner.is === "code" ? doubted(known(answerOf(step(inner.binding))), inner.doubt) : UNANSWERED;
    };
    const { types } = this.resolver;
    switch (lookup.kind) {
      case "code": {
        const file = this.resolver.file(path);
        return known(answerOf(file && types.of(file, lookup.scope, lookup.expression)));
      }
      case "instance":
        return map(lookup.of, (type) =>
          "arguments" in type ? type : (this.extendedType(type) ?? types.instanceOf(type)),
        );
      case "list":
        return map(lookup.of, (item) => ({ kind: "opaque", name: "list", arguments: [asType(item)] }));
      case "element":
        return map(lookup.of, (list) =>
          itemOf(list.kind === "named" && typeOf(list) ? types.declared(list.symbol) : list),
        );
      case "wrapped":
        return map(lookup.of, (held) => ({ kind: "opaque", name: lookup.name, arguments: [asType(held)] }));
      case "unwrapped":
        return map(lookup.of, (type) =>
          "arguments" in type && "name" in type && lookup.wrapper.test(type.name) ? type.arguments[0] : undefined,
        );
      case "first":
        return firstOf(lookup.options, (option) => this.valueAt(path, option));
      case "guess":
        return doubted(this.valueAt(path, lookup.of), lookup.doubt);
      default: {
        const answer = this.resolve(path, lookup);
        if (!isFound(answer)) return UNANSWERED;
        const held = answer.is === "keys" ? this.heldByKeys(answer.keys) : answerOf(this.heldBy(answer.binding));
        return doubted(known(held), answer.doubt);
      }
    }
  }

  private heldBy(binding: Code): Code | Type {
    const [symbol] = symbolsOf(binding);
    if (binding.kind !== "declared" || !symbol || isType(symbol.declaration)) return binding;
    const isHolder = isCallable(symbol.declaration) || symbol.declaration.value !== undefined;
    return isHolder ? this.resolver.types.through(binding, symbol) : binding;
  }

  /** The one value that those of the keys whose values are known agree on. */
  private heldByKeys(keys: readonly VisibleKey[]): Answer {
    const values = keys.flatMap(({ declaration }) => {
      let value = this.keyValues.get(declaration);
      if (!value) {
        // A template may include itself.
        this.keyValues.set(declaration, UNANSWERED);
        value = declaration.value ? this.valueAt(declaration.path, declaration.value) : UNANSWERED;
        this.keyValues.set(declaration, value);
      }
      return value.is === "code" ? [value] : [];
    });
    const [best] = values.toSorted((a, b) => Number(a.doubt !== undefined) - Number(b.doubt !== undefined));
    return best && values.every(({ binding }) => isAlike(binding, best.binding)) ? best : UNANSWERED;
  }

  private inScope(file: SourceFile | undefined, name: string, offset?: number): Answer {
    if (!file) return UNANSWERED;
    const start = offset ?? file.lines.text.length;
    const scope = offset === undefined ? 0 : file.facts.scopes.findLastIndex((each) => contains(each, offset));
    return answerOf(this.resolver.scopes.lookUp(file, { name, scope: Math.max(scope, 0), start, end: start }));
  }

  private ownName(file: SourceFile | undefined, name: string): Answer {
    if (!file || file.named(name, 0).length > 0) return this.inScope(file, name);
    return { is: "missing", open: file.hasDamageNaming(name, 0) ? [UNREAD_TEXT] : [] };
  }

  /** A type that only tests declare gives way to one of the program. */
  private typeNamed(language: LanguageId, name: string): Answer {
    return remember(this.typesByName, `${language} ${name}`, () => {
      const { resolver } = this;
      const family = LANGUAGES.find(({ id }) => id === language)?.family;
      const heading = new RegExp(String.raw`\b(class|interface|enum|record|type)\s+${escapeRegExp(name)}\b`);
      const paths = resolver.tree
        .searchWhere(name, (path) => languageOf(path)?.family === family && !isVendored(path))
        .filter((path) => heading.test(resolver.tree.text(path) ?? ""));
      const typesIn = (some: string[]) =>
        some.flatMap((path) => resolver.file(path)?.named(name) ?? []).filter(({ declaration }) => isType(declaration));
      const own = typesIn(paths.filter((path) => !isForTests(path)));
      const [type, other] = own.length > 0 ? own : typesIn(paths.filter(isForTests));
      if (!type) return answerOf(this.extendedType({ kind: "external", name }));
      return other ? UNANSWERED : answerOf(nominal(type));
    });
  }

  private outsideSupertypes(type: CodeSymbol): string[] {
    const { hierarchy } = this.resolver;
    return [type, ...hierarchy.ancestry(type).ancestors]
      .flatMap((each) => hierarchy.supertypes(nominal(each)))
      .flatMap((supertype) => (supertype.kind === "opaque" ? supertype.name : []));
  }

  private member(path: string, on: Answer, names: readonly string[]): Answer {
    if (on.is !== "code") return UNANSWERED;
    const { binding } = on;
    const home = binding.kind === "module" ? binding.module.files[0] : typeOf(binding)?.path;
    const from = this.resolver.file(home ?? path);
    if (!from) return UNANSWERED;
    const answer = firstOf(names, (name) => {
      if (this.extendedType(binding))
        return this.key(path, { space: IMPLIED_MEMBERS, name }, this.scopesAround(binding, true));
      const declared = answerOf(this.resolver.members.ofValue(asType(binding), { name, from }));
      // A template reads the keys of a dictionary, and the items of a list, as it does their members.
      if (declared.is === "missing" && "arguments" in binding && !typeOf(binding)) return UNANSWERED;
      const scopes = declared.is === "missing" && typeOf(binding) ? this.scopesAround(binding, true) : undefined;
      const implied = scopes && this.key(path, { space: IMPLIED_MEMBERS, name }, scopes);
      return implied?.is === "keys" ? implied : declared;
    });
    const isTable =
      answer.is === "missing" && binding.kind === "named" && itemOf(this.resolver.types.declared(binding.symbol));
    return doubted(answer, on.doubt ?? (isTable ? "it may be a key of the collection" : undefined));
  }

  private key(path: string, { space, name, outside = [] }: WantedKey, scopes: Scopes | undefined): Answer {
    const isInReach = ({ declaration, scope, isOutermost }: VisibleKey) =>
      (scopes ? scopes.ids.includes(scope) : isOutermost) &&
      canSee(path, declaration.path) &&
      !outside.some((folder) => isInside(declaration.path, folder));
    const match = space.match ?? matchExactly;
    const matches = this.keys.candidates(space, name, scopes).flatMap((key) => {
      const fit = isInReach(key) && match(key.name, name);
      return fit ? [{ key, ...fit }] : [];
    });
    const rank = matches.reduce((most, each) => Math.max(most, each.rank), Number.NEGATIVE_INFINITY);
    const best = matches.filter((each) => each.rank === rank);
    return best[0]
      ? { is: "keys", keys: best.map(({ key }) => key), doubt: best[0].doubt }
      : { is: "missing", open: [] };
  }

  private scopesOf(path: string, scope: KeyScope, isInherited: boolean): Scopes | undefined {
    if (typeof scope === "string") return { ids: [scope], names: [] };
    const named = this.resolve(path, scope);
    const isValue =
      named.is === "keys" ||
      (named.is === "code" && !typeOf(named.binding) && !/^(module|declared)$/.test(named.binding.kind));
    const answer = isValue ? this.valueAt(path, scope) : named;
    const scopes = answer.is === "code" ? this.scopesAround(answer.binding, isInherited) : undefined;
    return scopes && { ...scopes, doubt: doubtOf(answer) };
  }

  private scopesAround(binding: Code, isInherited: boolean): Scopes | undefined {
    if (binding.kind === "module") return { ids: binding.module.files, names: [] };
    const extended = this.extendedType(binding)?.name;
    if (extended) return { ids: [`#${extended}`], names: [extended] };
    const symbol = typeOf(binding) ?? symbolsOf(binding)[0];
    if (!symbol) return undefined;
    const inherited =
      isInherited && isType(symbol.declaration) ? this.resolver.hierarchy.ancestry(symbol).ancestors : [];
    const symbols = [symbol, ...inherited];
    return { ids: symbols.map(idOfSymbol), names: unique(symbols.map(({ name }) => name)) };
  }
}

type WantedKey = Omit<Extract<Lookup, { kind: "key" }>, "kind">;

interface Scopes extends ScopeIds {
  doubt?: string;
}

const matchExactly = (declared: string, used: string): Match | undefined =>
  declared === used ? { rank: 1 } : undefined;
