import { groupBy, memoised, once, remember, unique } from "../../base/collections.js";
import { folderOf, nameOf, stemOf } from "../../base/paths.js";
import { escapeRegExp } from "../../base/text.js";
import { wordSet } from "../builder.js";
import type { Module, ModuleLookup, ModuleSystem, Project } from "../language.js";
import { flawsOf } from "./flaws.js";
import { lackingDependency } from "./maven-modules.js";
import { Packages } from "./packages.js";
import { isJavaLang, OBJECT_MEMBERS } from "./standard-library.js";

const ROOT_PACKAGES = wordSet("java javax jakarta jdk sun com org net io lombok android androidx kotlin scala");
/** Files from which a build makes classes, and which name the package that those go in. */
const OTHER_SOURCE =
  /\.(kt|groovy|scala|aj|proto|thrift|avsc|avdl|mdo|xjb|xsd|wsdl|g4?|jjt?|j?flex|cup|aidl|fbs|java\.\w+)$/;
export const JVM_SOURCE = /\.(kt|groovy|scala)$/;
const FOREIGN_TYPE = /^(?![\s/*]).*?\b(?:class|interface|object|trait|record|enum(?!\s+class))\s+(\w+)/gm;
const SCHEMA_FOLDERS = "mdo xsd xjb wsdl avro antlr antlr4 javacc jflex java-templates openapi".split(" ");
/** What common annotation processors and build plugins call their output. */
const GENERATED_NAME =
  /^(AutoValue_|AutoOneOf_|Dagger|Hilt_|Immutable|Q(?=\p{Lu}\p{Ll}))|_(Factory)?$|^(R|BR|BuildConfig)$|MapperImpl$/u;
const BUILD_SCRIPTS = ["build.gradle", "build.gradle.kts", "pom.xml"];
const ADDS_SOURCES = /(\bsrcDirs?\b|<source>).*(generated|buildDir|build\.directory)/;

/** What is a pair of accessors to Java is a property to the other languages. */
export const spellingsOnJvm = (name: string): string[] =>
  unique([name, name.replace(/^[gs]et(\p{Lu})/u, (_, initial: string) => initial.toLowerCase())]);

export function javaModules(project: Project): ModuleSystem {
  const { tree } = project;
  const packages = new Packages(tree);
  const generators = new Map<string, string | undefined>();
  const modules = new Map<string, Module | undefined>();
  const ambient = new Map<string, { named: string[]; declaring(): string[] }>();
  let otherSources: string[] | undefined;
  const jvmSources = once(() => tree.paths.filter((path) => JVM_SOURCE.test(path)));
  let jvmPackages: Map<string, string[]> | undefined;
  let names: Set<string> | undefined;

  /** The types that Kotlin, Groovy and Scala add to a package, each with its file. */
  const foreignTypesOf = memoised((id: string) => {
    jvmPackages ??= groupBy(
      jvmSources(),
      (path) => /^package\s+([\w.`]+)/m.exec(tree.text(path) ?? "")?.[1]?.replaceAll("`", "") ?? "",
    );
    const typesIn = (path: string) => [...(tree.text(path) ?? "").matchAll(FOREIGN_TYPE)].map(([, name]) => name);
    return new Map(jvmPackages.get(id)?.flatMap((path) => typesIn(path).map((name) => [name, path] as const)));
  });

  const generatorOf = (name: string) =>
    remember(generators, name, () => {
      otherSources ??= tree.paths.filter((path) => OTHER_SOURCE.test(path));
      const folder = `/${name.replaceAll(".", "/")}`;
      const clause = new RegExp(
        `(package|namespace|<value>)[^\\n]*?(?<![\\w.])${name.replace(/[.$]/g, "\\$&")}(?![\\w.])`,
        "i",
      );
      const declaring = tree.searchIn(otherSources, name).filter((path) => clause.test(tree.text(path) ?? ""));
      const source =
        name === "" ? undefined : (declaring[0] ?? otherSources.find((path) => folderOf(path).endsWith(folder)));
      return source && `classes built from \`${source}\``;
    });

  /** A build's settings can send the classes of a schema to any package of the module that holds it. */
  const schemaBeside = (path: string) => {
    const root = /^(.*\/)?src\/\w+\/(?=java\/)/.exec(path)?.[0];
    const folder = root && SCHEMA_FOLDERS.map((name) => root + name).find((each) => tree.hasFolder(each));
    return folder && `classes built from \`${folder}\``;
  };

  function gapIn(id: string, files: string[], from: string): string | undefined {
    if (packages.isSample(from) || packages.isBorrowed(id)) return "a dependency";
    return (
      generatorOf(id) ??
      unique(files.map(folderOf))
        .map((folder) => schemaBeside(`${folder}/`))
        .find(Boolean)
    );
  }

  function packageNamed(id: string, from: string): Module | undefined {
    return remember(modules, `${id} ${folderOf(from)}`, () => {
      const files = packages.filesOf(id, from);
      return files.length + foreignTypesOf(id).size > 0 ? { id, files, open: gapIn(id, files, from) } : undefined;
    });
  }

  /** Whether the repository has this package or one below it. */
  function isPrefix(name: string): boolean {
    names ??= new Set(
      packages.names.flatMap((known) => known.split(".").map((_, at, parts) => parts.slice(0, at + 1).join("."))),
    );
    return names.has(name);
  }

  /** In `org.example.DNS.Name`, a file alone takes `DNS` for a type. It is then found as a member of `org.example`. */
  const capitalised = once(() => packages.names.filter((name) => /\.\p{Lu}/u.test(name)));
  const onTheWayToCapitals = (id: string): Module | undefined =>
    capitalised().some((name) => name.startsWith(`${id}.`)) ? { id, files: [], open: "a dependency" } : undefined;

  function submodule(parent: Module, name: string, from: string): Module | undefined {
    const id = `${parent.id}.${name}`;
    const own = capitalised().includes(id) ? packageNamed(id, from) : onTheWayToCapitals(id);
    return own ?? (GENERATED_NAME.test(name) ? { id, files: [], open: "an annotation processor" } : undefined);
  }

  function resolve(specifier: string, from: string): ModuleLookup {
    const module = packageNamed(specifier, from) ?? onTheWayToCapitals(specifier);
    return module ? { kind: "module", module } : { kind: "external" };
  }

  /** A name in lower case that a type's follows, as in `toolkit.Headers.of()`, is a package. */
  const leadsToType = (name: string, from: string) =>
    new RegExp(String.raw`\b${escapeRegExp(name)}(\.[a-z]\w*)*\.[A-Z][a-z]\w*[.;]`).test(tree.text(from) ?? "");

  return {
    resolve,
    idOf: (path) => packages.packageOf(path),
    flawsIn(path) {
      const facts = packages.isSample(path) ? undefined : project.factsOf(path);
      return facts ? flawsOf(path, tree.text(path) ?? "", facts) : [];
    },
    foreignSource: (id, name) => foreignTypesOf(id).get(name),
    foreignMention: memoised(
      (member) => spellingsOnJvm(member).flatMap((word) => tree.searchIn(jvmSources(), word))[0],
    ),
    submodule,
    lackingDependency: lackingDependency(tree),
    ambientFiles: (from, name) => {
      const id = packages.packageOf(from);
      const { named, declaring } = remember(ambient, `${id} ${folderOf(from)} ${name}`, () => {
        const files = packages.filesOf(id, from);
        // A file may hold more types than the one that it is named for.
        const declares = (path: string) =>
          new RegExp(`\\b(class|interface|enum|record)\\s+${name.replaceAll("$", "\\$")}\\b`).test(
            tree.text(path) ?? "",
          );
        let found: string[] | undefined;
        return {
          named: files.filter((path) => nameOf(path) === `${name}.java`),
          declaring: () => (found ??= tree.searchIn(files, name).filter(declares)),
        };
      });
      const others = named.filter((path) => path !== from);
      return others.length > 0 || !/^\p{Lu}/u.test(name) ? others : declaring().filter((path) => path !== from);
    },
    global(name, from) {
      if (isJavaLang(name) || OBJECT_MEMBERS.has(name)) return { kind: "external" };
      if (!/^\p{Lu}/u.test(name))
        return isPrefix(name) || ROOT_PACKAGES.has(name) || leadsToType(name, from) ? resolve(name, from) : undefined;
      if (foreignTypesOf(packages.packageOf(from)).has(name)) return { kind: "unknown" };
      const open = GENERATED_NAME.test(name)
        ? "an annotation processor"
        : packageNamed(packages.packageOf(from), from)?.open;
      return open ? { kind: "missing", open } : undefined;
    },
    generatingScript(from) {
      const folder = /^(.*\/)?(?=src\/)/.exec(from)?.[0] ?? "";
      return BUILD_SCRIPTS.map((name) => folder + name).find((path) => ADDS_SOURCES.test(tree.text(path) ?? ""));
    },
    canAccess({ visibility }, path, from) {
      if (visibility === "private") return path === from;
      return visibility !== "package" || packages.packageOf(path) === packages.packageOf(from);
    },
    importTerms: (path) => unique([stemOf(path), packages.packageOf(path)]).filter(Boolean),
    specifierFor: (path) => packages.packageOf(path) || undefined,
  };
}
