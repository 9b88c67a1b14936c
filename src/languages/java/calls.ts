import { type Call, type Expression, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { instanceOf, type Name, wordSet } from "../builder.js";
import { readFormat } from "../printf.js";
import { JavaExpressions } from "./expressions.js";
import { SEEKERS } from "./operators.js";
import { GIVES_NAMED_CLASS } from "./standard-library.js";
import { isTypeNode } from "./types.js";

/** Methods of `Object` that no class can give another result. */
const FIXED_METHODS = wordSet("toString hashCode getClass");

/** Reads calls of methods and constructors, and references to them. */
export abstract class JavaCalls extends JavaExpressions {
  /** Reads the body of an anonymous class, and returns an instance of it. */
  protected abstract anonymousClass(body: SyntaxNode, supertype: Expression): Expression;

  /** Reads the arguments of `node`, each of which takes its target from the callee. */
  protected callOf(node: SyntaxNode, callee: Expression, target?: Expression): Call {
    const list = node.field("arguments");
    const values = (list?.children ?? []).map((argument, position) => ({
      ...argument.span,
      value: this.visit(argument, { kind: "parameter", of: callee, position }),
    }));
    const call: Call = {
      start: node.start,
      end: list?.end ?? node.end,
      arguments: values,
      result: node.parent?.type === "expression_statement" ? "discarded" : "passed",
    };
    const awaitsTarget = ({ value }: { value: Expression }) =>
      value.kind === "lambda" || (value.kind === "result" && this.out.referenceOf(value.of)?.call?.target);
    // `toList()` and `comparing(a -> ...)` learn their type arguments from nothing else.
    if (target && (values.length === 0 || values.some(awaitsTarget) || list?.child("method_reference")))
      call.target = target;
    const reference = this.out.referenceOf(callee);
    if (reference) reference.call = call;
    return call;
  }

  /** A call to a constructor at a place that does not spell the type's name. */
  protected construct({ start, end }: Name, node: SyntaxNode, text: string, receiver?: Expression): Call {
    return this.callOf(node, this.out.refer({ text, start, end }, { receiver, space: "type" }));
  }

  protected invocation(node: SyntaxNode, target: Expression | undefined): Expression {
    const { out } = this;
    const [receiver, name, typeArguments] = [this.receiverOf(node), node.field("name"), this.typeArguments(node)];
    if (!name) return UNKNOWN;
    const of = out.refer(name, { receiver, space: "method" });
    const isStatic = !receiver || /^\p{Lu}\w*\p{Ll}\w*$/u.test(out.referenceOf(receiver)?.name ?? "");
    const call = this.callOf(node, of, isStatic ? target : undefined);
    if (typeArguments.length > 0) call.typeArguments = typeArguments;
    const given = call.arguments.map(({ value }) => value);
    if (FIXED_METHODS.has(name.text) && given.length === 0)
      return out.operate(call, name.text, receiver ?? { kind: "self" });
    if (name.text === "equals" && receiver) this.demand(name, "equals", receiver);
    if (/^(format|printf)$/.test(name.text)) readFormat(out, call.arguments, node.field("arguments")?.children ?? []);
    const [sought] = call.arguments;
    if (receiver && sought && given.length === 1 && SEEKERS.has(name.text))
      out.operate(sought, `${name.text} by`, receiver, sought.value);
    const isAsserted = receiver?.kind === "result" && out.referenceOf(receiver.of)?.name.startsWith("assert");
    const named =
      GIVES_NAMED_CLASS.has(name.text) && !isAsserted
        ? (classNamedBy(given[0]) ?? classNamedBy(given.at(-1)))
        : undefined;
    return named ? out.operate(call, "first known", { kind: "result", of }, named) : { kind: "result", of };
  }

  protected methodReference(node: SyntaxNode): Expression {
    const [object, name] = [node.children[0], node.all.at(-1)];
    if (!object || !name) return UNKNOWN;
    if (object.type === "array_type") {
      const array = this.type(object);
      return name.type === "new" ? { kind: "lambda", parameters: [UNKNOWN], result: array } : UNKNOWN;
    }
    // The grammar takes `Outer.super` for a type.
    const isSuper = object.type !== "super" && /\.\s*super$/.test(object.text);
    if (object.type === "generic_type") this.typeArguments(object);
    const on = isSuper
      ? instanceOf(this.typeName(object.children[0]))
      : isTypeNode(object) || name.type === "new"
        ? this.typeName(object)
        : this.visit(object);
    return name.type === "identifier" ? this.out.refer(name, { receiver: on, space: "method" }) : on;
  }

  protected creation(node: SyntaxNode, target: Expression | undefined): Expression {
    const [type, body, outer] = [node.field("type"), node.child("class_body"), node.all[0]];
    const receiver = outer?.isNamed ? this.visit(outer) : undefined;
    const name = type?.type === "generic_type" ? type.children[0] : type;
    const of = receiver && name ? this.out.refer(name, { receiver, space: "type" }) : this.typeName(type);
    const typeArguments = this.typeArguments(type);
    const isDiamond = type?.type === "generic_type" && typeArguments.length === 0;
    const call = this.callOf(node, of, isDiamond ? target : undefined);
    if (!isDiamond) call.typeArguments = typeArguments;
    const value = instanceOf(of, typeArguments);
    if (body) return this.anonymousClass(body, value);
    const reference = this.out.referenceOf(of);
    if (reference)
      reference.form = {
        ...reference.form,
        isInstantiated: true,
        isThrown: node.parent?.type === "throw_statement" || undefined,
      };
    return isDiamond ? { kind: "result", of } : value;
  }
}

const classNamedBy = (value: Expression | undefined) =>
  value?.kind === "external" && value.name === "Class" ? value.arguments?.[0] : undefined;
