/** Assignments to a variable that takes its value once: a `const`, a `final` local, a `let` without `mut`. */

import { groupBy } from "../base/collections.js";
import type { Declaration, FileFacts, Flaw, Reference } from "../model/facts.js";

export class Reassignments {
  private readonly fixed = new Set<number>();
  private readonly targets: Reference[] = [];

  /** Notes that a declaration has the only value that it may have. */
  fix(declaration: number): void {
    this.fixed.add(declaration);
  }

  /** Notes the left side of an assignment, or the operand of an increment. */
  assignTo(target: Reference | undefined): void {
    if (target && !target.receiver) this.targets.push(target);
  }

  flawsIn({ declarations, scopes }: FileFacts): Flaw[] {
    if (this.fixed.size === 0 || this.targets.length === 0) return [];
    const byPlace = groupBy(declarations.entries(), ([, { scope, name }]) => `${scope} ${name}`);
    const isFixed = ({ name, start }: Reference, index: number): boolean => {
      const isInSight = ({ visibleFrom = 0 }: Declaration) => visibleFrom <= start;
      for (let scope = scopes[index]; scope; index = scope.parent, scope = scopes[index]) {
        // Several may be meant where builds differ.
        const meant = byPlace.get(`${index} ${name}`)?.filter(([, each]) => isInSight(each)) ?? [];
        if (meant.length > 0) return meant.every(([at]) => this.fixed.has(at));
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
        message: `\`${name}\` cannot be assigned again`,
        help: "declare it so that it may change, or do without the assignment",
        needsTwin: true,
      }));
  }
}
