/** The types of what the repository does not declare: builtin, standard with a stub, or else a dependency's and opaque. */

import { contains } from "../../base/text.js";
import type { Reference } from "../../model/facts.js";
import { argumentsOf, builtin, UNKNOWN_TYPE } from "../../model/types.js";
import { type Binding, type External, fullNameOf, type Missing, type Type } from "../names/binding.js";
import type { Resolver } from "../resolver.js";
import type { SourceFile } from "../source-file.js";
import { standardSymbols, stubOf } from "./stubs.js";

const UNIVERSAL = new Set(["tuple", "union", "pointer", "null", "void", "never", "any", "function"]);

export function externalType(resolver: Resolver, file: SourceFile, type: External, parts: readonly Type[]): Type {
  const { name, qualifier } = type;
  const { builtins, synonyms } = file.language.typing;
  if (qualifier === undefined && builtins.has(name)) return builtin(synonyms?.get(name) ?? name, parts);
  const stub = stubOf(file.language, type);
  return stub ? resolver.types.instanceOf(stub, parts) : { kind: "opaque", name, qualifier, arguments: parts };
}

/** The type that an extractor means by a name of its own. */
export const typeNamed = (resolver: Resolver, file: SourceFile, name: string, parts: readonly Type[]): Type =>
  UNIVERSAL.has(name) ? builtin(name, parts) : externalType(resolver, file, { kind: "external", name }, parts);

/** A standard name that a wildcard import brings, as `java.util.*` brings `List`. */
export function throughWildcard(
  resolver: Resolver,
  file: SourceFile,
  { name, receiver, start }: Reference,
  { open }: Missing,
): External | undefined {
  if (receiver || open.length === 0 || !file.language.typing.stubs) return undefined;
  const { wildcards } = file.facts;
  if (wildcards.some((wildcard) => contains(wildcard, start))) return undefined;
  for (const { scope, of } of wildcards) {
    const source = resolver.denote(file, scope, of);
    const qualifier = source.kind === "external" ? fullNameOf(source) : undefined;
    if (qualifier && standardSymbols(file.language, name, qualifier).length > 0)
      return { kind: "external", name, qualifier };
  }
  return undefined;
}

/** Where no import names what a dependency supplies, a type that the repository has nowhere is a dependency's. */
export function undeclaredType(
  resolver: Resolver,
  { language, path }: SourceFile,
  reference: Reference | undefined,
  type: Extract<Type, { kind: "unknown" }>,
  parts: readonly Type[],
): Type {
  const { distantFiles } = resolver.modules(language);
  if (!reference || !type.binding || !distantFiles) return type;
  // A namesake that this file does not include may be the one that is meant, or may not.
  const { name } = reference;
  return distantFiles(path, name).length > 0 ? UNKNOWN_TYPE : { kind: "opaque", name, arguments: parts };
}

/** What a call gives whose callee has neither a declaration nor a stub. */
export function externalResult(
  resolver: Resolver,
  file: SourceFile,
  reference: Reference | undefined,
  callee: Binding | undefined,
): Type | undefined {
  const { traits, typing } = file.language;
  if (reference?.receiver && typing.resultOfMethod) {
    const on = resolver.types.of(file, reference.scope, reference.receiver);
    const isKnown = on.kind === "named" ? traits.universalMembers.has(reference.name) : "arguments" in on;
    const result = isKnown ? (typing.resultOfMethod(on, reference.name) as Type | undefined) : undefined;
    if (result) return result;
  }
  if (callee?.kind !== "external") return undefined;
  const isBuiltin = callee.qualifier === undefined && typing.builtins.has(callee.name);
  if (traits.externalStaysExternal && !isBuiltin)
    return mayHandBack(resolver, file, reference, callee) ? undefined : { kind: "opaque", name: "", arguments: [] };
  const isConstruction = /^[A-Z][a-z]/.test(callee.name) && reference?.space !== "method";
  return isBuiltin || isConstruction ? externalType(resolver, file, callee, []) : undefined;
}

const holdsOurs = (type: Type): boolean =>
  (type.kind === "named" && !type.symbol.isStandard) || argumentsOf(type).some(holdsOurs);

/** A dependency's function may be generic, and give back what it was given. */
function mayHandBack(
  resolver: Resolver,
  file: SourceFile,
  reference: Reference | undefined,
  { qualifier }: External,
): boolean {
  const { genericPackages } = file.language.traits;
  if (!reference?.call || !qualifier || !genericPackages?.test(qualifier)) return false;
  return reference.call.arguments.some(({ value }) => holdsOurs(resolver.types.of(file, reference.scope, value)));
}
