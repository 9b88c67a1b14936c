/**
 * How surely a bare name in a doc, config, comment or string means a declaration that now exists nowhere. The longer the
 * name, and the more its place looks like code, the surer. In each table the first row that holds decides.
 */

import { isInTemplate, isResolvedByTool, ownDefinitionOf, qualifiersOf } from "../../artifacts/names/context.js";
import { isForeignTo } from "../../artifacts/names/examples.js";
import { isSample, type Mention, roleAt, standsAlone } from "../../artifacts/names/mentions.js";
import { essenceOf } from "../../artifacts/names/spellings.js";
import { memoisedPer } from "../../base/collections.js";
import { folderOf } from "../../base/paths.js";
import { isDistinctive, mentions, wordsOf } from "../../base/text.js";
import { addressOf, hasAccessor } from "../../changes/gone-names.js";
import { isSourcePath, languageOf } from "../../languages/index.js";
import {
  BY_SPELLING,
  CERTAIN,
  type Certainty,
  type DecisionTable,
  decide,
  FAINTLY,
  UNRELATED,
} from "../../model/certainty.js";
import { isCallable } from "../../model/facts.js";
import type { CodeSymbol } from "../../semantics/source-file.js";
import type { Context } from "../rule.js";
import { certaintyInPlace } from "./mention-search.js";

export function certaintyOfMention(context: Context, mention: Mention, old: CodeSymbol): Certainty | undefined {
  if (mention.form === "code") {
    // Code of the same language is resolved by other rules.
    const isForeign = languageOf(mention.path)?.family !== old.file.language.family;
    return isForeign && isDistinctive(old.name) && old.kind !== "parameter" ? BY_SPELLING : UNRELATED;
  }
  const clues = cluesOf(context, mention, old);
  const byName = isDistinctive(old.name) ? ofDistinctiveName : ofPlainName;
  return decide([...ofAnyName(clues, context), ...byName(clues)]);
}

type Clues = ReturnType<typeof cluesOf>;

function cluesOf({ patch }: Context, mention: Mention, old: CodeSymbol) {
  const qualifiers = old.file.language.traits.unqualifiedNames ? [] : qualifiersOf(mention);
  const leadsToIt = (part: string) => addressOf(old).has(essenceOf(part)) || /^(crate|super|self|this)$/i.test(part);
  return {
    mention,
    old,
    /** Three words do not come together by chance. */
    isLongName: wordsOf(old.name).length > 2,
    isNear: folderOf(mention.path) === folderOf(patch.headPathOf(old.path) ?? old.path),
    /** How the page itself defines something of that name, if it does. */
    ownDefinition: mention.role === "docs" ? ownDefinitionOf(mention) : undefined,
    hasOtherQualifier: qualifiers.length > 0 && !qualifiers.some(leadsToIt),
    followsType: /^[A-Z]/.test(qualifiers.at(-1) ?? ""),
  };
}

/** The modules from which the examples of a page import a name. */
const modulesGiving = memoisedPer((page: Mention["lines"], name) =>
  [...page.text.matchAll(/^import ([^;"']*) from ["']([^"']+)/gm)].flatMap(([, names = "", specifier = ""]) =>
    mentions(names, name) ? specifier : [],
  ),
);

function isImportedFromDependency(head: Context["head"], { lines }: Mention, { name, file }: CodeSymbol): boolean {
  const sources = modulesGiving(lines, name).map((each) => head.modules(file.language).resolve(each, file.path));
  return sources.length > 0 && head.tree.has("package.json") && sources.every(({ kind }) => kind === "external");
}

function ofAnyName(clues: Clues, { head, patch }: Context): DecisionTable {
  const { mention, old, isLongName, isNear, ownDefinition, hasOtherQualifier } = clues;
  return [
    // Nothing far away speaks of what a test or a sample declared.
    [(roleAt(old.path) === "test" || isSample(old.path)) && !isNear && !isLongName, UNRELATED],
    // Each file of tests has its own cases, and often by the same names.
    [isTestCase(old) && isSourcePath(mention.path) && mention.path !== patch.headPathOf(old.path), UNRELATED],
    // A type in a doc comment that says which package it is from.
    [/\bimport\(["'][^."'][^"']*["']\)\.$/.test(mention.before), UNRELATED],
    [mention.role === "docs" && isImportedFromDependency(head, mention, old), UNRELATED],
    // That language's library has names of its own. A binding's are known by their length.
    [isForeignTo(old.file.language, mention.label ?? "") && !isLongName, isDistinctive(old.name) ? FAINTLY : UNRELATED],
    // A view is often named after a segment of its URL, which stays as it is.
    [/(^|[\s`"'(]|\/[\w{}<>:-]+)\/$/.test(mention.before), UNRELATED],
    // `#close()` in a doc comment is a member of the type that it stands in, or of a supertype.
    [mention.isComment && /(^|\s)#$/.test(mention.before) && isOfAnotherType(mention, old), UNRELATED],
    [ownDefinition === "assigned" || (Boolean(ownDefinition) && isSample(old.path)), UNRELATED],
    [old.kind === "field" && !mention.isComment && hasAccessor(old, head, patch), UNRELATED],
    // A member may follow any variable, but not the name of another type.
    [hasOtherQualifier && !isLongName && (!old.isMember || clues.followsType), UNRELATED],
    [isResolvedByTool(mention) && !hasOtherQualifier && (isNear || isDistinctive(old.name)), CERTAIN],
  ];
}

const isTestCase = ({ path, name, declaration }: CodeSymbol): boolean =>
  roleAt(path) === "test" && /^test/i.test(name) && isCallable(declaration);

const isOfAnotherType = ({ lines }: Mention, { isMember, owner }: CodeSymbol): boolean =>
  isMember && !mentions(lines.text, owner?.name ?? "");

/** `total` or `getId`, which counts only where it is marked as code. */
function ofPlainName({ mention, old, isNear }: Clues): DecisionTable {
  const looksLikeCode = mention.form === "code-span" || mention.form === "example" || (mention.isComment && isNear);
  return [
    [isInTemplate(mention), old.isMember && mention.before.endsWith(".") ? BY_SPELLING : UNRELATED],
    [looksLikeCode && wordsOf(old.name).length > 1 && old.name.length > 4, BY_SPELLING],
  ];
}

function ofDistinctiveName({ mention, old, isLongName, ownDefinition, hasOtherQualifier }: Clues): DecisionTable {
  const { form, role, before, after, isComment } = mention;
  const isShortMember = old.isMember && !isLongName;
  const isPlaceholder = /(^|\s)<$/.test(before) && /^>(\s|$)/.test(after);
  const isDocumented = role === "docs" && form !== "text";
  const isWholeValue = form === "value" && standsAlone(mention);
  return [
    [isShortMember && form === "text" && !/(\.|->|::)$/.test(before), UNRELATED],
    // Many types have a member of two words, and many functions a parameter.
    [isShortMember || old.kind === "parameter" || isSample(old.path), BY_SPELLING],
    [hasOtherQualifier || Boolean(ownDefinition) || isPlaceholder, BY_SPELLING],
    [isDocumented || isWholeValue || isComment || form === "string", certaintyInPlace(mention, CERTAIN)],
    [true, BY_SPELLING],
  ];
}
