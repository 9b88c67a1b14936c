import { contains } from "../../base/text.js";
import { type Expression, type FileFacts, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { FactsBuilder } from "../builder.js";
import { refuseAbsentNames } from "../run-time.js";
import { readAssignment, readAugmented, readNamedExpression, readTypeAlias } from "./assignments.js";
import { readCall, readLambda } from "./calls.js";
import { readClass } from "./classes.js";
import { readFunction } from "./definitions.js";
import { PYTHON_EVALUATION } from "./evaluation.js";
import { readExpression } from "./expressions.js";
import { Flow } from "./flow.js";
import { parsePython } from "./grammar-gaps.js";
import { readImport, readImportFrom } from "./imports.js";
import { readMatch } from "./patterns.js";
import { newFrame, operate, type Reader } from "./reader.js";
import {
  readAssertion,
  readCaught,
  readComprehension,
  readExpressionStatement,
  readIf,
  readJump,
  readLoop,
  readTry,
  readWith,
  readYield,
} from "./statements.js";
import { TypeVariables } from "./type-variables.js";

const SILENCES_CHECKER =
  /\bF82[12]\b|ignore\[.*\b(name-defined|attr-defined|call-arg|import-not-found)\b|disable=.*\b(no-member|undefined-variable)\b/;

const rowsOf = <T>(table: Record<string, T>) =>
  new Map(Object.entries(table).flatMap(([types, read]) => types.split(" ").map((type) => [type, read] as const)));

const STATEMENTS = rowsOf<(reader: Reader, node: SyntaxNode) => void>({
  "decorated_definition function_definition class_definition": readDefinition,
  import_statement: readImport,
  import_from_statement: readImportFrom,
  "future_import_statement exec_statement": () => {},
  "global_statement nonlocal_statement": readOuterNames,
  expression_statement: readExpressionStatement,
  augmented_assignment: readAugmented,
  type_alias_statement: readTypeAlias,
  if_statement: readIf,
  "for_statement while_statement": readLoop,
  try_statement: readTry,
  as_pattern: readCaught,
  with_statement: readWith,
  match_statement: readMatch,
  assert_statement: readAssertion,
  "return_statement raise_statement break_statement continue_statement": readJump,
  yield: readYield,
});

const STARRABLE = /^(list_splat|attribute|call|subscript|(binary|boolean)_operator|conditional_expression)$/;

const VALUES = rowsOf<(reader: Reader, node: SyntaxNode) => Expression>({
  call: readCall,
  lambda: readLambda,
  assignment: readAssignment,
  named_expression: readNamedExpression,
  "list_comprehension set_comprehension dictionary_comprehension generator_expression": readComprehension,
});

export function extractPython(source: string, extension = ".py"): FileFacts {
  const syntax = parsePython(source);
  const out = new FactsBuilder(syntax, source.length);
  const namesAfter = (pattern: RegExp) =>
    new Set([...source.matchAll(pattern)].flatMap(([, names = ""]) => names.split(/\W+/)));
  const reader: Reader = {
    out,
    source,
    isStub: extension === ".pyi",
    variables: new TypeVariables(out),
    volatile: namesAfter(/^[ \t]*(?:global|nonlocal) (.*)/gm),
    origins: new Map(),
    ownNames: namesAfter(/^(?:def|class) (\w+)/gm),
    dictionaries: new Set(),
    receivers: [],
    frame: newFrame(),
    flow: new Flow(),
    expectsFailure: false,
    visit(node) {
      if (!node) return UNKNOWN;
      const statement = STATEMENTS.get(node.type);
      if (!statement) {
        const value = (VALUES.get(node.type) ?? readExpression)(reader, node);
        return isStarred(node, source) ? operate(reader, node, "iterate", value) : value;
      }
      statement(reader, node);
      // A statement is read by its fields, and what the grammar could not place is in none of them.
      if (syntax.errors.length > 0 && /^(if|for|while|try|with|match)_|_definition$/.test(node.type))
        for (const child of node.children) if (child.type === "ERROR") reader.visit(child);
      return UNKNOWN;
    },
  };
  reader.visit(syntax.root);
  excuseSilencedLines(out.facts, source);
  const hasOnlyOwnNames = out.facts.wildcards.length === 0 && !out.scopeAt(0).open;
  if (extension === ".py" && hasOnlyOwnNames) refuseAbsentNames(out, syntax.root, PYTHON_EVALUATION);
  return out.finish();
}

/**
 * Whether a star stands before the whole of an expression. The grammar often binds it to the first name alone, as if
 * `[*cart.items()]` were `[(*cart).items()]`.
 */
const isStarred = ({ start, parent, type }: SyntaxNode, source: string): boolean =>
  source[start] === "*" &&
  source[start + 1] !== "*" &&
  STARRABLE.test(type) &&
  !(parent?.start === start && STARRABLE.test(parent.type));

function readDefinition(reader: Reader, extent: SyntaxNode): void {
  const node = extent.field("definition") ?? extent;
  (node.type === "class_definition" ? readClass : readFunction)(reader, node, extent);
}

function readOuterNames({ frame }: Reader, { type, children }: SyntaxNode): void {
  for (const { text } of children) frame.outerNames.set(text, type === "global_statement" ? 0 : undefined);
}

/** A comment that silences a checker's complaint about a name or a call shows that the author knows of it. */
function excuseSilencedLines({ comments, references }: FileFacts, text: string): void {
  for (const { start, end } of comments) {
    if (text[start] !== "#" || !SILENCES_CHECKER.test(text.slice(start, end))) continue;
    const line = { start: text.lastIndexOf("\n", start) + 1, end };
    for (const reference of references) if (contains(line, reference.start)) reference.lenient = true;
  }
}
