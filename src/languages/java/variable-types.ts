/** The written type of each variable met so far. Those of a method end with it, so that no method depends on another. */
export class VariableTypes {
  private readonly levels = [new Map<string, string>()];

  enter(): void {
    this.levels.push(new Map());
  }

  leave(): void {
    this.levels.pop();
  }

  set(name: string, typeText: string): void {
    this.levels.at(-1)?.set(name, typeText);
  }

  get(name: string): string | undefined {
    return this.levels.findLast((level) => level.has(name))?.get(name);
  }

  has(name: string): boolean {
    return this.get(name) !== undefined;
  }
}
