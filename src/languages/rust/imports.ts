import { type Expression, UNKNOWN } from "../../model/facts.js";
import type { SyntaxNode } from "../../syntax/syntax.js";
import { flagsWhere, type Name } from "../builder.js";
import { type Attributed, visibilityOf } from "./attributes.js";
import { EXTERN_ROOT, extendPath, type Prefix } from "./paths.js";
import { plainName, type Reader } from "./reader.js";
import { externSpecifier, modSpecifier } from "./specifiers.js";

const CHOSEN_PATH = /^#\[\s*cfg_attr\b.*\bpath\s*=\s*"([^"]*)"/s;

/** A path within a `use`, with its last segment, which is the name that `self` in a list binds. */
interface Branch {
  prefix?: Prefix;
  last?: Name;
}

function bind({ out }: Reader, item: Attributed, name: Name | undefined, value: Expression): void {
  if (!name || name.text === "_") return;
  const flags = flagsWhere({
    conditional: item.has("cfg") || item.matching(CHOSEN_PATH),
    "for-tests": item.isForTests,
    "lends-macros": item.has("macro_use"),
  });
  out.declare(plainName(name), {
    kind: "import",
    value,
    extent: item.node,
    visibility: visibilityOf(item.node),
    flags,
  });
}

export function readUse(reader: Reader, item: Attributed): void {
  const { out } = reader;

  function follow(node: SyntaxNode | undefined, from: Branch, isLeaf: boolean): Branch {
    if (!node) return from;
    if (node.type === "scoped_identifier") {
      const path = node.field("path");
      return follow(node.field("name"), path ? follow(path, from, false) : { prefix: EXTERN_ROOT }, isLeaf);
    }
    const prefix = extendPath(reader, from.prefix, node, isLeaf ? undefined : "type", "import");
    return { prefix, last: node.type === "self" && from.last ? { ...node.span, text: from.last.text } : node };
  }

  function tree(node: SyntaxNode | undefined, from: Branch): void {
    if (!node) return;
    if (node.type === "use_list" || node.type === "ERROR") for (const branch of node.children) tree(branch, from);
    else if (node.type === "scoped_use_list") {
      const path = node.field("path");
      tree(node.field("list"), path ? follow(path, from, false) : { prefix: EXTERN_ROOT });
    } else if (node.type === "use_wildcard") {
      const of = follow(node.children[0], from, false).prefix?.value ?? UNKNOWN;
      // Even a private glob is seen by child modules, through `super`.
      const visibility = visibilityOf(item.node) ?? "public";
      out.facts.wildcards.push({
        ...item.node.span,
        scope: out.scope,
        of,
        exported: true,
        visibility,
        isConditional: item.has("cfg"),
      });
    } else {
      const { prefix, last } = follow(node.type === "use_as_clause" ? node.field("path") : node, from, true);
      bind(reader, item, node.field("alias") ?? last, prefix?.value ?? UNKNOWN);
    }
  }

  tree(item.node.field("argument"), {});
}

export function readExternCrate(reader: Reader, item: Attributed): void {
  const name = item.node.field("name");
  if (!name) return;
  const text = name.text === "self" ? "crate" : externSpecifier(name.text);
  bind(reader, item, item.node.field("alias") ?? name, reader.out.refer({ ...name.span, text }, { usage: "module" }));
}

/** Reads `mod name;`. Where its path depends on the build, it is declared once for each. */
export function readModLine(reader: Reader, item: Attributed, name: Name): void {
  const { out } = reader;
  const path = /"(.*)"/.exec(item.matching(/^#\[\s*path\s*=/)?.text ?? "")?.[1];
  const around = reader.modules.map((index) => out.declarationAt(index));
  const isRedirected = around.some(({ extent, start }) => /\bpath\s*=/.test(reader.source.slice(extent.start, start)));
  const chosen = item.attributes.flatMap(({ text }) => CHOSEN_PATH.exec(text)?.[1] ?? []);
  // With one choice, the other builds have the usual file or none.
  const isOpaque = isRedirected || name.text.includes("$") || chosen.length === 1;
  for (const each of chosen.length > 1 ? chosen : [path]) {
    const text = modSpecifier({ within: around.map((module) => module.name), name: name.text, path: each });
    bind(reader, item, name, isOpaque ? UNKNOWN : out.refer({ ...name, text }, { usage: "module" }));
  }
}
