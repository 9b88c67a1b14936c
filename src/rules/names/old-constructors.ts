/** Where a constructor bears the name of its type, one that kept the old name after a rename is none any more. */

import type { SymbolChange } from "../../changes/patch.js";
import { hasFlag, isCallable, isType } from "../../model/facts.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import type { Context, Proposal } from "../rule.js";

export function* oldConstructors(context: Context, { kind, before, after, cause }: SymbolChange): Iterable<Proposal> {
  const { head, graph } = context;
  if (kind !== "renamed" || !before || !after || !isType(after.declaration)) return;
  if (!before.members.some((member) => member.kind === "constructor" && member.name === before.name)) return;
  const isOfType = (holder: CodeSymbol | undefined) => {
    if (holder?.kind !== "extension") return holder === after;
    const extended = head.hierarchy.extended(holder);
    // A definition outside its class may still name that by its old name too.
    return extended ? extended === after : holder.name === before.name;
  };
  const isWritten = ({ file, declaration }: CodeSymbol) =>
    isCallable(declaration) &&
    !declaration.typeText &&
    !hasFlag(declaration, "synthetic") &&
    file.lines.slice(declaration) === before.name;
  for (const file of graph.files.filter(({ language }) => language.family === after.file.language.family)) {
    for (const { declaration } of file.named(before.name).filter((each) => isWritten(each) && isOfType(each.owner))) {
      yield {
        path: file.path,
        span: declaration,
        message: `\`${before.name}\` was renamed to \`${after.name}\`, and this constructor was not`,
        help: `change it to \`${after.name}\``,
        cause,
        edit: { span: declaration, text: after.name },
        weight: 0.95,
      };
    }
  }
}
