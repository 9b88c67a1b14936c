import { wordSet } from "../builder.js";
import type { Language } from "../language.js";
import { extractPython } from "./extract.js";
import { pythonModules } from "./modules.js";
import { COMMON_MEMBERS } from "./standard-library.js";
import { pythonTyping } from "./typing.js";

const python: Language = {
  id: "python",
  family: "python",
  extensions: [".py", ".pyi"],
  grammars: ["python"],
  extract: extractPython,
  modules: pythonModules,
  typing: pythonTyping,
  wildcardTakes: (name, { publicNames }) => publicNames?.includes(name) ?? !name.startsWith("_"),
  neighbours: [
    { name: "Cython code", paths: /\.(pyx|pxd|pxi)$/ },
    {
      name: "a script with no `.py` ending",
      paths: /(^|\/)[^./]+$|\.(pyw|wsgi)$/,
      sign: /^#!.*python|^from [\w.]+ import /m,
    },
  ],
  traits: {
    bareMembers: "body",
    overloads: false,
    waiver: /#\s*(type|pyright|pyrefly|ty):\s*ignore\b/,
    stubEnding: ".pyi",
    allocator: { name: "__new__", divertsIf: /\breturn\s+(?!super\b|[\w.]*\.__new__\b)[\w.]+\(/ },
    protocolMembers: /^__\w+__$/,
    callOperator: "__call__",
    dynamic: true,
    wildcardImport: "import *",
    laterImportsWin: true,
    patchesModules: true,
    indentsBlocks: true,
    keywordArguments: true,
    fillsTemplate: "format",
    hashComments: true,
    docstrings: true,
    implicitlyAbstract: true,
    enforcesAbstract: /ABC|Protocol|metaclass/,
    fullNames: "folders",
    examplesShareScope: true,
    inheritsConstructors: true,
    skipsConstructors: true,
    interfaces: "declared",
    overrides: "compatible",
    membersOfClasses: wordSet("register"),
    universalMembers:
      wordSet(`__class__ __dict__ __doc__ __name__ __qualname__ __module__ __init__ __new__ __eq__ __ne__
      __hash__ __repr__ __str__ __setattr__ __getattribute__ __delattr__ __init_subclass__ __subclasses__ __mro__ mro
      __bases__ __annotations__ __file__ __path__ __package__ __spec__ __reduce__ __reduce_ex__ __getstate__ __dir__`),
    commonMembers: COMMON_MEMBERS,
    emptySupertypes: wordSet("object ABC Generic Protocol"),
  },
};

export const languages = [python];
