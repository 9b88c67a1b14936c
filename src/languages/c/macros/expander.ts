/**
 * Expands macros as a C preprocessor does: arguments first, then the body with what follows it. A macro is switched off
 * while its own expansion is read, and a name of it that is met meanwhile stays hidden for good. Which definition a use
 * takes, and whether it is expanded at all, is left to a `Policy`.
 */

import { type ExpansionBudget, OverBudget } from "../../../base/budget.js";
import { once } from "../../../base/collections.js";
import type { Span } from "../../../base/text.js";
import { copyOf, type Token } from "../tokens.js";
import { accepts, type Macro, splitArguments } from "./macro.js";
import { substitute } from "./substitute.js";

/** A word that has definitions, with what stands around it. */
export interface MacroUse {
  name: Token;
  previous: Token | undefined;
  /** Absent where no closed parentheses follow, or no definition has parameters. */
  arguments: Token[][] | undefined;
  /** What follows the use. */
  next: Token | undefined;
  /** It may end up as an operand of `#` or `##`, where only its full expansion will do. */
  isOperand: boolean;
}

export interface Choice {
  macro: Macro;
  isUndecided?: boolean;
  /** It hands an argument on to `#` or `##`. */
  hasOperands?: boolean;
}

export interface Policy {
  definitionsOf(name: Token, isOperand: boolean): readonly Macro[];
  /** Nothing leaves the use as it is written. */
  choose(definitions: readonly Macro[], use: MacroUse): Choice | undefined;
  onExpand?(name: Token, span: Span, choice: Choice): void;
  onPaste?(operand: Token): void;
  /** A use was left as it is written, because its expansion is over the limits. */
  onCut?(name: Token): void;
}

/** Tokens to be read: those that expansions put in front, and then the rest of a list. */
class Input {
  index = 0;
  /** In reverse. A string is the name of the macro whose expansion ends there. */
  pending: (Token | string)[] = [];

  constructor(private readonly tokens: readonly Token[]) {}

  peek(distance: number): Token | string | undefined {
    const { pending } = this;
    return distance < pending.length
      ? pending[pending.length - 1 - distance]
      : this.tokens[this.index + distance - pending.length];
  }

  /** The distance of the first token from a distance on. */
  skipEnds(distance: number): number {
    let at = distance;
    while (typeof this.peek(at) === "string") at += 1;
    return at;
  }

  take(): Token | string | undefined {
    return this.pending.pop() ?? this.tokens[this.index++];
  }
}

export class Expander {
  private readonly active = new Set<string>();
  private spentOnUse = 0;

  constructor(
    private readonly policy: Policy,
    private readonly budget: ExpansionBudget,
  ) {}

  expand(tokens: readonly Token[]): Token[] {
    const input = new Input(tokens);
    const output: Token[] = [];
    while (input.index < tokens.length) {
      const from = input.index;
      const token = tokens[from] as Token;
      if (token.kind !== "word" || this.policy.definitionsOf(token, false).length === 0) {
        output.push(token);
        input.index += 1;
        continue;
      }
      const { length } = output;
      this.spentOnUse = 0;
      try {
        do this.step(input, output, false);
        while (input.pending.length > 0);
      } catch (error) {
        if (!(error instanceof OverBudget)) throw error;
        [input.index, input.pending, output.length] = [from + 1, [], length];
        this.active.clear();
        output.push(token);
        this.policy.onCut?.(token);
      }
    }
    return output;
  }

  private spend(tokens: number): void {
    this.spentOnUse += tokens;
    this.budget.spend(tokens, this.spentOnUse);
  }

  /** Nothing for the end of an expansion, which switches its macro on again. */
  private take(input: Input): Token | undefined {
    const item = input.take();
    if (typeof item !== "object") return void (item && this.active.delete(item));
    if (item.kind !== "word" || this.active.size === 0 || !this.active.has(item.text)) return item;
    const hidden = copyOf(item);
    hidden.isHidden = true;
    return hidden;
  }

  private step(input: Input, output: Token[], isOperand: boolean): void {
    const name = this.take(input);
    if (!name) return;
    const definitions = name.kind === "word" && !name.isHidden ? this.policy.definitionsOf(name, isOperand) : undefined;
    if (!definitions?.length) {
      output.push(name);
      return;
    }
    const call = definitions.some(({ parameters }) => parameters) ? this.callAhead(input) : undefined;
    const given = call && splitArguments(call.inside);
    const fitting = definitions.filter((macro) => accepts(macro, given));
    const choice =
      fitting.length &&
      this.policy.choose(fitting, {
        name,
        previous: output.at(-1),
        arguments: given,
        next: input.peek(input.skipEnds(call?.length ?? 0)) as Token | undefined,
        isOperand,
      });
    if (!choice) output.push(name);
    else this.replace(input, name, choice, choice.macro.parameters ? (call?.length ?? 0) : 0, isOperand);
  }

  /** The parentheses that come next, without taking them: what they hold, and how many items of the input they are. */
  private callAhead(input: Input): { inside: Token[]; length: number } | undefined {
    const open = input.skipEnds(0);
    if ((input.peek(open) as Token | undefined)?.text !== "(") return undefined;
    const inside: Token[] = [];
    for (let at = open + 1, depth = 1; input.peek(at); at += 1) {
      const item = input.peek(at);
      if (typeof item !== "object") continue;
      this.spend(1);
      if (item.text === "(") depth += 1;
      else if (item.text === ")" && --depth === 0) return { inside, length: at + 1 };
      inside.push(item);
    }
    return undefined;
  }

  private replace(input: Input, name: Token, choice: Choice, length: number, isOperand: boolean): void {
    const { macro, isUndecided, hasOperands } = choice;
    const call: Token[] = [];
    for (let taken = 0; taken < length; taken += 1) {
      const token = this.take(input);
      if (token) call.push(token);
    }
    const close = call.at(-1) ?? name;
    const span = { start: Math.min(name.start, close.start), end: Math.max(name.end, close.end) };
    const given = splitArguments(call.slice(1, -1), macro.isVariadic ? macro.parameters?.length : undefined);
    const expansions = given.map((tokens) => once(() => this.expandArgument(tokens, isOperand || !!hasOperands)));
    this.policy.onExpand?.(name, span, choice);
    this.spend(macro.body.length + 1);
    const expanded = (position: number) => {
      const tokens = expansions[position]?.() ?? [];
      this.spend(tokens.length);
      return tokens;
    };
    const onPaste = (operand: Token) => this.policy.onPaste?.(operand);
    const tokens = substitute({ macro, span, given, expanded, onPaste });
    // `#` and `##` can double the length of one token at each step.
    this.spend(tokens.reduce((sum, { text }) => sum + (text.length >> 6), 0));
    this.active.add(macro.name);
    input.pending.push(macro.name);
    for (let at = tokens.length - 1; at >= 0; at -= 1) {
      let token = tokens[at] as Token;
      if (at === 0) token = copyOf(token, name.isSpaced, name.startsLine);
      if ((isUndecided || name.isUndecided) && !token.isUndecided) {
        token = copyOf(token);
        token.isUndecided = true;
      }
      input.pending.push(token);
    }
  }

  private expandArgument(tokens: readonly Token[], isOperand: boolean): Token[] {
    const input = new Input(tokens);
    const output: Token[] = [];
    this.budget.nested(() => {
      while (input.peek(0)) this.step(input, output, isOperand);
    });
    return output;
  }
}
