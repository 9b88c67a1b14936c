import type { Use } from "../../changes/uses.js";
import { entitiesOf } from "../../graph/meaning.js";
import { unique } from "../../model/collections.js";
import { type Reference, receiverOf } from "../../model/facts.js";
import type { CodeContext, Proposal } from "../rule.js";
import { viaOf } from "./causes.js";

/** Where the things that an import statement names have gone, if they all went to one file. */
export function destinationOfImports(context: CodeContext, { unit }: Use, specifier: Reference): string | undefined {
  const twins = context.uses.twinsOf(unit);
  const named = unit.facts.references.filter(
    (other) => other.usage === "import" && receiverOf(unit.facts, other) === specifier,
  );
  const destinations = named.map((reference) => {
    const old = twins?.ofReference(reference);
    const meaning = twins && old && context.base.resolve(twins.before, old);
    const [entity] = entitiesOf(meaning);
    if (meaning?.kind === "module" || viaOf(meaning).length > 0) return undefined;
    const successor = entity && context.patch.successorOf(entity);
    return successor?.isMember ? undefined : successor?.path;
  });
  return unique(destinations).length === 1 ? destinations[0] : undefined;
}

/** Points a module specifier at a file, provided that the new spelling then resolves to that file. */
export function retarget(
  { head }: CodeContext,
  { unit }: Use,
  specifier: Reference,
  path: string | undefined,
): Proposal["edit"] {
  const modules = head.modules(unit.language);
  const text = path === undefined ? undefined : modules.specifierFor?.(path, unit.path, specifier);
  if (
    path === undefined ||
    text === undefined ||
    text === specifier.name ||
    unit.lines.slice(specifier) !== specifier.name
  )
    return undefined;
  const lookup = modules.resolve(text, unit.path);
  return lookup.kind === "module" && lookup.module.files.includes(path) ? { span: specifier, text } : undefined;
}
