/** Which parts of a module run, and when, and the names that only CommonJS gives it. */

import { folderOf, nameOf } from "../../base/paths.js";
import { type FileFacts, type Flaw, isInText } from "../../model/facts.js";
import type { Tree } from "../../snapshot/tree.js";
import type { Evaluation } from "../run-time.js";
import { Manifests } from "./manifests.js";

const ERASED = /^(type_query|ambient_declaration|interface_declaration|object_type|type_annotation|ERROR)$/;
const BOUND_IN_ORDER = /^(export\s+)?(default\s+)?(const(?!\s+enum\b)|let|(abstract\s+)?class)\s/;
const HEADING_LENGTH = 40;

export const evaluationOf = (text: string): Evaluation => ({
  reads: ({ space }) => space === "value",
  // The key of a member that has no value is part of a type.
  isErased: (node) => ERASED.test(node.type) || (/_(signature|definition)$/.test(node.type) && isBodiless(node)),
  isPutOff: ({ type }) => type === "class_body",
  isHoisted: ({ extent: { start } }) => !BOUND_IN_ORDER.test(text.slice(start, start + HEADING_LENGTH)),
  importHelp: "import it without `type`",
});

const isBodiless: Evaluation["isErased"] = (node) => !node.field("body") && !node.field("value");

const COMMON_JS_WORDS = ["require", "exports", "__dirname", "__filename"];
const COMMON_JS_NAME = /(?<![\w$.])(require(?=\(|\.\w)|module(?=\.exports\b)|exports(?=\.\w)|__dirname|__filename)\b/g;

const isEsModule = (manifests: Manifests, path: string): boolean =>
  path.endsWith(".mjs") || (path.endsWith(".js") && manifests.isInModulePackage(path));

export function commonJsNames(manifests: Manifests, path: string, text: string, facts: FileFacts): Flaw[] {
  if (!isEsModule(manifests, path)) return [];
  const isSupplied = (name: string) =>
    text.includes(`typeof ${name}`) || facts.declarations.some((each) => each.name === name);
  return [...text.matchAll(COMMON_JS_NAME)]
    .filter(({ 0: name, index }) => !isInText(facts, index) && !isSupplied(name))
    .map(({ 0: name, index: start }) => ({
      start,
      end: start + name.length,
      message: `an ES module has no \`${name}\``,
      help: "write it with `import`, `export` or `import.meta`, or give the file the ending `.cjs`",
      doubt: "a bundler or a test runner may supply it",
      needsTwin: true,
    }));
}

/** The files that seem to be CommonJS, in the packages that have become `"type": "module"`. */
export function madeEsModules(base: Tree, head: Tree, touched: readonly string[]): string[] {
  const [olds, news] = [new Manifests(base), new Manifests(head)];
  const isTurned = (folder: string) =>
    news.packageAt(folder)?.manifest.type === "module" && olds.packageAt(folder)?.manifest.type !== "module";
  return touched
    .flatMap((path) =>
      nameOf(path) === "package.json" && isTurned(folderOf(path)) ? head.filesBelow(folderOf(path)) : [],
    )
    .filter((path) => isEsModule(news, path) && COMMON_JS_WORDS.some((word) => head.text(path)?.includes(word)));
}
