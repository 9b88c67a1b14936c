/** Where no constructor runs unasked: those of subclasses that pass over a new one, and so lack what it sets. */

import { hasFlag } from "../../model/facts.js";
import { unproven } from "../causes.js";
import type { Context, Proposal } from "../rule.js";
import { heirsOf } from "./new-clashes.js";

export function* skippedConstructors(context: Context): Iterable<Proposal> {
  const { patch } = context;
  for (const { kind, after, cause } of patch.symbols) {
    const type = kind === "added" && after?.kind === "constructor" ? after.owner : undefined;
    if (!after || !type?.file.language.traits.skipsConstructors || !patch.predecessorOf(type)) continue;
    const fields = type.members.filter(
      (each) => hasFlag(each.declaration, "assigned") && after.text.includes(each.text),
    );
    for (const heir of fields.length > 0 ? heirsOf(context, type) : []) {
      const own = heir.members.find((each) => each.kind === "constructor");
      const lacking = fields.find(({ name }) => heir.members.every((each) => each.name !== name));
      const callsAnother = own?.file.referencesTo(own.name).some(({ scope }) => own.file.ownerOf(scope) === own);
      if (!own || !lacking || callsAnother) continue;
      yield {
        path: own.path,
        span: own.declaration,
        message: `this does not call the new constructor of \`${type.name}\`, which sets \`${lacking.name}\``,
        help: "call it",
        cause,
        doubt: unproven("nothing may read that on this class"),
        weight: 0.8,
      };
    }
  }
}
