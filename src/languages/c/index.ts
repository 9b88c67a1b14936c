import type { Tree } from "../../snapshot/tree.js";
import { wordSet } from "../builder.js";
import type { Language, Neighbour, Traits } from "../language.js";
import { HEADER_EXTENSIONS, SOURCE_EXTENSIONS } from "./dialects.js";
import { extractC } from "./extract.js";
import { includesOf } from "./includes.js";
import { macrosOf, rereadBy } from "./macros/visible.js";
import { cModules } from "./modules.js";
import { COMMON_MEMBERS } from "./standard-library.js";
import { cTyping } from "./typing/index.js";

const traits: Traits = {
  bareMembers: "everywhere",
  overloads: true,
  dynamic: false,
  guardsByType: true,
  inheritsConstructors: false,
  interfaces: "declared",
  overrides: "exact",
  openNamespaces: true,
  preprocessor: true,
  separateDefinitions: true,
  hidesInheritedOverloads: true,
  injectsClassName: true,
  friends: true,
  copyConstructors: true,
  argumentDependentLookup: true,
  overridesPrivate: true,
  implicitlyAbstract: true,
  universalMembers: wordSet("operator= shared_from_this weak_from_this"),
  commonMembers: COMMON_MEMBERS,
  emptySupertypes: wordSet("noncopyable enable_shared_from_this"),
};

const neighbours: Neighbour[] = [
  { name: "Objective-C or Swift code", paths: /\.(m|swift)$/, sign: /^\s*(#\s*(import|include)|import)\b/m },
  { name: "a template or grammar", paths: /\.(yy?|ypp|ll?|re|rl|xs|ino|pyx|pxd|(c|cc|cpp|h|hpp)\.in)$/ },
  { name: "a cgo call", paths: /\.go$/, sign: /^import "C"/m, spellings: (name) => [`C.${name}`] },
  {
    name: "an `extern` block",
    paths: /\.rs$/,
    sign: /\bextern "C" \{/,
    spellings: (name) => [`fn ${name}`],
    onlyCalls: true,
  },
];

const shared = {
  neighbours,
  family: "c",
  preludeOf: (tree: Tree, path: string) => macrosOf(tree).preludeOf(path),
  rereadBy,
  grammars: ["c", "cpp"] as const,
  extract: extractC,
  modules: cModules,
  typing: cTyping,
};

const c: Language = {
  ...shared,
  id: "c",
  extensions: [".c"],
  traits: { ...traits, overloads: false, unqualifiedNames: true, externalStaysExternal: true },
};

/** A `.h` file may be either language. The C++ traits hold for both, and its text decides which grammar reads it. */
const cpp: Language = {
  ...shared,
  id: "cpp",
  isIncluded: (tree, path) => includesOf(tree).includersOf(path).length > 0,
  extensions: [...SOURCE_EXTENSIONS, ...HEADER_EXTENSIONS].filter((extension) => extension !== ".c"),
  traits: {
    ...traits,
    callOperator: "operator()",
    prohibitions: /\bconst\b/,
    protocolMembers: /^(operator\b.+|begin|end)$/,
  },
};

export const languages = [c, cpp];
