import { isResolvedByTool, mayQualifyByMarkup, qualifiersAt, qualifiersOf } from "../../artifacts/names/context.js";
import { FILE_ENDING, type Mention, roleAt } from "../../artifacts/names/mentions.js";
import { essenceOf } from "../../artifacts/names/spellings.js";
import { remember } from "../../base/collections.js";
import { folderOf } from "../../base/paths.js";
import { escapeRegExp, isDistinctive, mentions, occurrences, type Span } from "../../base/text.js";
import { addressOf, describeLoss, goneNames, type Loss, moduleNameOf } from "../../changes/gone-names.js";
import { isModelled } from "../../changes/keys.js";
import { isSourcePath, languageOf } from "../../languages/index.js";
import { CERTAIN, type Certainty } from "../../model/certainty.js";
import { hasFlag, isType } from "../../model/facts.js";
import { resolveDotted, scratchFile } from "../../semantics/names/dotted-names.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import { namespaceOpener } from "../names/c-builds.js";
import { type Context, defineRule } from "../rule.js";
import { isLeftToSupertype } from "./member-lookups.js";
import { certaintyInPlace, isNewlyWritten, proposeFor, searchMentions } from "./mention-search.js";

interface Verdict {
  loss: Loss;
  certainty: Certainty;
  /** Whether the whole name was resolved, as opposed to matched by its last two parts. */
  isResolved: boolean;
}

export const staleQualifiedName = defineRule({
  id: "stale-qualified-name",
  summary:
    "A string, config, document or comment names a declaration with its module or type, and that name no longer resolves.",
  details: [
    "It reads `shop.tax.total`, `shop.tax:total`, `Cart#total` and `Cart::total`: `mock.patch` targets, entry points, dotted settings, `META-INF/services`, class names in XML and JSON, Go's `-X` flag, Sphinx roles, autodoc and mkdocstrings. It is confirmed unless it stands in prose or a plain comment.",
  ],
  limits: "A member of a type with an outside supertype, or of a module with dynamic attributes, is only suspected.",
  mend: "Write the name as it now resolves.",
  example: `
@@ shop/tax.py
-def total(net):
+def gross(net):
     return net * 1.2
@@ tests/test_cart.py
 from unittest import mock
 fake = mock.patch("shop.tax.total")`,
  async *check(context) {
    const scratch = new Map<string, SourceFile>();
    const beside = ({ file, path }: CodeSymbol) => remember(scratch, path, () => scratchFile(file.language, path));
    for (const { name, losses } of goneNames(context.patch)) {
      const verdicts = new Map<string, Verdict | undefined>();
      const verdictOn = (qualifiers: string[], path: string) => {
        // In a Rust file, `crate` is the crate of that file.
        const inCrate = qualifiers[0] === "crate" && path.endsWith(".rs") ? path : undefined;
        const near = ({ before }: Loss) =>
          inCrate
            ? before.file.language.traits.fullNames === "crates"
            : addressOf(before).has(essenceOf(qualifiers[0] ?? ""));
        const from = (old: CodeSymbol) => (inCrate && context.head.file(inCrate)) || beside(old);
        return remember(verdicts, `${qualifiers.join()} ${inCrate && folderOf(inCrate)}`, () =>
          qualifiers.length > 0 ? judge(context, qualifiers, losses.filter(near), from) : undefined,
        );
      };
      // A file is parsed only when its text holds a stale name, or markup that may qualify one.
      const isWanted = (path: string) => {
        const text = context.head.tree.text(path) ?? "";
        const isStale = ({ start }: Span) => verdictOn(qualifiersAt(text, start), path);
        return (roleAt(path) === "docs" && mayQualifyByMarkup(text)) || [...occurrences(text, name)].some(isStale);
      };
      for (const mention of await searchMentions(context, name, { isWanted })) {
        const qualifiers = qualifiersOf(mention);
        const verdict =
          mention.form === "code" || isInFileName(name, mention) ? undefined : verdictOn(qualifiers, mention.path);
        if (!verdict || /^-\w/.test(mention.after) || isNewlyWritten(context, mention)) continue;
        const { loss, isResolved } = verdict;
        // Where a page has a current module, a name that is written in full was not meant to be sought in it.
        const isImplied = qualifiers.length > 0 && !mention.before.endsWith(".");
        if (isImplied && loss.before.kind === "import" && mention.after.startsWith(".")) continue;
        const isSure =
          isResolved ||
          isResolvedByTool(mention) ||
          isLinkerFlag(mention) ||
          isDistinctive(`${qualifiers.at(-1)} ${name}`);
        const certainty = isSure
          ? certaintyInPlace(mention, verdict.certainty, isResolved)
          : { doubt: "its qualifier may mean something else" };
        const isInPlace = loss.kind === "renamed" && loss.after?.path === context.patch.headPathOf(loss.before.path);
        yield proposeFor(mention, certainty, {
          ...describeLoss(loss, [...qualifiers, name].join(".")),
          cause: loss.cause,
          replacement: isSure && isInPlace && !verdict.certainty.doubt ? loss.after?.name : undefined,
        });
      }
    }
  },
});

