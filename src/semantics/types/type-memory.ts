/** Keeps the types that were inferred, and cuts the cycles that inference runs into. */

import type { Expression, Obligation, Reference } from "../../model/facts.js";
import { UNKNOWN_TYPE } from "../../model/types.js";
import type { Type } from "../names/binding.js";
import type { Resolver } from "../resolver.js";
import type { CodeSymbol } from "../source-file.js";

/** A chain of values this long is generated code, and would otherwise overflow the stack. */
const MAX_DEPTH = 250;

type Subject = CodeSymbol | Obligation | Reference;

export class TypeMemory {
  private readonly known = new Map<Subject, Type>();
  private readonly annotations = new WeakMap<Expression, Type>();
  private readonly pending = new Set<Subject>();
  private readonly provisional: Subject[] = [];

  constructor(private readonly resolver: Pick<Resolver, "cuts">) {}

  /** How many inferences wait on the one that is under way. */
  get depth(): number {
    return this.pending.size;
  }

  isPending(key: Subject): boolean {
    return this.pending.has(key);
  }

  /** Remembers a type. One that a cycle left unknown is kept only for this question: another may enter elsewhere. */
  once(key: Subject, infer: () => Type): Type {
    const known = this.known.get(key);
    if (known) return known;
    if (this.pending.has(key) || this.pending.size > MAX_DEPTH) {
      this.resolver.cuts += 1;
      return UNKNOWN_TYPE;
    }
    const { cuts } = this.resolver;
    this.pending.add(key);
    const type = infer();
    this.pending.delete(key);
    this.known.set(key, type);
    if (cuts !== this.resolver.cuts && !("arguments" in type)) this.provisional.push(key);
    if (this.pending.size === 0) for (const each of this.provisional.splice(0)) this.known.delete(each);
    return type;
  }

  /** Remembers an answer that rests on types, unless a cycle may have cut it short. */
  kept<K extends object, V>(answers: WeakMap<K, V>, key: K, work: () => V): V {
    const known = answers.get(key);
    if (known) return known;
    const { cuts } = this.resolver;
    const answer = work();
    if (cuts === this.resolver.cuts && this.provisional.length === 0) answers.set(key, answer);
    return answer;
  }

  /** A written type is asked for at each call of its function. */
  annotated(annotation: Expression & { kind: "instance" }, read: () => Type): Type {
    return annotation.of.kind === "reference" ? this.kept(this.annotations, annotation, read) : read();
  }
}
