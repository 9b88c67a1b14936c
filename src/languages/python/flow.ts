/**
 * What the statements and tests on the way to a place say about its variables. A name may hold values of many types in
 * turn, so each use is given the value that reaches it. A key is a name, or a path of attributes such as `self.cart`.
 */

import { once } from "../../base/collections.js";
import type { Call, Expression } from "../../model/facts.js";

export interface Held {
  /** It adds to the facts, so it is only worked out for a key that is then used. */
  value(): Expression;
  /** The declaration of the name says as much, as that of a parameter does. */
  isDeclared?: boolean;
  /** The call whose result it is, and that result as it came. */
  call?: Call;
  result?: Expression;
  /** The test that narrowed it, and what was held before that. */
  narrowed?: { test: object; from: Held | undefined };
}

export class Flow {
  /** False after a `return`, `raise`, `break` or `continue`. */
  isReached = true;

  constructor(
    private readonly names = new Map<string, Held>(),
    private readonly paths = new Map<string, Held>(),
  ) {}

  /** Nothing where only the declarations of a key can tell. */
  get(key: string): Held | undefined {
    return this.tableFor(key).get(key);
  }

  /** What was known of the attributes of the old value is forgotten. */
  assign(key: string, held: Held | undefined): void {
    for (const path of this.paths.keys()) if (path.startsWith(`${key}.`)) this.paths.delete(path);
    if (held) this.tableFor(key).set(key, held);
    else this.tableFor(key).delete(key);
  }

  narrow(key: string, test: object, value: () => Expression): void {
    this.tableFor(key).set(key, { value: once(value), narrowed: { test, from: this.get(key) } });
  }

  fork(): Flow {
    const copy = new Flow(new Map(this.names), new Map(this.paths));
    copy.isReached = this.isReached;
    return copy;
  }

  /** Where two ways meet. `either` gives a value that is one of two. */
  join(other: Flow, either: (a: Expression, b: Expression) => Expression): Flow {
    if (!this.isReached || !other.isReached) return this.isReached ? this : other;
    const joined = new Flow();
    for (const [key, own] of [...this.names, ...this.paths]) {
      const held = meet(own, other.get(key), either);
      if (held) joined.tableFor(key).set(key, held);
    }
    return joined;
  }

  private tableFor(key: string): Map<string, Held> {
    return key.includes(".") ? this.paths : this.names;
  }
}

function meet(a: Held, b: Held | undefined, either: (a: Expression, b: Expression) => Expression): Held | undefined {
  if (!b) return undefined;
  if (isNarrowingOf(a, b)) return b;
  if (isNarrowingOf(b, a)) return a;
  // The two sides of one test make up what was there before it.
  if (a.narrowed && a.narrowed.test === b.narrowed?.test) return a.narrowed.from;
  return { value: once(() => either(a.value(), b.value())) };
}

function isNarrowingOf(held: Held, origin: Held): boolean {
  for (let at: Held | undefined = held; at; at = at.narrowed?.from) if (at === origin) return true;
  return false;
}
