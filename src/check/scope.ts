import { remember } from "../base/collections.js";
import { type Config, FILE_ROLES } from "../config/config.js";
import { globList } from "../config/globs.js";
import { type Declared, isAmalgamation, isDatedReport, isHistory, isVendored } from "../config/roles.js";
import { isSourcePath } from "../languages/index.js";
import type { Role } from "../model/report.js";
import type { Tree } from "../snapshot/tree.js";
import { Attributes } from "./attributes.js";

/** What a repository declares of its files, in its config and its attributes. Use it inside `withDeclared`. */
export class Scope implements Declared {
  readonly isHistory: Declared["isHistory"];
  private readonly isIgnored: (path: string) => boolean | undefined;
  private readonly roleLists: { role: Role; holds(path: string): boolean | undefined }[];
  private readonly roles = new Map<string, Role | undefined>();
  private readonly attributes: Attributes;

  constructor(
    { ignore, history, roles }: Config,
    private readonly tree: Tree,
  ) {
    this.isIgnored = globList(ignore);
    this.isHistory = globList(history);
    this.roleLists = FILE_ROLES.filter((role) => roles[role].length > 0).map((role) => ({
      role,
      holds: globList(roles[role]),
    }));
    this.attributes = new Attributes(tree);
  }

  roleOf(path: string): Role | undefined {
    if (this.roleLists.length === 0) return undefined;
    return remember(this.roles, path, () => this.roleLists.find(({ holds }) => holds(path))?.role);
  }

  isOwn(path: string): boolean {
    return this.attributes.get(path, "linguist-vendored") === false;
  }

  isGenerated(path: string): boolean {
    return this.attributes.get(path, "linguist-generated") === true;
  }

  /**
   * The `scope` gate: whether a file is the repository's to keep current. Many mark their own files as vendored to
   * tidy the language statistics, so such files are still read, and changes in them followed.
   */
  includes(path: string): boolean {
    if (isVendored(path) || isHistory(path, isSourcePath(path)) || this.isIgnored(path)) return false;
    if (isDatedReport(path, () => this.tree.text(path) ?? "")) return false;
    // An amalgamation repeats files that are checked themselves.
    if (isSourcePath(path) && isAmalgamation(this.tree.text(path) ?? "")) return false;
    return !this.attributes.get(path, "linguist-vendored");
  }
}
