import { hasFlag } from "../../model/facts.js";
import { argumentOf, type Fit, maybe, no, type TypeSymbol, YES } from "../../model/types.js";
import { wordSet } from "../builder.js";
import { LACKS_INSTANCE } from "../forms.js";
import type { Language, Traits } from "../language.js";
import type { Typing, Usage } from "../typing.js";
import { madeEsModules } from "./evaluation.js";
import { extractTypeScript } from "./extract.js";
import { COMMON_MEMBERS, UNIVERSAL_MEMBERS } from "./globals.js";
import { typeScriptModules } from "./modules.js";
import { TYPED_FILE } from "./resolver.js";
import { COMPONENT_EXTENSIONS } from "./source.js";

const CONTAINERS = wordSet("list tuple Record Partial Map Set ReadonlyMap ReadonlySet");

/** Only enough to find members. Whether one type fits another is for the checker to say. */
const typing: Typing = {
  builtins: new Set(),
  isEnforced: (path) => !/\.[cm]?jsx?$/.test(path),
  dereference: (type) => (type.kind === "opaque" && type.name === "Partial" ? argumentOf(type, 0) : undefined),
  awaited(type) {
    if (type.kind !== "opaque" && type.kind !== "builtin") return type;
    // A dependency's type may have a `then` of its own.
    return type.name.includes("Promise") ? argumentOf(type, 0) : CONTAINERS.has(type.name) ? type : undefined;
  },
  converts: () => maybe("only the compiler can tell"),
};

/** In TypeScript the checker judges this. */
function admits({ declaration, kind, owner }: TypeSymbol, { isOnType, holders, reference }: Usage): Fit {
  if (kind === "class" && reference.form?.isInstantiated === false) return no("is a class, and needs `new`");
  if (kind !== "method" || !owner?.name) return YES;
  if (hasFlag(declaration, "static")) return holders.length > 0 ? no("is `static`, and is called on an instance") : YES;
  return isOnType ? LACKS_INSTANCE : YES;
}

const traits: Traits = {
  bareMembers: "nowhere",
  overloads: false,
  dynamic: false,
  guardsByType: true,
  inheritsConstructors: true,
  structuralTypes: true,
  extendsValues: true,
  primitiveEnums: true,
  interfaces: "declared",
  overrides: "compatible",
  contextualLiterals: true,
  picksOneAlternative: true,
  defaultExport: "default",
  membersOfClasses: wordSet("name length prototype apply bind call"),
  universalMembers: UNIVERSAL_MEMBERS,
  commonMembers: COMMON_MEMBERS,
  emptySupertypes: wordSet("Object"),
  ignoresArguments: (path) => !TYPED_FILE.test(path),
};

const typeScript: Language = {
  id: "typescript",
  family: "typescript",
  extensions: [".d.ts", ".d.mts", ".d.cts", ".ts", ".tsx", ".mts", ".cts"],
  grammars: ["typescript", "tsx"],
  extract: extractTypeScript,
  modules: typeScriptModules,
  typing,
  wildcardTakes: (name) => name !== "default",
  checker: async (project, budget) => new (await import("./checker/index.js")).TypeScriptChecker(project, budget),
  traits,
  neighbours: [
    { name: "a component", paths: /\.(astro|g[jt]s|marko)$/ },
    { name: "a script with no `.js` ending", paths: /(^|\/)[^./]+$/, sign: /^#!.*\b(node|tsx|bun|deno)\b/ },
  ],
};

const javaScript: Language = {
  ...typeScript,
  extensions: [".js", ".jsx", ".mjs", ".cjs", ...COMPONENT_EXTENSIONS],
  typing: { ...typing, admits },
  rejudgedBy: madeEsModules,
  traits: { ...traits, dynamic: true, readsAbsentMembers: true },
};

export const languages = [typeScript, javaScript];
