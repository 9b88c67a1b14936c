/** Assignments to a variable that takes its value once: a `const`, a `final` local, a `let` without `mut`. */

import { groupBy } from "../base/collections.js";
import type { Declaration, FileFacts, Flaw, Reference } from "../model/facts.js";

export class Reassignments {
  private readonly fixed = new Set<number>();
  private readonly closures = new Set<number>();
  private readonly targets: Reference[] = [];

  /** Notes that a declaration has the only value that it may have. */
  fix(declaration: number): void {
    this.fixed.add(declaration);
  }

  /** Notes a scope that may only read the locals around it, as a Java lambda. */
  capture(scope: number): void {
    this.closures.add(scope);
  }

  /** Notes the left side of an assignment, or the operand of an increment. */
  assignTo(target: Reference | undefined): void {
    if (target && !target.receiver) this.targets.push(target);
  }

  flawsIn({ declarations, scopes }: FileFacts): Flaw[] {
    if (this.fixed.size + this.closures.size === 0 || this.targets.length === 0) return [];
    const byPlace = groupBy(declarations.entries(), ([, { scope, name }]) => `${scope} ${name}`);
    const isFixed = ({ name, start }: Reference, index: number): boolean => {
      const isInSight = ({ visibleFrom = 0 }: Declaration) => visibleFrom <= start;
      let isCaptured = false;
      for (let scope = scopes[index]; scope; index = scope.parent, scope = scopes[index]) {
        // Several may be meant where builds differ.
        const meant = byPlace.get(`${index} ${name}`)?.filter(([, each]) => isInSight(each)) ?? [];
        const isFrozen = isCaptured && scope.kind === "block";
        if (meant.length > 0) return isFrozen || meant.every(([at]) => this.fixed.has(at));
        isCaptured ||= this.closures.has(index);
        // A supertype or a macro may supply the name.
        if (scope.open || scope.kind === "members") return false;
      }
      return false;
    };
    return this.targets
      .filter((target) => !target.lenient && isFixed(target, target.scope))
      .map(({ name, start, end }) => ({
        start,
        end,
        message: `\`${name}\` cannot be assigned here`,
        help: "declare it so that it may change, or do without the assignment",
        needsTwin: true,
      }));
  }
}