/** A file is parsed for a type only if one of these leads up to its name, or the name starts a line as in a group. */
const TYPE_KEYWORDS = "class|struct|union|interface|enum|record|trait|type|typedef|using";

/** As in `cart.json` and `cart.test.py`. */
const isInFileName = (name: string, { after }: Mention): boolean =>
  FILE_ENDING.test(`.${name}${after}`) || isSourcePath(name + (/^\.\w{2,}(?![\w(])/.exec(after)?.[0] ?? ""));

const isLinkerFlag = ({ before }: Mention) => /-X[ =]?["']?[\w./-]+$/.test(before);

function judge(
  context: Context,
  qualifiers: string[],
  near: Loss[],
  beside: (symbol: CodeSymbol) => SourceFile,
): Verdict | undefined {
  const { base, head } = context;
  const [first] = near;
  // What a macro puts in a namespace may be where it was.
  const mayHaveStayed = ({ kind, after }: Loss) =>
    kind === "moved" && after && namespaceOpener(head, after.file, after.declaration.start);
  if (!first || near.some((loss) => mayHaveStayed(loss) || isLeftToSupertype(context, loss))) return undefined;
  const { name } = first.before;
  const from = beside(first.before);
  const was = resolveDotted(base, [...qualifiers, name], from);
  if (was && was.kind !== "missing" && was.kind !== "unknown") {
    const [now, holder] = [[...qualifiers, name], qualifiers].map((parts) => resolveDotted(head, parts, from));
    // When the qualifier itself is stale, that is what gets reported.
    if (now?.kind !== "missing" || holder?.kind === "missing") return undefined;
    const meant = was.kind === "declared" ? was.symbols : [];
    const loss = near.find(({ before }) => meant.includes(before)) ?? first;
    // A re-export that no longer resolves is reported, and mending it mends this.
    if (now.origin && (loss.kind === "moved" || now.origin.reference.name !== name)) return undefined;
    return { loss, isResolved: true, certainty: now.open[0] ? { doubt: `${now.open[0]} may supply it` } : CERTAIN };
  }
  for (const loss of near) {
    const certainty =
      qualifiers.every((part) => addressOf(loss.before).has(essenceOf(part))) &&
      byLastQualifier(context, qualifiers.at(-1) ?? "", loss.before);
    if (certainty) return { loss, certainty, isResolved: false };
  }
  return undefined;
}

/** For `Type.member` or `package.name`, which a reader resolves by what the repository has of that name. */
function byLastQualifier({ head }: Context, qualifier: string, lost: CodeSymbol): Certainty | undefined {
  const { name, owner, file } = lost;
  if (lost.kind === "import" || lost.kind === "parameter") return undefined;
  const mentioning = (term: string) =>
    head.tree.searchWhere(term, (path) => languageOf(path)?.family === file.language.family);
  if (owner && owner.kind !== "namespace") {
    if (owner.name !== qualifier) return undefined;
    const word = `${escapeRegExp(qualifier)}\\b`;
    const declaration = new RegExp(
      `\\b(${TYPE_KEYWORDS})\\b[^;{}\\n]*\\b${word}|^\\s*\\}?\\s*${word}\\s*(;|=|struct|interface)`,
      "m",
    );
    const types = head
      .filesMentioning(
        mentioning(qualifier).filter((path) => declaration.test(head.tree.text(path) ?? "")),
        qualifier,
      )
      .flatMap((each) => each.named(qualifier).filter(({ declaration }) => isType(declaration)));
    const bindings = types.map((type) =>
      head.members.lookUp({ kind: "declared", symbols: [type] }, { name, from: type.file }),
    );
    const open = bindings.flatMap((binding) => (binding.kind === "missing" ? binding.open : []));
    if (types.length === 0 || bindings.some(({ kind }) => kind !== "missing")) return undefined;
    return open[0] ? { doubt: `${open[0]} may supply it` } : CERTAIN;
  }
  // No reader names these by their file, so the words are a namesake's: a setting, or an option of the kernel.
  if (!owner && (file.language.traits.preprocessor || lost.declaration.visibility === "file")) return undefined;
  const home = owner?.name ?? moduleNameOf(lost);
  // A namespace that was all that its module exported goes by the same name as the module that is left.
  const isWholeModule = file
    .declaredIn(0)
    .some(({ declaration, text }) => hasFlag(declaration, "whole-export") && mentions(text, home));
  const isThere = (symbol: CodeSymbol) =>
    !symbol.isLocal &&
    !symbol.isMember &&
    (addressOf(symbol).has(essenceOf(qualifier)) || (isWholeModule && symbol.path === lost.path));
  // What a module held may now be in a constant or a type that took its name.
  const isHolder = ({ isLocal, kind, text }: CodeSymbol) => !isLocal && kind !== "import" && mentions(text, name);
  const hasIt = (each: SourceFile | undefined) => each?.named(name).some(isThere) || each?.named(home).some(isHolder);
  const isKept = () => isModelled(name, head) || mentioning(name).some((path) => hasIt(head.file(path)));
  return home !== qualifier || isKept() ? undefined : CERTAIN;
}
