import type { Span } from "../../base/text.js";
import { type Argument, type Expression, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external, literal, wordSet } from "../builder.js";
import { readFormat } from "../printf.js";
import { isReference, lastPart, withoutTemplateArguments } from "./declarators.js";
import { callAt, withUnknownCount } from "./loose-names.js";
import { CTypes, pointerTo } from "./types.js";
import { NUMBERS } from "./typing/numbers.js";

const CASTS = wordSet("static_cast dynamic_cast const_cast reinterpret_cast qobject_cast");
const MAKERS = new Map([
  ["make_unique", "unique_ptr"],
  ["make_shared", "shared_ptr"],
  ["make_optional", "optional"],
]);
const GIVES_FIRST_ARGUMENT = wordSet(`find find_if find_if_not lower_bound upper_bound min_element max_element remove_if
  next prev as_const`);
const MUTATORS = wordSet("append clear emplace emplace_back erase insert pop_back push_back reserve resize");
const POINTER_CASTS = wordSet("static_pointer_cast dynamic_pointer_cast const_pointer_cast");
const TRUTH_TEST = /^(assert|(ASSERT|EXPECT)_(TRUE|FALSE))$/;
const COMPARISON_TEST = /^(?:ASSERT|EXPECT)_(EQ|NE|LT|LE|GT|GE)$/;
/** A longer list fills an array, whose items all have one type. */
const MOST_FIELDS = 64;

export const isLiteral = (value: Expression): boolean => value.kind === "external" && value.literal !== undefined;

const EMPLACES = /^emplace(_back|_front)?$/;
const PRINTS = /printf|log|err|warn|debug|info|msg|trace|fatal/i;

/** Reads calls, constructions and braced lists: all that gives values to something with a type of its own. */
export abstract class CCalls extends CTypes {
  /** Records an operation, unless nothing outside its own text has a say in it. */
  protected operate(at: Span, operator: string, ...operands: Expression[]): Expression {
    const isClosed = operands.every((each) => each.kind === "unknown" || isLiteral(each));
    return isClosed ? UNKNOWN : this.out.operate(at, operator, ...operands);
  }

  /** `slot` says how the value gets there, where that is not by plain initialisation. */
  protected give(at: Span | undefined, value: Expression, target: Expression, slot?: string): void {
    if (target.kind === "unknown" || (isLiteral(value) && target.kind === "external" && !target.arguments)) return;
    this.out.flow(at, value, slot ? external(slot, [target]) : target);
  }

  protected call(node: SyntaxNode): Expression {
    const [callee, list] = [node.field("function"), node.field("arguments")];
    if (!callee || !list) return UNKNOWN;
    const last = lastPart(callee);
    const name = withoutTemplateArguments(last).text;
    if (last.type === "template_function" && (CASTS.has(name) || MAKERS.has(name) || POINTER_CASTS.has(name)))
      return this.castOrMaker(node, callee, list);
    if (callee.type === "primitive_type" || this.isStandardType(callee)) {
      const value = callee.type === "primitive_type" ? this.type(callee) : this.namedType(callee);
      const [only] = NUMBERS.has(name) ? list.children : [];
      if (only) this.operate(node, "cast", this.visit(only), value);
      else this.construct(value, node, list);
      return value;
    }
    if (last.type === "template_function" && /^std::get(_if)?<[^0-9]/.test(callee.text))
      return this.alternative(callee, list);
    // `(*handler)(event)` is a call of `handler`.
    const inner = callee.type === "parenthesized_expression" ? callee.children[0] : undefined;
    const of = this.visit(inner?.type === "pointer_expression" && inner.child("*") ? inner.field("argument") : callee);
    if (this.libraryMacro(name, node, of, list)) return UNKNOWN;
    // In `(Handle)(node)->data`, what looks like a call may be a cast of the whole rest.
    if (
      inner?.type === "identifier" &&
      /^(field|subscript)_expression$/.test(node.parent?.type ?? "") &&
      node.role === "argument"
    ) {
      for (const argument of list.children) this.visit(argument);
      return UNKNOWN;
    }
    const [moved] = /^std::(move|forward)\b/.test(callee.text) && list.children.length === 1 ? list.children : [];
    if (moved) return this.visit(moved);
    const given = this.attachCall(of, node, list);
    const call = this.out.referenceOf(of)?.call;
    // Only their number counts, which helps to choose an overload.
    const written = (last.field("field") ?? last).child("template_argument_list")?.children;
    if (call && written) call.typeArguments = written.map(() => UNKNOWN);
    const container = this.out.referenceOf(of)?.receiver;
    const method = callee.field("field")?.text ?? "";
    if (container && MUTATORS.has(method)) this.operate(callee, "change", container);
    if (container && EMPLACES.test(method))
      this.noteConstructorCall(this.operate(node, "emplaced", container, literal("int", method)), list, given);
    if (PRINTS.test(name)) readFormat(this.out, given, list.children);
    return (callee.field("scope")?.text === "std" && this.standardResult(name, last, given)) || { kind: "result", of };
  }

