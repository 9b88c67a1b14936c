/** The compiler's diagnostics that a refactor causes, in our own terms. All others are passed over. */

import { ts } from "ts-morph";
import type { Budget } from "../../../base/budget.js";
import type { Span } from "../../../base/text.js";
import type { CheckerError, Fault } from "../../checker.js";
import { mayBeGuarded, mayBeInferredFromUnread, mayNeverReturn } from "./guards.js";
import { hasOpenReceiver, mayBeNarrowed, namesOpenType } from "./members.js";
import { nodeAt } from "./program.js";

/** None of these is given for a missing dependency or an implicit `any`. */
const CODES: Partial<Record<Fault, readonly number[]>> = {
  name: [1361, 1362, 2689, 2693, 2702, 2708, 2709, 2749],
  argument: [2345, 2379, 2556, 2684, 2769],
  "too-few-arguments": [2554, 2555, 2575],
  value: [
    1360, 2314, 2315, 2322, 2344, 2352, 2375, 2412, 2418, 2540, 2542, 2558, 2559, 2560, 2588, 2628, 2629, 2630, 2707,
    2719, 2740, 2820, 4104,
  ],
  operand: [
    1345, 2348, 2349, 2351, 2356, 2358, 2362, 2363, 2365, 2367, 2407, 2461, 2488, 2493, 2495, 2504, 2511, 2513, 2538,
    2678, 2698, 2700, 2704, 2721, 2722, 2723, 2774, 2790, 2801,
  ],
  member: [2339, 2353, 2531, 2532, 2533, 2551, 2561, 2571, 2576, 7015, 7053, 18046, 18047, 18048, 18049],
  field: [2739, 2741],
  access: [2341, 2445, 2446, 2673, 2674, 2675],
  override: [2415, 2416, 2417, 2423, 2425, 2426, 2430, 2610, 2611],
  implementation: [2377, 2420, 2515, 2654, 2720],
  variant: [2366],
};
const FAULTS = new Map(Object.entries(CODES).flatMap(([fault, codes]) => codes.map((code) => [code, fault as Fault])));

/** What inference gives where it has only a dependency's `any` to go by, and what `in` narrows that to. */
const STARVED_TYPE =
  /'(unknown|never|([A-Z]\w* \| )?\{\}|(object & )?Record<"[^"]*", unknown>)(\[\])?( \| (null|undefined))*'/;
/** The rest of such an `any`, its keys, such an `any` as an index, and both branches of a conditional type on one. */
const FROM_ANY =
  /^Type '\w+<any> \| undefined' is not|'\{ \[x: string\]: any; \}'|[Tt]ype 'string \| number \| symbol' is not|expression of type 'any'/;
/** `const holds: Equals<A, B> = true` */
const TEST_OF_TYPES = /^Type 'true' is not assignable to type '(never|false)'/;
const VOID_IN_UNION = /\bvoid \| | \| void\b/;
/** A type that is said to lack what another asks for. */
const LACKING_TYPE = /is missing in type '(.*)' but|[Tt]ype '(.*)' (?:is missing the|has no properties in common)/;
const REFUSED_AS_OBJECT = /[Tt]ype '(\w+)(?:<.*>)?' is not assignable to (?:parameter of )?type '[A-Z{(]/;
const SAME_GENERIC = /'(\w+)<.*' is not assignable to (?:parameter of )?type '\1</;
const VARIANCE = "the compiler's view of types that refer to each other depends on the order in which it meets them";
/** The standard library tells these apart only since TypeScript 5.7. */
const BY_VERSION = /SharedArrayBuffer|ArrayBufferLike/;
export const OTHER_VERSION = "another version of TypeScript may accept it";
const MAX_MESSAGE = 240;

/** A module that is not found, and what is `any` for want of one. */
const FOR_WANT_OF_DEPENDENCY = [2307, 7006, 7016, 7026, 7031];

