/** Which parts of a module run, and when. */

import type { SyntaxNode } from "../../syntax/syntax.js";
import type { Evaluation } from "../run-time.js";
import { BUILTINS } from "./standard-library.js";

/** An annotation may be put off, by an option or by the version of Python. */
const NOT_RUN = /^(type|type_alias_statement|type_parameter|string|ERROR)$/;

/** Whether a statement stands directly under `if TYPE_CHECKING`, at the margin, and no `else` binds its names anew. */
export function isForCheckers({ parent: block }: SyntaxNode): boolean {
  const test = block?.role === "consequence" && block.parent?.parent?.type === "module" ? block.parent : undefined;
  return !test?.field("alternative") && /^(\w+\.)?TYPE_CHECKING$/.test(test?.field("condition")?.text ?? "");
}

export const PYTHON_EVALUATION: Evaluation = {
  reads: () => true,
  isErased: (node) => NOT_RUN.test(node.type) || node.field("condition")?.text.includes("TYPE_CHECKING") === true,
  isPutOff: ({ type }) => /^((if|for|while|try|match)_statement|conditional_expression|boolean_operator)$/.test(type),
  isHoisted: ({ name }) => BUILTINS.has(name) || name.startsWith("__"),
  importHelp: "import it outside `if TYPE_CHECKING`",
};
