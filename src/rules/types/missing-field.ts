import { plural } from "../../base/text.js";
import { fieldsOf } from "../../changes/differences.js";
import { editAt } from "../../changes/symbols.js";
import { NO_TWIN } from "../../changes/twins.js";
import { roleOf } from "../../config/roles.js";
import { type Construction, hasFlag } from "../../model/facts.js";
import type { Resolver } from "../../semantics/resolver.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import { changeTo, unproven, unreachable } from "../causes.js";
import { defineRule } from "../rule.js";
import { barredLiterals } from "./barred-literals.js";

export const missingField = defineRule({
  id: "missing-field",
  summary: "A literal, pattern or annotation does not give a field that its type requires.",
  details: [
    "It also finds a C++ structured binding with too few or too many names, and a literal in another crate than a struct that became `#[non_exhaustive]`, or that takes a hidden field from `..base`.",
  ],
  limits: "A literal with a spread or rest is taken to supply everything.",
  mend: "Give the field a value, or make it optional.",
  example: `
@@ cart.ts
 export interface Cart {
   owner: string;
+  currency: string;
 }
@@ guest.ts
 import type { Cart } from "./cart";
 export const empty: Cart = { owner: "guest" };`,
  *check(context) {
    const { base, head, patch, graph } = context;
    yield* barredLiterals(context);
    const isListed = ({ kind, declaration, file }: CodeSymbol) =>
      hasFlag(declaration, "required") ||
      (kind === "field" && (file.language.traits.positionalLiterals || head.modules(file.language).unpackingFiles));
    const changed = patch.symbols.flatMap(({ kind, before, after }) => (kind === "edited" ? [] : [before, after]));
    const families = new Set(changed.map((symbol) => symbol && isListed(symbol) && symbol.file.language.family));
    for (const file of graph.files) {
      const isReached = families.has(file.language.family);
      if (!isReached && !patch.fileAtHead(file.path)) continue;
      const twins = graph.twinsOf(file);
      const unchecked = head.modules(file.language).isUnchecked?.(file.path)
        ? "no tsconfig includes this file"
        : undefined;
      for (const literal of file.facts.constructions) {
        const old = twins?.among(twins.before.facts.constructions, file.facts.constructions, literal);
        const isEdited = old ? !twins?.haveSameText(old, literal) : !file.language.checker;
        const now = literal.open || !(isReached || isEdited) ? undefined : shortfall(head, file, literal);
        if (!now || (now.lacking.length === 0 && !now.isMiscounted)) continue;
        const was = twins && old && shortfall(base, twins.before, old);
        // A field that was renamed shows up as a stale key instead.
        const lacking = now.lacking.filter((field) => {
          const { name } = patch.predecessorOf(field) ?? field;
          return !literal.fields.includes(name) && !was?.lacking.some((each) => each.name === name);
        });
        const counted = now.isMiscounted && !was?.isMiscounted ? [...now.fields, ...(was?.fields ?? [])] : [];
        const change = changeTo(context, [...lacking, ...counted], ["added", "signature", "removed", "renamed"]);
        const isShort = isEdited && lacking.length + counted.length > 0 && roleOf(file.path, true) !== "fixture";
        if (!(change || isShort) || (old && !was)) continue;
        const isConditional =
          lacking.length > 0 && lacking.every(({ declaration }) => hasFlag(declaration, "conditional"));
        const names = lacking.map(({ name }) => `\`${name}\``).join(", ");
        const subject = now.type.name ? `\`${now.type.name}\`` : "literal";
        yield {
          path: file.path,
          span: literal,
          message: names
            ? `this ${subject} does not give ${names}`
            : `this ${subject} gives ${plural(literal.positional ?? 0, "value")} for ${plural(now.fields.length, "field")}`,
          help: names ? `add ${names}` : "give one value for each field",
          cause: change?.cause ?? editAt(file, literal.start),
          doubt:
            unreachable(isConditional ? "the field exists only in some builds" : unchecked) ??
            unproven(change || old ? undefined : NO_TWIN),
          weight: 0.9,
        };
      }
    }
  },
});

/** A class that hides its fields, or has others in another build, is taken apart by some other means. */
const hasPlainFields = (type: CodeSymbol): boolean =>
  !type.file.language.traits.preprocessor ||
  (!type.isStandard &&
    !type.file.scope(type.declaration.body ?? 0).open &&
    ![type.file.named("tuple_size"), type.file.referencesTo("tuple_size")].flat().length &&
    fieldsOf(type).every(
      ({ declaration, owner }) => owner === type && !declaration.visibility && !hasFlag(declaration, "conditional"),
    ));

function shortfall(resolver: Resolver, file: SourceFile, literal: Construction) {
  const written = resolver.types.of(file, literal.scope, literal.of);
  const value = (written.kind === "builtin" && resolver.types.dereference(file, written)) || written;
  if (value.kind !== "named") return undefined;
  const type = value.symbol;
  // Each build may have its own, and the literal may be written for another.
  if (hasFlag(type.declaration, "conditional") && resolver.hierarchy.parts(type).length > 1) return undefined;
  const fields = fieldsOf(type);
  if (literal.positional) {
    const isCounted = literal.isWhole && fields.length > 0 && hasPlainFields(type);
    return { type, fields, lacking: [], isMiscounted: isCounted === true && literal.positional !== fields.length };
  }
  const inherited =
    type.kind === "interface" ? resolver.hierarchy.ancestry(type).ancestors.flatMap(({ members }) => members) : [];
  const nearest = new Map([...inherited.reverse(), ...type.members].map((member) => [member.name, member]));
  const lacking = [...nearest.values()].filter(
    ({ declaration, name }) => hasFlag(declaration, "required") && !literal.fields.includes(name),
  );
  return { type, fields, lacking, isMiscounted: false };
}
