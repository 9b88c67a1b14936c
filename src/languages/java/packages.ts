import { groupBy, remember, unique } from "../../base/collections.js";
import { ancestorsOf, folderOf, isInside, nameOf, sharedDepth } from "../../base/paths.js";
import type { Tree } from "../../snapshot/tree.js";

/** A sample project kept among the resources of tests. It is built apart, and usually against published versions. */
const SAMPLE_PROJECT = /^(.*\/)?src\/(\w+\/(resources[\w-]*|projects)|it)\/[^/]+/;
const OTHER_ROOT = /(^|\/)src\/(?!main)\w+\/java\//;
const TEST_ROOT = /(^|\/)src\/([\w-]*[tT]ests?|testFixtures)\//;

/** The packages that only a JDK supplies. A class that a repository puts there is a stand-in to compile against. */
const JDK_PACKAGE = /^(java|jdk|sun)\./;

/** The least share of its packages that a repository keeps under a name of its own. */
const OWN_SHARE = 0.05;

/** Which files make up each package, across source roots. Only the package clauses that matter are read. */
export class Packages {
  private readonly clauses = new Map<string, string>();
  private readonly members = new Map<string, string[]>();
  private readonly visible = new Map<string, string[]>();
  private readonly apart = new Map<string, boolean>();
  private owners?: Map<string | undefined, string[]>;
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
      // A set of sources beside `main`, as for benchmarks, is often given the tests' classes too.
      const [sample, seesTests] = [this.sampleOf(from), TEST_ROOT.test(from) || OTHER_ROOT.test(from)];
      const isStandIn = JDK_PACKAGE.test(name) && !this.isJdk();
      const isSeen = (path: string) =>
        (!isStandIn || this.sourceRootOf(path) === this.sourceRootOf(from)) &&
        (this.sampleOf(path) === sample || (this.sampleOf(path) === undefined && this.tracksRepository(from))) &&
        (seesTests || sample !== undefined || !TEST_ROOT.test(path));
      return [...groupBy(this.allFilesOf(name).filter(isSeen), nameOf).values()].flatMap((namesakes) => {
        const nearest = Math.max(...namesakes.map((path) => sharedDepth(path, from)));
        return namesakes.filter((path) => sharedDepth(path, from) === nearest);
      });
    });
  }

  private isJdk(): boolean {
    const names = this.allFilesOf("java.lang").map(nameOf);
    return ["Object.java", "String.java", "Thread.java"].every((name) => names.includes(name));
  }

  private sourceRootOf(path: string): string {
    const folders = folderOf(path).split("/");
    const depth = this.packageOf(path).split(".").filter(Boolean).length;
    return folders.slice(0, folders.length - depth).join("/");
  }

  private sampleOf(path: string): string | undefined {
    const project = /^(.+?)\/src\//.exec(path)?.[1];
    const isApart = project && remember(this.apart, project, () => this.usesRelease(project));
    return isApart ? project : SAMPLE_PROJECT.exec(path)?.[0];
  }

  /** Whether a Gradle project is no part of the repository's build, and depends on a published version of that. */
  private usesRelease(folder: string): boolean {
    const script = (path: string) => this.tree.text(`${path}.gradle`) ?? this.tree.text(`${path}.gradle.kts`) ?? "";
    const settings = script("settings");
    const name = /rootProject\.name\s*=\s*["']([\w-]+)/.exec(settings)?.[1];
    if (!name || settings.includes(nameOf(folder))) return false;
    return new RegExp(`:${name}[\\w-]*:\\d[\\d.]*["']`).test(script(`${folder}/build`));
  }

  isSample(path: string): boolean {
    return this.sampleOf(path) !== undefined;
  }

  /** Whether a package is named unlike most of the repository's, as when a class is put into a dependency's package. */
  isBorrowed(name: string): boolean {
    const ownerOf = (each: string) =>
      /^((org\.(apache|eclipse)|(com|io)\.github)\.\w+|(com|org|net|io)\.\w+|[^.]*)/.exec(each)?.[0];
    this.owners ??= groupBy(this.names, ownerOf);
    const { byClause } = this.folders();
    const isForTests = (each: string) => byClause.get(each)?.every((folder) => TEST_ROOT.test(`${folder}/`));
    const kin = this.owners.get(ownerOf(name)) ?? [];
    return kin.length < byClause.size * OWN_SHARE || (kin.every(isForTests) && !this.names.every(isForTests));
  }

  /** Whether the sample project around a file depends on the version that the repository builds. */
  private tracksRepository(path: string): boolean {
    const sample = this.sampleOf(path);
    if (sample === undefined) return false;
    const own = this.tree.text("pom.xml")?.replace(/<parent>[\s\S]*?<\/parent>/, "");
    const version = /<version>([^<]+-SNAPSHOT)</.exec(own ?? "")?.[1];
    return ancestorsOf(path).some((folder) => {
      const manifest = (isInside(`${folder}/`, sample) && this.tree.text(`${folder}/pom.xml`)) || "";
      const dependencies = manifest.replace(/<version>[^<]*<\/version>/, "");
      return (
        /@(project|pom)\.version@/.test(manifest) || (version !== undefined && dependencies.includes(`>${version}<`))
      );
    });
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
