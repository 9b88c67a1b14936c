/** What is imported only under `if TYPE_CHECKING` is not there when the code runs. */

import { groupBy } from "../../base/collections.js";
import { contains } from "../../base/text.js";
import type { FileFacts, Flaw } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";

/** An annotation may be put off, by an option or by the version of Python. */
const NOT_RUN = /^(type|type_alias_statement|type_parameter|string|ERROR)$/;

const isForCheckers = (node: SyntaxNode): boolean =>
  node.type === "if_statement" && /^(\w+\.)?TYPE_CHECKING$/.test(node.field("condition")?.text ?? "");

function isRun(node: SyntaxNode | undefined, offset: number): boolean {
  if (!node) return true;
  if (NOT_RUN.test(node.type) || node.field("condition")?.text.includes("TYPE_CHECKING")) return false;
  const inner = node.children.find((child) => contains(child, offset));
  return isRun(inner, offset);
}

export function typingOnlyUses(root: SyntaxNode, { declarations, references, wildcards }: FileFacts): Flaw[] {
  const blocks = root.children.filter(isForCheckers).flatMap((test) => test.field("consequence") ?? []);
  if (blocks.length === 0 || wildcards.length > 0) return [];
  const byName = groupBy(declarations, ({ name }) => name);
  const isAbsent = (name: string) =>
    byName.get(name)?.every(({ kind, start }) => kind === "import" && blocks.some((block) => contains(block, start)));
  return references
    .filter(
      ({ name, receiver, usage, lenient, start }) =>
        !receiver && !usage && !lenient && isAbsent(name) && isRun(root, start),
    )
    .map(({ name, start, end }) => ({
      start,
      end,
      message: `\`${name}\` is imported only for type checkers, and is used when the code runs`,
      help: "import it outside `if TYPE_CHECKING`",
      // A module can bind its names by other means, as a lazy loader does.
      needsTwin: true,
    }));
}
