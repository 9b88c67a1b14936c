/** Reads `def`. */

import { type Expression, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { external, flagsWhere, wordSet } from "../builder.js";
import { annotation, subscriptOf, typeParameters } from "./annotations.js";
import { Flow } from "./flow.js";
import { declareParameters, readParameters } from "./parameters.js";
import { either, type Frame, inFrame, lastNameOf, NONE, newFrame, type Reader, typeTextOf } from "./reader.js";
import { declareServedNames } from "./served-names.js";

const PROPERTY_DECORATOR = /property$|^(setter|getter|deleter|reify)$/i;
/** Decorators that are known to leave a signature as it is written. */
export const PLAIN_DECORATORS = wordSet(`staticmethod classmethod abstractmethod overload override final wraps cache
  lru_cache contextmanager asynccontextmanager dataclass total_ordering runtime_checkable no_grad unique global_enum`);
const PROPERTY_MEMBER = /^(setter|getter|deleter|expression|comparator)$/;
const INITIALISER = /init(__)?$|^(setup|setUp|__new__|__enter__)/;
const OWN_NAME = /self|cls|klass|^(this|me|mcs|[s_])$/i;
const TAKES_CLASS = /^__(new|init_subclass|class_getitem)__$/;
/** A statement of a body that is only there to be overridden, or to stand for one elsewhere. */
const PLACEHOLDER = /^(pass$|\.\.\.$|[a-z]?["']|raise\b|return( None)?$)/;

function isUnderVersionTest({ parent }: SyntaxNode): boolean {
  const test = parent?.parent?.type === "if_statement" ? parent.parent.field("condition") : undefined;
  return test !== undefined && /\bversion_info\b|^not hasattr\(/.test(test.text);
}

/** The last name of each decorator of a definition. */
export const readDecorators = (reader: Reader, extent: SyntaxNode): string[] =>
  extent.children.flatMap(({ type, children: [applied] }) => {
    if (type !== "decorator") return [];
    // `@size.setter` is asked of the property itself, and not of what it gives.
    const isOfProperty = applied?.type === "attribute" && PROPERTY_MEMBER.test(lastNameOf(applied));
    const named = reader.out.referenceOf(reader.visit(isOfProperty ? applied.field("object") : applied));
    // A decorator that is only named is called with what it decorates.
    if (applied && named && !isOfProperty)
      named.call ??= { ...applied.span, arguments: [{ ...applied.span, value: UNKNOWN }], result: "passed" };
    return lastNameOf(applied?.field("function") ?? applied);
  });

export function readFunction(reader: Reader, node: SyntaxNode, extent: SyntaxNode): void {
  const { out } = reader;
  const decorators = readDecorators(reader, extent);
  const [name, body, returns] = [node.field("name"), node.field("body"), node.field("return_type")];
  if (!name) return;
  const holder = out.scopeAt().kind === "members" ? reader.frame.holder : undefined;
  const has = (decorator: string) => decorators.includes(decorator);
  const first = node.field("parameters")?.children[0];
  const hasReceiver = holder && first && !has("staticmethod") && !first.text.startsWith("*");
  const isClass = has("classmethod") || TAKES_CLASS.test(name.text);
  const isProperty = decorators.some((decorator) => PROPERTY_DECORATOR.test(decorator));
  const isGenerator = node.text.includes("yield") && yields(body);
  const isSetter = has("setter") || has("deleter");
  if (/^__getattr(ibute)?__$/.test(name.text)) out.scopeAt().open ??= `\`${name.text}\``;
  if (name.text === "__getattr__" && out.scope === 0) declareServedNames(out, node);
  const getter = isSetter
    ? out.facts.declarations.findIndex(
        (each) => each.name === name.text && each.scope === out.scope && each.kind !== "field",
      )
    : -1;
  const gotten = has("setter") ? out.facts.declarations[getter] : undefined;
  if (gotten) gotten.flags = gotten.flags?.filter((flag) => flag !== "read-only");
  const index = out.declare(name, {
    kind: holder ? (name.text === "__init__" ? "constructor" : "method") : "function",
    extent,
    visibleFrom: holder ? extent.end : undefined,
    typeText: isSetter ? undefined : typeTextOf(returns),
    flags: flagsWhere({
      static: has("staticmethod") || isClass,
      "takes-self": hasReceiver && !isClass,
      async: node.child("async") && !isGenerator,
      abstract: has("abstractmethod"),
      override: has("override"),
      "typing-only": has("overload"),
      property: isProperty,
      "read-only": has("property") && !has("abstractmethod"),
      backport: isUnderVersionTest(extent),
      deprecated: decorators.some((decorator) => /^deprecated/.test(decorator)),
      wrapped: !isProperty && decorators.some((decorator) => !PLAIN_DECORATORS.has(decorator)),
    }),
  });
  reader.flow.assign(name.text, undefined);
  const declaration = out.declarationAt(index);
  const frame = newFrame();
  let [parameters, written]: [ReturnType<typeof readParameters>, Expression | undefined] = [[], undefined];

  const readHeading = () => {
    typeParameters(reader, node.field("type_parameters")?.children ?? []);
    if (hasReceiver) noteSelfVariable(reader, first.field("type"));
    parameters = readParameters(reader, node.field("parameters"));
    written = returns && annotation(reader, returns);
  };
  const readBody = () => {
    const receiver = hasReceiver ? parameters[0] : undefined;
    // A function in a class may be called through the class, with anything. Only the usual names say that it is not.
    const isBound =
      isClass || decorators.length > 0 || name.text.startsWith("__") || OWN_NAME.test(receiver?.name ?? "");
    const own: Expression = isBound ? { kind: isClass ? "self-type" : "self" } : UNKNOWN;
    if (receiver) Object.assign(receiver, { value: own, typeText: undefined });
    declaration.parameters = receiver ? parameters.slice(1) : parameters;
    if (!isGenerator) frame.result = written;
    else if (written && returns) frame.item = out.operate(returns, "yielded", written);
    declareParameters(reader, parameters);
    const onlyWrites = holder?.listsFields === true && !INITIALISER.test(name.text);
    const held = receiver && reader.flow.get(receiver.name);
    if (receiver && holder) reader.receivers.push({ name: receiver.name, of: holder, isClass, held, onlyWrites });
    reader.visit(body);
    refuseUnboundUpdates(reader, frame);
    if (receiver) reader.receivers.pop();
    const result = written ?? inferredResult(reader, node, frame);
    if (has("contextmanager") || has("asynccontextmanager"))
      declaration.value = external("ContextManager", [out.operate(name, "yielded", result)]);
    else declaration.value = isSetter ? (getter < 0 ? UNKNOWN : { kind: "declaration", index: getter }) : result;
  };
  out.within("block", node, index, () =>
    reader.variables.within(readHeading, () => inFrame(reader, frame, new Flow(), readBody)),
  );
}

/** To update a name makes it a local, so one that the function binds in no other way never has a value. */
function refuseUnboundUpdates({ out }: Reader, { updated, outerNames }: Frame): void {
  if (updated.length === 0 || out.facts.errors.length > 0) return;
  const { declarations } = out.facts;
  const inBody = declarations.slice(out.scopeAt().owner).filter(({ scope }) => scope === out.scope);
  const bound = new Set([...inBody.map(({ name }) => name), ...outerNames.keys()]);
  for (const target of updated.filter(({ name, lenient }) => !bound.has(name) && !lenient))
    out.refuse(target, {
      message: `\`${target.name}\` is updated, and so is a local that has no value yet`,
      help: "declare it `global` or `nonlocal`, or assign it first",
    });
}

const yields = (node: SyntaxNode | undefined): boolean =>
  node?.type === "yield" || (!/_definition$|^lambda$/.test(node?.type ?? "") && !!node?.children.some(yields));

function noteSelfVariable({ variables }: Reader, type: SyntaxNode | undefined): void {
  const generic = type && subscriptOf(type);
  const named = generic ? /^[Tt]ype$/.test(lastNameOf(generic.base)) && generic.parts[0] : type;
  if (named && variables.has(named.text)) variables.meansSelf(named.text);
}

function inferredResult(reader: Reader, node: SyntaxNode, { returned, yielded }: Frame): Expression {
  const [name = node, statements = []] = [node.field("name"), node.field("body")?.children];
  if (statements.every(({ text }) => PLACEHOLDER.test(text))) return UNKNOWN;
  if (yielded.length > 0)
    return external(node.child("async") ? "AsyncGenerator" : "Generator", [either(reader, name, yielded)]);
  // A `match` with no default is most often meant to be exhaustive.
  const fallsOff = reader.flow.isReached && statements.at(-1)?.type !== "match_statement";
  return either(reader, name, [...new Set(fallsOff ? [...returned, NONE] : returned)]);
}