const diagnosticsOf = (program: ts.Program, file: ts.SourceFile, budget: Budget) =>
  program.getSemanticDiagnostics(file, {
    isCancellationRequested: () => false,
    throwIfCancellationRequested: () => budget.countStep(),
  });

export const hasErrorAt = (program: ts.Program, file: ts.SourceFile, span: Span, budget: Budget): boolean =>
  diagnosticsOf(program, file, budget).some(
    ({ code, start = 0, length = 0 }) =>
      start < span.end && span.start < start + length && !FOR_WANT_OF_DEPENDENCY.includes(code),
  );

export function errorsOf(program: ts.Program, file: ts.SourceFile, path: string, budget: Budget): CheckerError[] {
  return diagnosticsOf(program, file, budget).flatMap(({ code, start = 0, length = 0, messageText }) => {
    // The lines after the first narrow it down to the parts that differ.
    const [headline = "", ...reasons] = ts.flattenDiagnosticMessageText(messageText, "\n").split("\n");
    const fault = faultOf(code, headline);
    if (!fault) return [];
    const isStarved =
      fault !== "variant" && [headline, ...reasons].some((line) => STARVED_TYPE.test(line) || FROM_ANY.test(line));
    const [checker, node] = [program.getTypeChecker(), nodeAt(file, start)];
    const lacking = [headline, ...reasons].flatMap((line) => LACKING_TYPE.exec(line)?.slice(1) ?? []);
    // No supertype makes a class a number or a string.
    const refused = [headline, ...reasons].flatMap((line) => REFUSED_AS_OBJECT.exec(line)?.[1] ?? []);
    const isOpen =
      isStarved ||
      TEST_OF_TYPES.test(headline) ||
      hasOpenReceiver(checker, node) ||
      mayBeNarrowed(checker, node) ||
      mayBeGuarded(checker, node) ||
      mayBeInferredFromUnread(checker, node) ||
      (VOID_IN_UNION.test(headline) && mayNeverReturn(checker, node)) ||
      [lacking, refused].some((types) => namesOpenType(program, types.join(" ")));
    const unread = isOpen ? "a type here may come from a dependency, which was not read" : undefined;
    const ofVersion = BY_VERSION.test(headline) ? OTHER_VERSION : undefined;
    const doubt =
      unread ?? ofVersion ?? (restsOnVariance(checker, node, [headline, ...reasons]) ? VARIANCE : undefined);
    return { path, start, end: start + length, fault, message: worded(headline), doubt };
  });
}

/** Generic types that hold each other are compared with themselves, and differ only in a type parameter in scope. */
function restsOnVariance(checker: ts.TypeChecker, node: ts.Node, lines: readonly string[]): boolean {
  const generics = new Set(lines.flatMap((line) => SAME_GENERIC.exec(line)?.[1] ?? []));
  const culprit = /Type '(\w+)' is not assignable/.exec(lines.at(-1) ?? "")?.[1];
  return (
    generics.size > 1 &&
    checker.getSymbolsInScope(node, ts.SymbolFlags.TypeParameter).some(({ name }) => name === culprit)
  );
}

function faultOf(code: number, headline: string): Fault | undefined {
  const fault = FAULTS.get(code);
  const [, most, given] = /(\d+) arguments, but got (\d+)/.exec(headline) ?? [];
  if (Number(given) > Number(most)) return "too-many-arguments";
  // The idiom for an exhaustive switch gives what is left to something of type `never`.
  return fault && /(to|of|expected) type 'never'\.$/.test(headline) ? "variant" : fault;
}

/** As our own messages are written: in lower case, with code in backquotes. */
function worded(headline: string): string {
  const text = headline.replace(/(?<!\w)'(.*?)'(?=[\s.,?:]|$)/g, "`$1`").replace(/\.$/, "");
  const short = text.length > MAX_MESSAGE ? `${text.slice(0, MAX_MESSAGE).replaceAll("`", "'")}…` : text;
  return short.replace(/^[A-Z](?=[a-z ])/, (initial) => initial.toLowerCase());
}
