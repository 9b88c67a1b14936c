import { type Expression, type FileFacts, type Parameter, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external, FactsBuilder, flagsWhere, literal, type Name, wordSet } from "../builder.js";
import { type Jumps, judgeJump } from "../jumps.js";
import { constraintIn } from "./build-constraints.js";
import { GoExpressions } from "./expressions.js";
import { runsToItsEnd } from "./flaws.js";
import { parseGo } from "./grammar-gaps.js";
import { likelyPackageName } from "./manifests.js";
import { baseNameOf, listOf, pointerTo, type Signature, typeTextOf, visibilityOf } from "./types.js";

const JUMPS: Jumps = {
  loops: /^for_statement$/,
  switches: /(switch|select)_statement$/,
  bodies: /^func_literal$/,
  label: "label_name",
};

const BLOCKS = wordSet(`block if_statement for_statement default_case
  communication_case`);

const BARE_RETURN = { message: "the function has results, and this `return` gives none", help: "give them" };
const MISSING_RETURN = { message: "the function has results, and can end without a `return`", help: "add one" };
const NOTHING_NEW = { message: "`:=` declares nothing new here", help: "assign with `=`, or choose another name" };

/** What a constant hands on to the next in its group. */
interface Repeated {
  value?: Expression;
  typeText?: string;
}

export function extractGo(text: string): FileFacts {
  const syntax = parseGo(text);
  const out = new FactsBuilder(syntax, text.length);
  new GoStatements(out).visit(syntax.root);
  // The grammar wants a line end after the last item of `var (a = 1)`, and Go does not.
  out.facts.errors = out.facts.errors.filter(({ start, end }) => start < end || !/^\s*(\)|$)/.test(text.slice(end)));
  const isConditional = constraintIn(text) !== undefined;
  const deprecations = deprecatedOffsets(out.facts, text);
  for (const declaration of out.facts.declarations) {
    if (declaration.kind === "import" || out.scopeAt(declaration.scope).kind === "block") continue;
    const deprecated = deprecations.has(text.lastIndexOf("\n", declaration.extent.start));
    const flags = flagsWhere({ conditional: isConditional, deprecated });
    if (flags.length > 0) declaration.flags = [...(declaration.flags ?? []), ...flags];
  }
  return out.finish();
}

/** Where each run of comments ends that holds a `Deprecated:` paragraph. */
function deprecatedOffsets({ comments }: FileFacts, text: string): Set<number> {
  const ends = new Set<number>();
  let runEnd: number | undefined;
  for (const { start, end } of comments) {
    const continues = runEnd !== undefined && /^\n[ \t]*$/.test(text.slice(runEnd, start));
    runEnd = continues || text.startsWith("// Deprecated:", start) ? end : undefined;
    if (runEnd !== undefined) ends.add(runEnd);
  }
  return ends;
}

const itemsOf = (of: Expression, count: number): Expression[] =>
  Array.from({ length: count }, (_, position) => ({ kind: "element", of, position }));

class GoStatements extends GoExpressions {
  /** The results of each function being read, innermost last. */
  private readonly returning: Parameter[][] = [];
  /** The locals so far, as "scope name". `:=` assigns to those that its own scope already has. */
  private readonly locals = new Set<string>();

  visit(node: SyntaxNode | undefined): Expression {
    if (!node) return UNKNOWN;
    switch (node.type) {
      case "package_clause":
        this.out.facts.package = node.children[0]?.text;
        break;
      case "break_statement":
      case "continue_statement":
        judgeJump(this.out, node, JUMPS);
        break;
      case "import_spec":
        this.importSpec(node);
        break;
      case "type_spec":
      case "type_alias":
        this.typeDeclaration(node);
        break;
      case "function_declaration":
        this.functionDeclaration(node);
        break;
      case "method_declaration":
        this.methodDeclaration(node);
        break;
      case "func_literal":
        return this.out.within("block", node, undefined, () => this.callable(this.body(node, this.signature(node))));
      case "const_declaration":
        this.constants(node);
        break;
      case "var_spec":
        this.specification(node, "variable");
        break;
      case "short_var_declaration":
      case "assignment_statement":
      case "receive_statement":
        this.assignment(node);
        break;
      case "range_clause": {
        const [right, count] = [node.field("right"), node.field("left")?.children.length ?? 0];
        const of = this.out.operate(right ?? node, count > 1 ? "range over pairs" : "range", this.visit(right));
        this.bind(node, itemsOf(of, 2));
        break;
      }
      case "expression_switch_statement":
        this.out.within("block", node, undefined, () => this.valueSwitch(node));
        break;
      case "send_statement":
        this.out.flow(
          node.field("value"),
          this.visit(node.field("value")),
          this.out.operate(node, "send", this.visit(node.field("channel"))),
        );
        break;
      case "inc_statement":
      case "dec_statement":
        this.out.operate(node, "++", this.visit(node.children[0]));
        break;
      case "type_switch_statement":
        this.out.within("block", node, undefined, () => this.typeSwitch(node));
        break;
      case "return_statement":
        this.returnStatement(node);
        break;
      default:
        if (!BLOCKS.has(node.type)) return this.expression(node);
        this.out.within("block", node, undefined, () => this.block(node));
    }
    return UNKNOWN;
  }