  /** What a function template of the standard library gives, where one of its arguments says so. */
  private standardResult(name: string, callee: SyntaxNode, [first]: readonly Argument[]): Expression | undefined {
    if (!first) return undefined;
    if (GIVES_FIRST_ARGUMENT.has(name)) return first.value;
    const [written] = callee.field("arguments")?.children ?? [];
    if (name === "get" && written?.type === "number_literal")
      return this.operate(callee, "part", first.value, literal("int", written.text));
    return undefined;
  }

  /** `std::get<Card>(payment)`. What is written as a type may be a constant, which then is of no known type. */
  private alternative(callee: SyntaxNode, list: SyntaxNode): Expression {
    const [value = UNKNOWN] = this.typeArguments(lastPart(callee));
    this.withoutArguments(callee);
    for (const argument of list.children) this.visit(argument);
    const type = this.operate(callee, "if class", value);
    return callee.text.startsWith("std::get_if") ? pointerTo(type) : type;
  }

  private castOrMaker(node: SyntaxNode, callee: SyntaxNode, list: SyntaxNode): Expression {
    const name = withoutTemplateArguments(lastPart(callee)).text;
    const [value = UNKNOWN] = this.typeArguments(lastPart(callee));
    const owner = MAKERS.get(name);
    if (!owner) {
      const [operand = UNKNOWN] = list.children.map((each) => this.visit(each));
      if (POINTER_CASTS.has(name))
        return callee.field("scope")?.text === "std" ? external("shared_ptr", [value]) : UNKNOWN;
      // Any object can be read as a reference to another type.
      if (!isReference(lastPart(callee).field("arguments")?.children[0]))
        this.operate(node, name === "static_cast" ? name : "cast", operand, value);
      return value;
    }
    this.withoutArguments(callee);
    const isArray = value.kind === "external" && value.name === "array";
    this.construct(isArray ? UNKNOWN : value, node, list);
    const library = callee.field("scope")?.text ?? "std";
    return external(library === "std" ? owner : `${library}::${owner}`, [value]);
  }

  /** The macros of gmock, gtest and Qt, whose meaning is known without their definitions. */
  private libraryMacro(name: string, node: SyntaxNode, macro: Expression, list: SyntaxNode): boolean {
    const [first, second] = list.children;
    const comparison = second && COMPARISON_TEST.exec(name)?.[1];
    if (/^(EXPECT|ON)_CALL$/.test(name) && second) {
      const method = this.member(second.field("function") ?? second, this.visit(first));
      this.attachCall(method, second, second.field("arguments"), true);
    } else if (/^(SIGNAL|SLOT)$/.test(name) && first?.type === "call_expression") {
      this.member(first.field("function"), UNKNOWN);
    } else if (comparison || (first && TRUTH_TEST.test(name))) {
      const values = this.attachCall(macro, node, list, true).map(({ value }) => value);
      const operator = comparison ? (/EQ|NE/.test(comparison) ? "==" : "<") : "!";
      this.operate(node, operator, ...values.slice(0, comparison ? 2 : 1));
    } else return false;
    return true;
  }

  /** Records that a value is made from a list of arguments, in parentheses or braces. */
  protected construct(value: Expression, extent: Span, list: SyntaxNode | undefined): void {
    const isBraced = list?.type === "initializer_list";
    if (isBraced && (list.child("initializer_pair") || value.kind !== "instance")) this.initialise(list, value);
    else if (list) {
      const given = this.attachCall(value.kind === "instance" ? value.of : UNKNOWN, extent, list);
      if (value.kind !== "instance") this.giveDirectly(given, value);
      else if (isBraced && given.length > 1 && given.length <= MOST_FIELDS && !this.isUnsure(list)) {
        this.noteList(list, value);
        for (const [at, each] of given.entries())
          this.give(each, each.value, this.out.operate(each, "field", value, placeIn(list, at)), "listed");
      }
    } else if (value.kind === "instance") {
      const reference = this.out.referenceOf(value.of);
      if (reference) reference.call ??= { start: extent.start, end: extent.end, arguments: [] };
    }
  }

  protected noteConstructorCall(of: Expression, list: SyntaxNode, given: readonly Argument[]): void {
    const isCounted =
      given.length === list.children.length && !given.some(({ spread }) => spread) && !this.isUnsure(list);
    if (!this.source.isCpp || of.kind === "unknown" || of.kind === "external" || !isCounted) return;
    const { facts, scope } = this.out;
    facts.constructorCalls ??= [];
    facts.constructorCalls.push({ ...list.span, scope, of, arguments: given.map((each) => ({ ...each })) });
  }

  protected giveDirectly([only, ...others]: readonly Argument[], target: Expression): void {
    if (only && !only.spread && others.length === 0) this.give(only, only.value, target, "direct");
  }

