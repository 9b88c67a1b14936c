/** The keys that manifests, build files, models and configs define. */

import { nameOf } from "../../base/paths.js";
import type { Tree } from "../../snapshot/tree.js";
import { dataFormatOf, type Entry, entriesOf } from "../data/index.js";
import { definitionsMatching, type KeyDefinition, type KeyKind } from "./key-definition.js";

/** Entries whose path, joined by `/`, matches. Their key or their value is the name. */
type Selector = readonly [path: RegExp, part: "key" | "value", kind: KeyKind];

const MANIFESTS: Readonly<Record<string, readonly Selector[]>> = {
  "package.json": [
    [/^name$/, "value", "package"],
    [/^scripts\/.+$/, "key", "script"],
    [/^bin\/.+$/, "key", "target"],
    [/^(dev|peer|optional)?[dD]ependencies\/.+$/, "key", "dependency"],
  ],
  "Cargo.toml": [
    [/^package\/name$/, "value", "package"],
    [/^(bin|example|bench|test)\/name$/, "value", "target"],
    [/^features\/[^/]+$/, "key", "feature"],
    [/(^|\/)((dev|build)-)?dependencies\/[^/]+$/, "key", "dependency"],
  ],
  "pyproject.toml": [
    [/^(project|tool\/poetry)\/name$/, "value", "package"],
    [/^(project|tool\/poetry)\/scripts\/[^/]+$/, "key", "target"],
    [/^(project\/optional-dependencies|tool\/poetry\/extras)\/[^/]+$/, "key", "feature"],
  ],
  "pom.xml": [
    [/^project\/artifactId$/, "value", "package"],
    [/^project\/(profiles\/profile\/)?properties\/[^/@]+$/, "key", "variable"],
    [/^project\/profiles\/profile\/id$/, "value", "target"],
  ],
};

const SCHEMA: readonly Selector[] = [
  [/(^|\/)(properties|definitions|\$defs|schemas)\/[^/]+$/, "key", "model"],
  [/(^|\/)operationId$/, "value", "model"],
  [/^paths\/(\/[\w.-]+)+$/, "key", "route"],
];
const ACTION_FILE = /(^|\/)action\.ya?ml$|^\.github\/workflows\//;
const ACTION: readonly Selector[] = [
  [/^(on\/workflow_(call|dispatch)\/)?(inputs|outputs|secrets)\/[^/]+$/, "key", "input"],
];
const XML_MODEL: readonly Selector[] = [[/\/@(name|id|mnemonic)$/, "value", "model"]];

