import type { Language } from "../language.js";
import { extractGo } from "./extract.js";
import { importersOfRenamed } from "./import-graph.js";
import { goModules } from "./modules.js";
import { COMMON_MEMBERS } from "./standard-library.js";
import { goTyping } from "./typing.js";

const EXPORTED = /^\p{Lu}/u;

const go: Language = {
  id: "go",
  family: "go",
  extensions: [".go"],
  grammars: ["go"],
  extract: extractGo,
  modules: goModules,
  rejudgedBy: importersOfRenamed,
  typing: goTyping,
  wildcardTakes: (name) => EXPORTED.test(name),
  traits: {
    exportedNames: EXPORTED,
    bareMembers: "nowhere",
    packagesSpanFiles: true,
    docsOpenWithName: true,
    positionalLiterals: true,
    failingResult: /\berror\)?$/,
    overloads: false,
    dynamic: false,
    inheritsConstructors: false,
    interfaces: "implicit",
    overrides: "exact",
    externalStaysExternal: true,
    genericPackages: /^[\w-]+\.\w+.*\/|^(slices|maps|cmp|iter|sync)$/,
    universalMembers: new Set(),
    commonMembers: COMMON_MEMBERS,
    emptySupertypes: new Set(),
  },
};

export const languages = [go];
