import type { Language } from "../language.js";
import { extractRust } from "./extract.js";
import { rustModules } from "./modules.js";
import { COMMON_MEMBERS, EMPTY_TRAITS, TRAIT_MEMBERS, UNIVERSAL_MEMBERS } from "./standard-library.js";
import { rustTyping } from "./typing.js";

const rust: Language = {
  id: "rust",
  family: "rust",
  extensions: [".rs"],
  grammars: ["rust"],
  extract: extractRust,
  modules: rustModules,
  typing: rustTyping,
  traits: {
    bareMembers: "nowhere",
    failingResult: /^(\w+::)*Result\b/,
    overloads: false,
    writesTypes: true,
    dynamic: false,
    inheritsConstructors: false,
    interfaces: "declared",
    overrides: "exact",
    extendsExternalTypes: true,
    importsTraits: true,
    sealedModules: true,
    passesOverStatics: true,
    fullNames: "crates",
    universalMembers: UNIVERSAL_MEMBERS,
    commonMembers: COMMON_MEMBERS,
    standardPackages: /^(std|core|alloc)\b/,
    earlyReturn: "?",
    permissions: /\b(mut|unsafe)\b/,
    listedSupertypes: TRAIT_MEMBERS,
    emptySupertypes: EMPTY_TRAITS,
  },
};

export const languages = [rust];
