import { wordSet } from "../builder.js";
import type { Language } from "../language.js";
import { extractJava } from "./extract.js";
import { javaModules } from "./modules.js";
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
  traits: {
    bareMembers: "everywhere",
    packagesSpanFiles: true,
    standardPackages: /^java\./,
    fullNames: "packages",
    oneTypePerFile: true,
    overloads: true,
    writesTypes: true,
    dynamic: false,
    guardsByType: true,
    passesOverPrivateMembers: true,
    inheritsConstructors: false,
    interfaces: "declared",
    overrides: "exact",
    universalMembers: OBJECT_MEMBERS,
    commonMembers: COMMON_MEMBERS,
    emptySupertypes: wordSet("Object Serializable Cloneable RandomAccess EventListener"),
  },
};

export const languages = [java];
