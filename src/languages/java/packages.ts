import { groupBy, remember, unique } from "../../model/collections.js";
import { folderOf, nameOf, sharedDepth } from "../../model/paths.js";
import type { Tree } from "../../snapshot/tree.js";

/** A sample project kept among the resources of tests. It is built apart, against published versions. */
const SAMPLE_PROJECT = /^(.*\/)?src\/(\w+\/(resources[\w-]*|projects|java-templates-it)|it)\/[^/]+/;
const TEST_ROOT = /(^|\/)src\/(test|\w+Test|testFixtures)\//;

const sampleOf = (path: string) => SAMPLE_PROJECT.exec(path)?.[0];

/** Which files make up each package, across source roots. Only the package clauses that matter are read. */
export class Packages {
  private readonly clauses = new Map<string, string>();
  private readonly members = new Map<string, string[]>();
  private readonly visible = new Map<string, string[]>();
  private index?: { byClause: Map<string, string[]>; byFolderName: Map<string, string[]> };

  constructor(private readonly tree: Tree) {}

  packageOf(path: string): string {
    return remember(this.clauses, path, () => {
      const tokens =
        /\/\/.*|\/\*[\s\S]*?\*\/|\bpackage\s+([\p{L}\w.$\s]+);|\b(?:import|class|interface|enum|record)\s/gu;
      for (const [token, name] of (this.tree.text(path) ?? "").matchAll(tokens)) {
        if (!token.startsWith("/")) return name?.replace(/\s/g, "") ?? "";
      }
      return "";
    });
  }

  /** Every package name, as far as the first file of each folder tells. */
  get names(): string[] {
    return [...this.folders().byClause.keys()];
  }

  /** The files of a package that `from` is compiled against. Of several with one name, those nearest to it. */
  filesOf(name: string, from: string): string[] {
    return remember(this.visible, `${name} ${folderOf(from)}`, () => {
      const [sample, isTest] = [sampleOf(from), TEST_ROOT.test(from)];
      const isSeen = (path: string) =>
        sampleOf(path) === sample && (isTest || sample !== undefined || !TEST_ROOT.test(path));
      return [...groupBy(this.allFilesOf(name).filter(isSeen), nameOf).values()].flatMap((namesakes) => {
        const nearest = Math.max(...namesakes.map((path) => sharedDepth(path, from)));
        return namesakes.filter((path) => sharedDepth(path, from) === nearest);
      });
    });
  }

  isSample(path: string): boolean {
    return sampleOf(path) !== undefined;
  }

  private allFilesOf(name: string): string[] {
    return remember(this.members, name, () => {
      const { byClause, byFolderName } = this.folders();
      const named = byFolderName.get(name.slice(name.lastIndexOf(".") + 1)) ?? [];
      const conventional = named.filter((folder) => `/${folder}`.endsWith(`/${name.replaceAll(".", "/")}`));
      const files = unique([...(byClause.get(name) ?? []), ...conventional]).flatMap((folder) =>
        this.sourcesIn(folder),
      );
      return files.filter((path) => this.packageOf(path) === name);
    });
  }

  sourcesIn(folder: string): string[] {
    return this.tree.filesIn(folder).filter((path) => path.endsWith(".java"));
  }

  private folders() {
    if (!this.index) {
      const sources = groupBy(
        this.tree.paths.filter((path) => path.endsWith(".java")),
        folderOf,
      );
      const clauses = [...sources].flatMap(([folder, files]) => {
        const first = this.packageOf(files[0] ?? "");
        // A folder that is not named for its package may mix several.
        const isConventional = first !== "" && `/${folder}`.endsWith(`/${first.replaceAll(".", "/")}`);
        return (isConventional ? [first] : unique(files.map((path) => this.packageOf(path)))).map((name) => ({
          name,
          folder,
        }));
      });
      const byClause = [...groupBy(clauses, ({ name }) => name)].map(
        ([name, found]) => [name, found.map(({ folder }) => folder)] as const,
      );
      this.index = { byClause: new Map(byClause), byFolderName: groupBy(sources.keys(), nameOf) };
    }
    return this.index;
  }
}
