/** What Java refuses of a file, apart from names and types. */

import { groupBy } from "../../base/collections.js";
import { stemOf } from "../../base/paths.js";
import { contains } from "../../base/text.js";
import { type Declaration, type FileFacts, type Flaw, hasFlag, isCallable, isType } from "../../model/facts.js";
import { enclosingMember, redeclarations } from "../flaws.js";

export const NO_INSTANCE = { message: "a `static` method has no `this`", help: "pass the instance, or drop `static`" };

export const flawsOf = (path: string, text: string, facts: FileFacts): Flaw[] => [
  ...redeclarations(facts.declarations, (each) => keyOf(text, facts, each)),
  ...misfiledTypes(path, text, facts),
  ...misnamedConstructors(facts),
  ...instanceUses(facts),
  ...outerInstanceUses(facts),
  ...unsetFields(text, facts),
];

/** Types of one simple name may be different ones, so a method that qualifies a type or has type parameters has no key. */
function keyOf(text: string, { scopes }: FileFacts, declaration: Declaration): string | undefined {
  const { kind, scope, parameters = [], start, extent } = declaration;
  if (scopes[scope]?.kind === "block" || kind === "import" || hasFlag(declaration, "synthetic")) return undefined;
  if (!isCallable(declaration)) return kind === "type-parameter" ? undefined : `${isType(declaration)}`;
  const isGeneric = /(^|\s)</.test(text.slice(extent.start, start));
  const isQualified = /\w\.\w/.test(text.slice(start, parameters.at(-1)?.start ?? start));
  return isGeneric || isQualified
    ? undefined
    : `${kind} ${parameters.map((each) => `${each.passing} ${each.typeText}`)}`;
}

function misfiledTypes(path: string, text: string, { declarations }: FileFacts): Flaw[] {
  const isScript = !/^\s*package\s/m.test(text) && declarations.some(({ name }) => name === "main");
  return declarations
    .filter((each) => each.scope === 0 && isType(each) && each.visibility === "public" && each.name !== stemOf(path))
    .map(({ name, start, end }) => ({
      start,
      end,
      message: `the public \`${name}\` is not in ${name}.java`,
      help: "give the file and the type one name",
      doubt: isScript ? "`java` runs a single source file under any name" : undefined,
    }));
}

function misnamedConstructors({ declarations, scopes, errors }: FileFacts): Flaw[] {
  // What could not be parsed may be a result type, or the heading of a class.
  const constructors = errors.length > 0 ? [] : declarations.filter(({ kind }) => kind === "constructor");
  return constructors.flatMap(({ name, scope, start, end }) => {
    const type = declarations[scopes[scope]?.owner ?? -1]?.name;
    if (!type || type === name) return [];
    const message = `\`${name}\` has no result type, and is not named after \`${type}\``;
    return { start, end, message, help: `name it \`${type}\`, or give it a result type` };
  });
}

const needsInstance = (each: Declaration): boolean => /^(method|field)$/.test(each.kind) && !hasFlag(each, "static");

/** A supertype may have a static overload, so the use of a method counts only where there is none. */
function instanceUses(facts: FileFacts): Flaw[] {
  const { declarations, references, scopes } = facts;
  const byName = groupBy(declarations, ({ name }) => name);
  return references.flatMap(({ name, receiver, space, scope, start, end }) => {
    const method = receiver || space === "type" || !byName.has(name) ? undefined : enclosingMember(facts, scope);
    if (method?.kind !== "method" || !hasFlag(method, "static")) return [];
    const alike = (byName.get(name) ?? []).filter((each) => isCallable(each) === (space === "method"));
    const members = alike.filter((each) => each.scope === method.scope);
    const mayInherit = space === "method" && declarations[scopes[method.scope]?.owner ?? -1]?.supertypes?.length;
    if (mayInherit || members.length === 0 || !members.every(needsInstance)) return [];
    if (alike.some((each) => each !== method && contains(method.extent, each.start))) return [];
    return { start, end, message: `\`${name}\` is not \`static\`, and \`${method.name}\` is`, help: NO_INSTANCE.help };
  });
}

/** A nested class that is `static` has no instance of the class around it. One with a supertype may inherit the name. */
function outerInstanceUses({ declarations, references, scopes }: FileFacts): Flaw[] {
  const isDetached = ({ form, scope, supertypes }: Declaration) =>
    form?.sort === "class" && scopes[scope]?.kind === "members" && !supertypes?.length;
  const detached = declarations.filter(isDetached);
  const byName = groupBy(detached.length > 0 ? declarations : [], ({ name }) => name);
  return references.flatMap(({ name, receiver, space, start, end }) => {
    const nested =
      receiver || space === "type" ? undefined : detached.findLast(({ extent }) => contains(extent, start));
    const alike = nested ? (byName.get(name) ?? []).filter((each) => isCallable(each) === (space === "method")) : [];
    const members = alike.filter(({ scope }) => scope === nested?.scope);
    const isOwn = (each: Declaration) => nested && contains(nested.extent, each.start);
    const isHeir = (each: Declaration) => each.supertypes?.length && isOwn(each) && contains(each.extent, start);
    if (members.length === 0 || !members.every(needsInstance) || alike.some(isOwn) || declarations.some(isHeir))
      return [];
    return {
      start,
      end,
      message: `\`${name}\` is not \`static\`, and \`${nested?.name}\` is`,
      help: NO_INSTANCE.help,
      needsTwin: true,
    };
  });
}

/** Only a field that a constructor never assigns is sure to stay unset. */
function unsetFields(text: string, { declarations, references }: FileFacts): Flaw[] {
  const isBlank = (field: Declaration) =>
    field.kind === "field" && hasFlag(field, "read-only") && /^\s*[;,]/.test(text.slice(field.end, field.end + 80));
  const written = declarations.filter((each) => each.kind === "constructor" && !hasFlag(each, "synthetic"));
  const constructors = groupBy(written, ({ scope }) => scope);
  const writes = groupBy(references, ({ name, usage }) => usage === "write" && name);
  return declarations.filter(isBlank).flatMap(({ name, scope }) => {
    const all = constructors.get(scope) ?? [];
    const setters = (writes.get(name) ?? []).map(({ start }) => all.find(({ extent }) => contains(extent, start)));
    const handsOn = ({ extent }: Declaration) => /\bthis\s*\(|\bthrow\b/.test(text.slice(extent.start, extent.end));
    // An initialiser block serves every constructor.
    const idle = setters.includes(undefined) ? [] : all.filter((each) => !setters.includes(each) && !handsOn(each));
    return idle.map(({ start, end }) => ({
      start,
      end,
      message: `this constructor does not set the \`final\` field \`${name}\``,
      help: "give it a value",
    }));
  });
}
