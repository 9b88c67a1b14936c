/**
 * Which change, if any, the type of each expression in a file comes from. It goes by the shape of the facts, and
 * resolves only the names that changed and the locals that they reach.
 */

import { remember } from "../base/collections.js";
import { contains } from "../base/text.js";
import type { SymbolChange } from "../changes/patch.js";
import type { Declaration, Expression, Obligation, Reference } from "../model/facts.js";
import { symbolsOf } from "../semantics/names/binding.js";
import type { CodeSymbol, SourceFile } from "../semantics/source-file.js";
import type { Trees } from "./schema.js";

/** The declarations of the head whose uses may now have another type, each with the change behind that. */
export interface Sources {
  symbols: ReadonlyMap<CodeSymbol, SymbolChange>;
  names: ReadonlySet<string>;
}

type Feed = SymbolChange | undefined;

export class Feeds {
  private readonly known = new Map<Reference | Obligation | Declaration, Feed>();

  constructor(
    private readonly trees: Trees,
    private readonly sources: Sources,
    private readonly file: SourceFile,
  ) {
    // Taken in order, each local is at hand when the next needs it, however long the chain.
    for (const symbol of file.symbols) if (symbol.kind === "variable" && symbol.isLocal) this.ofLocal(symbol);
  }

  of(expression: Expression | undefined, scope: number): Feed {
    const { references, obligations } = this.file.facts;
    if (!expression) return undefined;
    switch (expression.kind) {
      case "reference":
        return this.ofReference(references[expression.index] as Reference);
      case "operation":
        return this.ofObligation(obligations[expression.index] as Obligation);
      case "declaration":
        return this.sources.symbols.get(this.file.symbols[expression.index] as CodeSymbol);
      case "lambda":
        return this.ofAny([...expression.parameters, expression.result], scope);
      case "self":
        return this.ofSelf(scope);
      default:
        return (
          ("of" in expression ? this.of(expression.of, scope) : undefined) ??
          ("arguments" in expression ? this.ofAny(expression.arguments ?? [], scope) : undefined)
        );
    }
  }

  ofAny(expressions: readonly (Expression | undefined)[], scope: number): Feed {
    for (const expression of expressions) {
      const change = this.of(expression, scope);
      if (change) return change;
    }
    return undefined;
  }

  ofObligation(obligation: Obligation): Feed {
    // Each arm of a long match, and each term of a long sum, takes the one before it. So they are taken in order.
    const chain = [obligation];
    for (const { operands } of chain) {
      const earlier = operands[0]?.kind === "operation" ? this.file.facts.obligations[operands[0].index] : undefined;
      if (earlier && !this.known.has(earlier)) chain.push(earlier);
    }
    return chain.reduceRight<Feed>(
      (_, each) => this.once(each, () => this.ofAny(each.operands, each.scope)),
      undefined,
    );
  }

  /** The arguments count too, since a generic or overloaded callee hands their types on. */
  ofReference(reference: Reference): Feed {
    const { receiver, scope, call } = reference;
    const given = () => call?.arguments.map(({ value }) => value) ?? [];
    return this.once(reference, () => this.ofName(reference) ?? this.of(receiver, scope) ?? this.ofAny(given(), scope));
  }

  /** By what the reference itself names. */
  ofName(reference: Reference): Feed {
    const { file, sources } = this;
    const { name, receiver, start } = reference;
    const isFed = (symbol: CodeSymbol) => {
      const { scope, visibleFrom = 0 } = symbol.declaration;
      return visibleFrom <= start && contains(file.scope(scope), start) && symbol.isLocal && this.ofLocal(symbol);
    };
    if (!sources.names.has(name) && (receiver || !file.named(name).some(isFed))) return undefined;
    for (const symbol of symbolsOf(this.trees.head.resolve(file, reference))) {
      const isOwn = symbol.isLocal && symbol.file === file;
      const change = (isOwn ? this.ofLocal(symbol) : undefined) ?? sources.symbols.get(symbol);
      if (change) return change;
    }
    return undefined;
  }

  private ofSelf(scope: number): Feed {
    const { file, sources } = this;
    const body = file.scopesFrom(scope).find((index) => file.scope(index).kind === "members");
    if (body === undefined || !sources.names.has(file.ownerOf(body)?.name ?? "")) return undefined;
    const [type] = symbolsOf(this.trees.head.denote(file, scope, { kind: "self" }));
    const change = type && sources.symbols.get(type);
    return change?.after?.kind === "field" || change?.after?.kind === "constructor" ? undefined : change;
  }

  private ofLocal({ declaration, kind, owner, name }: CodeSymbol): Feed {
    return this.once(declaration, () => {
      const typeIn = (holder: CodeSymbol | undefined) =>
        holder?.declaration.parameters?.find((each) => each.name === name)?.typeText;
      const change = kind === "parameter" && owner ? this.sources.symbols.get(owner) : undefined;
      const isRetyped = change && owner && typeIn(owner) !== typeIn(this.trees.patch.predecessorOf(owner));
      return isRetyped ? change : this.of(declaration.value, declaration.body ?? declaration.scope);
    });
  }

  /** A value may be defined in terms of itself, which feeds it nothing. */
  private once(key: Reference | Obligation | Declaration, find: () => Feed): Feed {
    return remember(this.known, key, () => {
      this.known.set(key, undefined);
      return find();
    });
  }
}