  /** With `areUntyped`, the callee does not get the arguments as the values that they are. */
  protected attachCall(callee: Expression, extent: Span, list: SyntaxNode | undefined, areUntyped = false): Argument[] {
    if (!list) return [];
    const items = list.type === "parameter_list" ? namesTakenForTypes(list) : list.children;
    const given = (items ?? []).map((node, position): Argument => {
      const value = this.read(node, { kind: "parameter", of: callee, position });
      const spread = node.type === "parameter_pack_expansion" ? "positional" : undefined;
      return { start: node.start, end: node.end, spread, value };
    });
    const reference = this.out.referenceOf(callee);
    if (!reference || reference.call) return given;
    const { code } = this.source;
    const passed = areUntyped ? given.map((each) => ({ ...each, value: UNKNOWN })) : given;
    const call = { start: extent.start, end: extent.end, arguments: passed };
    const open = code.indexAt(list.start);
    const count = code.partnerOf(open) === undefined ? 0 : code.separators(open).length - 1;
    const isMisread = !items || count < given.length || this.source.isMisread(list);
    if (this.source.variesWithin(list)) reference.call = withUnknownCount(call);
    else reference.call = isMisread ? callAt(code, open, extent.start) : call;
    return given;
  }

  protected initialise(node: SyntaxNode | undefined, target: Expression, slot?: string): Expression {
    const value = this.read(node, target);
    if (node?.type !== "initializer_list") this.give(node, value, target, slot);
    return value;
  }

  /** Reads a value whose type is known from its place, which gives the items of a braced list theirs. */
  private read(node: SyntaxNode | undefined, target: Expression): Expression {
    if (node?.type !== "initializer_list") return this.visit(node);
    const isArray = target.kind === "external" && target.name === "array";
    let item = isArray ? target.arguments?.[0] : target.kind === "unknown" ? target : undefined;
    const anyItem = () => {
      item ??= this.out.operate(node, "item", target);
      return item;
    };
    let isCounted = !item && !this.isUnsure(node);
    if (isCounted && node.children.length > 1 && !node.child("initializer_pair")) this.noteList(node, target);
    const items: Argument[] = [];
    const take = ({ span }: SyntaxNode, value: Expression) => items.push({ ...span, value });
    let previous = "";
    for (const [at, each] of node.children.entries()) {
      isCounted &&= each.type !== "initializer_pair" && at < MOST_FIELDS;
      const isBraced = each.type === "initializer_list";
      // A table of plain literals stands or falls with its first. A lone string may fill a whole array.
      const isRepeat = !isCounted && each.type === previous && each.type.endsWith("_literal");
      previous = each.type;
      if (each.type === "initializer_pair")
        items.push({ ...each.span, name: "", value: this.designated(each, target) });
      else if (isRepeat || (node.children.length === 1 && each.type.includes("string"))) take(each, this.visit(each));
      else if (!isCounted) take(each, this.initialise(each, anyItem(), "listed"));
      else {
        // In C++ a lone value may be the object to copy.
        const isLone = this.source.isCpp && node.children.length === 1 && !isBraced;
        const part = isLone ? target : this.out.operate(each, "item", target, placeIn(node, at));
        take(each, this.initialise(each, part, isLone ? "lone" : "listed"));
      }
    }
    if (items.length <= MOST_FIELDS) this.noteConstructorCall(target, node, items);
    return UNKNOWN;
  }

  private noteList(list: SyntaxNode, of: Expression): void {
    const { facts, scope } = this.out;
    facts.constructions.push({ ...list.span, scope, of, fields: [], positional: list.children.length });
  }

  private designated(pair: SyntaxNode, target: Expression): Expression {
    let part = target;
    for (const designator of pair.fields("designator")) {
      const key = designator.type === "field_designator" ? designator.children[0] : undefined;
      if (!key) this.visit(designator);
      const item = part.kind === "external" && part.name === "array" ? part.arguments?.[0] : undefined;
      part = key ? this.refer(key, { receiver: part, usage: "key" }) : (item ?? this.operate(designator, "item", part));
    }
    return this.initialise(pair.field("value"), part, "listed");
  }
}

/** A `{` or a `.` for each item up to this one. Where braces are left out, one item may fill less than one field. */
const placeIn = ({ children }: SyntaxNode, position: number): Expression =>
  literal(
    "int",
    children
      .slice(0, position + 1)
      .map(({ type }) => (type === "initializer_list" ? "{" : "."))
      .join(""),
  );

/** The grammar reads the arguments of `Lock lock(mutex);` as parameters. Nothing unless each is a plain name. */
function namesTakenForTypes({ children }: SyntaxNode): SyntaxNode[] | undefined {
  const names = children.flatMap((each) => (each.children.length === 1 ? (each.field("type") ?? []) : []));
  return names.length === children.length ? names : undefined;
}