const TEXTS: readonly (readonly [file: RegExp, patterns: readonly (readonly [RegExp, KeyKind])[]])[] = [
  [
    /^CMakeLists\.txt$|\.cmake(\.in)?$/,
    [
      [/^[ \t]*(?:cmake_dependent_)?option\s*\(\s*(\w+)/dgim, "option"],
      [
        /^[ \t]*(?:set|find_(?:library|path|program|file)|function|macro|foreach)\s*\(\s*(\w+)(?=[\s)])/dgim,
        "variable",
      ],
      [/^[ \t]*(?:list|string|file|math)\s*\(\s*(?:APPEND|GLOB\w*|EXPR|CONCAT)\s+(\w+)/dgim, "variable"],
      [/^[ \t]*(?:\w*add_(?:executable|library|custom_target)|project)\s*\(\s*([\w.+-]+)(?=[\s)])/dgim, "target"],
      [/^[ \t]*set\s*\(\s*\w*(?:target|name)\s+"?([\w-]+)"?\s*\)/dgim, "target"],
    ],
  ],
  [
    /^(GNUm|[Mm])akefile(\.\w+)?$|\.mk$|^[Jj]ustfile$/,
    [
      [/^(?:[\w-]+ +)*?([a-zA-Z][\w-]*)(?=(?: +[\w-]+)* *:(?!:?=))/dgm, "target"],
      [/^[ \t]*(?:export +|override +|define +)?([A-Za-z_]\w*)[ \t]*[:?+!]*=/dgm, "variable"],
    ],
  ],
  [
    /^meson(\.build|\.options|_options\.txt)$/,
    [
      [/^[ \t]*option\(\s*'([\w-]+)'/dgm, "option"],
      [/\b(?:executable|\w*library|\w+_target)\(\s*'([\w-]+)'/dg, "target"],
    ],
  ],
  [/^(BUILD(\.bazel)?|BUCK)$/, [[/(?:^[ \t]*|\()name\s*=\s*"([\w.-]+)"/dgm, "target"]]],
  [/\.gradle(\.kts)?$/, [[/(?:^[ \t]*task[ (]+["']?|\btasks\.(?:register|create)(?:<\w+>)?\(["'])(\w+)/dgm, "target"]]],
  [/^go\.mod$/, [[/^module\s+(\S+)/dgm, "package"]]],
  [/^setup\.(py|cfg)$/, [[/^[ \t]*name\s*=\s*["']?([\w.-]+)/dgm, "package"]]],
  [/^Dockerfile|\.dockerfile$/i, [[/^ARG\s+(\w+)/dgm, "variable"]]],
  [
    /\.(ba|z)?sh$/,
    [
      [/^[ \t]*(--[a-z][\w-]+)(?:=\*)?(?:\s*\|\s*-\w)?\)/dgm, "flag"],
      [/^(?:function +(\w+)|(\w+) *\(\))/dgm, "model"],
    ],
  ],
  [/\.module\.(s?css|less)$/, [[/(?<![\w)/"'])\.([a-zA-Z][\w-]*)/dg, "model"]]],
  [/\.(s?css|less|vue|svelte)$/, [[/(?:^|[{;])[ \t]*(--[a-zA-Z][\w-]*)[ \t]*:/dgm, "style"]]],
  [
    /\.sql$/,
    [
      [/^[ \t]*CREATE (?:OR REPLACE )?(?:TABLE|VIEW) (?:IF NOT EXISTS )?(?:\w+\.)?["`]?(\w+)/dgim, "model"],
      [
        /^[ \t,]+["`]?(\w+)["`]? +(?:\w*(?:INT|CHAR|TEXT|SERIAL|BLOB)|INTEGER|BOOL\w*|DATE\w*|TIME\w*|DECIMAL|NUMERIC|REAL|FLOAT|DOUBLE|JSONB?|UUID|BYTEA)\b/dgim,
        "model",
      ],
    ],
  ],
  [
    /\.(proto|thrift|graphqls?|gql|fbs|capnp|idl|avdl|prisma|smithy|fppi?)$/,
    [
      [
        /^[ \t]*(?:\w+ )?(?:message|enum|service|rpc|struct|union|type|input|interface|table|model|component|port|constant|array|command|event|instance)\s+(\w+)/dgm,
        "model",
      ],
      [/^[ \t]*(?:[\w.<>, ]+ )?(\w+)\s*=\s*\d+/dgm, "model"],
      [/^[ \t]+(\w+)\s*(?:\([^()]*\))?:/dgm, "model"],
    ],
  ],
];

export function keysInFile(tree: Tree, path: string): KeyDefinition[] {
  const [name, text] = [nameOf(path), tree.text(path) ?? ""];
  const patterns = TEXTS.flatMap(([file, own]) => (file.test(name) ? own : []));
  if (patterns.length > 0) return patterns.flatMap(([pattern, kind]) => definitionsMatching(text, pattern, kind));
  const format = dataFormatOf(path);
  const entries = (format && entriesOf(tree, path)) || [];
  const isSchema =
    entries.some(({ path: [top = ""] }) => /^(openapi|swagger)$/.test(top)) || text.includes("json-schema.org");
  const selectors = Object.hasOwn(MANIFESTS, name)
    ? MANIFESTS[name]
    : format === "xml"
      ? XML_MODEL
      : isSchema && SCHEMA;
  return entries.flatMap((entry) => {
    const found = selected(entry, selectors || (ACTION_FILE.test(path) ? ACTION : []));
    return selectors || found.length > 0 ? found : dataKey(entry);
  });
}

function selected(entry: Entry, selectors: readonly Selector[]): KeyDefinition[] {
  const path = entry.path.join("/");
  return selectors.flatMap(([pattern, part, kind]) => {
    const token = entry[part];
    return token && pattern.test(path) ? [{ kind, name: token.text, start: token.start, end: token.end }] : [];
  });
}

/** Code may read a nested key by itself or by its dotted path. */
function dataKey({ key, path }: Entry): KeyDefinition[] {
  if (!key) return [];
  const names = path.length > 1 ? [key.text, path.join(".")] : [key.text];
  return names.map((name) => ({ kind: "data", name, start: key.start, end: key.end }));
}
