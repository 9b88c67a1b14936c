import { wordSet } from "../builder.js";
import type { Language } from "../language.js";
import { extractJava } from "./extract.js";
import { JVM_SOURCE, javaModules, spellingsOnJvm } from "./modules.js";
import { COMMON_MEMBERS, OBJECT_MEMBERS } from "./standard-library.js";
import { javaTyping } from "./typing.js";

const java: Language = {
  id: "java",
  family: "java",
  extensions: [".java"],
  grammars: ["java"],
  extract: extractJava,
  modules: javaModules,
  typing: javaTyping,
  neighbours: [{ name: "code in another JVM language", paths: JVM_SOURCE, spellings: spellingsOnJvm }],
  traits: {
    bareMembers: "everywhere",
    packagesSpanFiles: true,
    permissions: /\b(catch|throws)\b/,
    standardPackages: /^java\./,
    fullNames: "packages",
    oneTypePerFile: true,
    overloads: true,
    nullLiteral: "null",
    checkedExceptions: true,
    writesTypes: true,
    dynamic: false,
    guardsByType: true,
    passesOverPrivateMembers: true,
    inheritsConstructors: false,
    interfaces: "declared",
    overrides: "exact",
    overridesKeepModifiers: true,
    universalMembers: OBJECT_MEMBERS,
    commonMembers: COMMON_MEMBERS,
    emptySupertypes: wordSet("Object Serializable Cloneable RandomAccess EventListener"),
  },
};

export const languages = [java];
