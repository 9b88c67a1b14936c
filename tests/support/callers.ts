import { TestRepository } from "./repository.js";

export const RENAMED = { "tax.py": "def gross(net):\n    return net * 1.2\n" };

/** A file that calls the tax function by the given name, once. */
export const caller = (name: string) => `import tax\n\ndue = tax.${name}(40)\n`;

/** A repository in which each of `callers` calls `tax.total`. Writing `RENAMED` leaves one finding in each. */
export function taxCallers(callers = ["cart.py"]): TestRepository {
  return new TestRepository({
    "tax.py": "def total(net):\n    return net * 1.2\n",
    ...Object.fromEntries(callers.map((path) => [path, caller("total")])),
  });
}