  protected isLocal(name: string): boolean {
    let { scope } = this.out;
    while (scope > 0 && !this.locals.has(`${scope} ${name}`)) scope = this.out.scopeAt(scope).parent;
    return scope > 0;
  }

  private block(node: SyntaxNode): void {
    // In `for done {}` the condition has no role.
    const isCondition = ({ role, type }: SyntaxNode) =>
      role === "condition" || (node.type === "for_statement" && role === undefined && !type.endsWith("_clause"));
    for (const child of node.children) {
      if (child.type === "for_clause") this.block(child);
      else if (isCondition(child)) this.out.operate(child, "condition", this.visit(child));
      else this.visit(child);
    }
  }

  private valueSwitch(node: SyntaxNode): void {
    this.visit(node.field("initializer"));
    const subject = node.field("value") && this.visit(node.field("value"));
    const handled: Expression[] = [];
    for (const clause of node.children.filter(({ role }) => role === undefined)) {
      for (const label of clause.field("value")?.children ?? []) {
        const value = this.visit(label);
        handled.push(value);
        if (subject) this.out.operate(label, "==", subject, value);
        else this.out.operate(label, "condition", value);
      }
      this.out.within("block", clause, undefined, () => {
        for (const child of clause.children) if (child.role !== "value") this.visit(child);
      });
    }
    const listsNames = handled.length > 1 && handled.every(({ kind }) => kind === "reference");
    if (subject && listsNames && !node.child("default_case"))
      this.out.operate(node.field("value") ?? node, "switch", ...handled);
  }

  private importSpec(node: SyntaxNode): void {
    const [path, alias] = [node.field("path"), node.field("name")];
    if (!path) return;
    const specifier = { text: path.text.slice(1, -1), start: path.start + 1, end: path.end - 1 };
    const value = this.out.refer(specifier, { usage: "module" });
    if (alias?.text === ".") this.out.facts.wildcards.push({ ...node.span, scope: 0, of: value });
    else if (alias?.text !== "_") {
      const name = alias ?? { ...specifier, text: likelyPackageName(specifier.text) };
      this.out.declare(name, { kind: "import", value, extent: node, visibility: "file" });
    }
  }

  private methodDeclaration(node: SyntaxNode): void {
    const receiver = node.field("receiver")?.children[0];
    const type = baseNameOf(receiver?.field("type"));
    if (!receiver || !type) return;
    const variables = type.parent?.field("type_arguments")?.children ?? [];
    const value = this.out.refer(type, { form: { typeArguments: variables.length } });
    const index = this.out.declare(type, { kind: "extension", extent: node, value });
    this.out.within("members", node, index, () => {
      for (const name of variables) this.out.declare(name, { kind: "type-parameter" });
      this.functionDeclaration(node, receiver);
    });
  }

  private functionDeclaration(node: SyntaxNode, receiver?: SyntaxNode): void {
    const name = node.field("name");
    if (!name) return;
    const isPointer = receiver?.field("type")?.type === "pointer_type";
    const isUnnameable = name.text === "_" || (!receiver && name.text === "init");
    const index = this.out.declare(name, {
      kind: receiver ? "method" : "function",
      extent: node,
      visibility: isUnnameable ? "file" : visibilityOf(name),
      flags: flagsWhere({ "takes-self": receiver, "takes-pointer": isPointer }),
    });
    this.out.within("block", node, index, () => {
      this.typeParameters(node);
      const self = receiver?.field("name");
      if (self)
        this.local(
          self,
          "parameter",
          isPointer ? pointerTo({ kind: "self" }) : { kind: "self" },
          node.field("body")?.start,
        );
      const { returned: _, ...signature } = this.body(node, this.signature(node));
      Object.assign(this.out.declarationAt(index), signature);
    });
  }

  /** Parameters share the scope of the body, and do not shadow the packages that the signature names. */
  private body(node: SyntaxNode, signature: Signature): Signature {
    const body = node.field("body");
    for (const { name, start, end, passing, value = UNKNOWN } of [...signature.parameters, ...signature.returned]) {
      this.local({ text: name, start, end }, "parameter", passing === "rest" ? listOf(value) : value, body?.start);
    }
    this.returning.push(signature.returned);
    for (const statement of body?.children ?? []) this.visit(statement);
    this.returning.pop();
    if (body && signature.results > 0 && runsToItsEnd(body))
      this.out.refuse({ start: body.end - 1, end: body.end }, MISSING_RETURN);
    return signature;
  }

  private local(name: Name, kind: "parameter" | "variable", value: Expression, visibleFrom = Infinity): void {
    if (name.text === "" || name.text === "_" || visibleFrom === Infinity) return;
    this.locals.add(`${this.out.scope} ${name.text}`);
    this.out.declare(name, { kind, ...this.holding(value), visibleFrom });
  }

