/** What more than one language refuses. */

import { groupBy } from "../base/collections.js";
import type { Declaration, FileFacts, Flaw } from "../model/facts.js";
import type { SyntaxNode } from "../syntax/syntax.js";
import type { FactsBuilder } from "./builder.js";

export const redeclared = ({ name, start, end }: Declaration, otherPath?: string): Flaw => ({
  start,
  end,
  message: otherPath ? `\`${name}\` is also declared in ${otherPath}` : `\`${name}\` is declared twice`,
  help: "remove or rename one of the two",
});

/** The later of the declarations that have one name and one key in one scope. Those without a key are passed over. */
export function redeclarations(
  declarations: readonly Declaration[],
  keyOf: (declaration: Declaration) => string | undefined,
): Flaw[] {
  const groups = groupBy(declarations, (each) => {
    const key = each.name === "" || each.name === "_" ? undefined : keyOf(each);
    return key === undefined ? undefined : `${each.scope} ${each.name} ${key}`;
  });
  return [...groups].flatMap(([key, [, ...later]]) => (key === undefined ? [] : later.map((each) => redeclared(each))));
}

const STRAY_AWAIT = {
  message: "`await` stands in a function that is not `async`",
  help: "make the function `async`, or do without `await`",
};

/** Refuses an `await` unless the nearest body around it that has a say is `async`. Outside any, it may stand. */
export function judgeAwait(
  out: FactsBuilder,
  node: SyntaxNode,
  isAsync: (body: SyntaxNode) => boolean | undefined,
): void {
  let around = node.parent;
  while (around && isAsync(around) === undefined) around = around.parent;
  if (around && !isAsync(around)) out.refuse(node.child("await") ?? node, STRAY_AWAIT);
}

/** The function or type in whose body a scope lies. */
export function enclosingMember({ scopes, declarations }: FileFacts, index: number): Declaration | undefined {
  let scope = scopes[index];
  while (scope && scope.owner === undefined) scope = scopes[scope.parent];
  return declarations[scope?.owner ?? -1];
}