  /** A constant with neither type nor value repeats the one before it. */
  private constants(node: SyntaxNode): void {
    let previous: Repeated | undefined;
    for (const item of node.children) previous = this.specification(item, "constant", previous);
  }

  private specification(node: SyntaxNode, kind: "constant" | "variable", previous?: Repeated): Repeated {
    const [names, type, given] = [node.fields("name"), node.field("type"), node.field("value")?.children ?? []];
    const repeated = given.length === 0 ? previous : undefined;
    const declared = type ? this.type(type) : repeated?.value;
    const typeText = type ? typeTextOf(type) : repeated?.typeText;
    const read = () => this.values(given, names.length);
    const values = kind === "constant" ? this.out.asConstant(read) : read();
    const isLocal = this.out.scope !== 0;
    for (const [index, name] of names.entries()) {
      const value = values[index] ?? UNKNOWN;
      if (given.length > 0) this.out.flow(given[index] ?? name, value, declared);
      if (name.text === "_") continue;
      if (isLocal) this.locals.add(`${this.out.scope} ${name.text}`);
      this.out.declare(name, {
        kind,
        extent: node,
        ...this.holding(declared ?? value),
        typeText,
        flags: kind === "constant" ? ["constant", "read-only"] : undefined,
        ...(isLocal ? { visibleFrom: node.end } : { visibility: visibilityOf(name) }),
      });
    }
    return { value: declared ?? values[0], typeText };
  }

  /** The `count` values that a list of expressions gives. One call may give them all. */
  private values(nodes: readonly SyntaxNode[], count: number): Expression[] {
    const values = nodes.map((node) => this.visit(node));
    for (const [index, value] of values.entries()) this.takes(nodes[index], value, nodes.length === 1 ? count : 1);
    const [of] = values;
    const [only] = nodes;
    if (!of || !only || nodes.length > 1 || count === 1) return values;
    // The grammar takes `f[A, B](x)` for a conversion.
    if (only.type !== "call_expression" && only.type !== "type_conversion_expression") return [of, literal("bool")];
    return itemsOf(this.out.operate(only, "unpack", of, literal("int", `${count}`)), count);
  }

  private assignment(node: SyntaxNode): void {
    const right = node.field("right");
    const given = right?.type === "expression_list" ? right.children : right ? [right] : [];
    this.bind(node, this.values(given, node.field("left")?.children.length ?? 1));
  }

  private bind(node: SyntaxNode, values: Expression[]): void {
    const declares = node.child(":=") !== undefined;
    const targets = node.field("left")?.children ?? [];
    const isNew = ({ text }: Name) => !this.locals.has(`${this.out.scope} ${text}`);
    if (node.type === "short_var_declaration" && !targets.some(isNew)) this.out.refuse(node, NOTHING_NEW);
    for (const [index, target] of targets.entries()) {
      const value = values[index] ?? UNKNOWN;
      if (declares && isNew(target)) {
        this.local(target, "variable", value, node.end);
        continue;
      }
      const written = this.visit(target);
      const reference = this.out.referenceOf(written);
      const operator = node.field("operator")?.text.slice(0, -1);
      if (reference) reference.usage = "write";
      if (reference && operator) reference.form = { isUpdated: true };
      if (operator) this.out.operate(node, operator, written, value);
      else if (target.text !== "_") this.out.flow(target, value, written);
    }
  }

  /** In a case that names one type, the bound name has that type. */
  private typeSwitch(node: SyntaxNode): void {
    this.visit(node.field("initializer"));
    const subject = this.out.operate(node.field("value") ?? node, "assert", this.visit(node.field("value")));
    const alias = node.field("alias")?.children[0];
    for (const clause of node.children.filter(({ role }) => role === undefined)) {
      const types = clause.fields("type");
      const values = types.map((type) => (type.text === "nil" ? subject : this.type(type)));
      for (const [at, type] of types.entries())
        if (type.text !== "nil") this.out.operate(type, "assert", subject, values[at] ?? UNKNOWN);
      this.out.within("block", clause, undefined, () => {
        if (alias) this.local(alias, "variable", (values.length === 1 && values[0]) || subject, clause.start);
        for (const child of clause.children) if (child.role !== "type") this.visit(child);
      });
    }
  }

  private returnStatement(node: SyntaxNode): void {
    const [given, expected] = [node.children[0]?.children ?? [], this.returning.at(-1) ?? []];
    if (given.length === 0 && expected[0]?.name === "") this.out.refuse(node, BARE_RETURN);
    const isSoleCall = given.length === 1 && given[0]?.type === "call_expression";
    const values = this.values(given, isSoleCall ? expected.length || 1 : given.length);
    // No value fits a tuple, which shows that there are too many or too few.
    const miscount = values.length === expected.length ? undefined : external("tuple", [UNKNOWN]);
    for (const [index, value] of values.entries())
      this.out.flow(given[index] ?? node, value, (index === 0 && miscount) || expected[index]?.value);
  }
}
