import { documentAt, documentFormatOf } from "../../artifacts/documents/index.js";
import { examplesIn, mayShow } from "../../artifacts/names/examples.js";
import { isInHistorySection } from "../../artifacts/names/history-sections.js";
import { isMaintained, roleAt } from "../../artifacts/names/mentions.js";
import { groupBy, unique } from "../../base/collections.js";
import { isDistinctive, mentions, type Span } from "../../base/text.js";
import { describeLoss, type GoneName, goneNames, isFolderModule, moduleNameOf } from "../../changes/gone-names.js";
import type { SymbolChange } from "../../changes/patch.js";
import { CERTAIN, type Certainty } from "../../model/certainty.js";
import { type Call, hasFlag, type Reference } from "../../model/facts.js";
import { symbolsOf } from "../../semantics/names/binding.js";
import { scratchFile } from "../../semantics/names/dotted-names.js";
import type { CodeSymbol, SourceFile } from "../../semantics/source-file.js";
import { fitsSignature, matchArguments } from "../../semantics/types/arguments.js";
import { type Signature, signaturesOf } from "../../semantics/types/signatures.js";
import { isNowQuoted } from "../names/counter-explanations.js";
import { type Context, defineRule } from "../rule.js";
import { isNewlyWritten, proposeFor } from "./mention-search.js";

type Fault = { span: Span; certainty: Certainty } & Parameters<typeof proposeFor>[2];

const EXAMPLE_TEXT = /```[\s\S]*?```|(>>>|\.\. (testcode|code))[\s\S]*?("""|$)/g;

export const staleExample = defineRule({
  id: "stale-example",
  summary: "A code example in a document, notebook or doc comment uses a name or a call that the patch broke.",
  details: [
    "Fenced blocks, doctests, notebook cells and examples in doc comments are parsed as code. A name or call is confirmed if it resolved through the example's imports and no longer does.",
  ],
  limits:
    "Examples leave things out. A call that the example's own imports do not resolve is matched by a distinctive name, and only suspected.",
  mend: "Edit the example as you would any caller.",
  example: `
@@ tax.py
-def gross(net):
+def gross(net, rate):
     return net * 1.2
@@ README.rst
 >>> from tax import gross
 >>> gross(40)`,
  async *check(context) {
    const { head, patch } = context;
    const lost = new Map(goneNames(patch).map((each) => [each.name, each]));
    const resigned = groupBy(
      patch.symbols.filter(({ kind }) => kind === "signature"),
      ({ after }) => calledAs(after),
    );
    const names = unique([...lost.keys(), ...resigned.keys()]);
    const oldsOf = (name: string) =>
      [...(lost.get(name)?.losses ?? []), ...(resigned.get(name) ?? [])].flatMap(({ before }) => before ?? []);
    // Reading a document is slow, so a plain word must come with the name of its type or module.
    const filesWith = (name: string) => {
      const olds = oldsOf(name).filter((old) => old.kind !== "import" || isFolderModule(old.path));
      const homes = olds.map((old) => (old.isMember ? (old.owner?.name ?? "") : moduleNameOf(old)));
      const paths = olds.length > 0 ? head.tree.search(name) : [];
      return isDistinctive(name) ? paths : unique(homes).flatMap((home) => head.tree.searchIn(paths, home));
    };
    const isWanted = (path: string) =>
      (documentFormatOf(path) !== undefined && mayShow(path, head.tree.text(path) ?? "", names)) ||
      (roleAt(path) === "code" && showsInComment(head.tree.text(path) ?? "", names));
    for (const path of unique(names.flatMap(filesWith)).filter((each) => isMaintained(head, each) && isWanted(each))) {
      const [lines, document] = [head.tree.lines(path), await documentAt(head.tree, path)];
      const inFile = names.filter((name) => head.tree.searchIn([path], name).length > 0);
      for (const { language, code } of await examplesIn(head, path, inFile)) {
        const present = inFile.filter((name) => mentions(code.text, name));
        const olds = present.flatMap(oldsOf);
        const own = olds.filter(({ file }) => file.language.family === language.family);
        if (!lines || own.length === 0) continue;
        // Readers take the import of the project's own package for granted.
        const packages =
          language.traits.fullNames === "folders"
            ? unique(own.flatMap((old) => /^(?:src\/)?(\w+)\//.exec(old.path)?.[1] ?? []))
            : [];
        const file = scratchFile(language, path, code.text + packages.map((name) => `\nimport ${name}`).join(""));
        for (const reference of present.flatMap((name) => file.referencesTo(name))) {
          const fault =
            staleName(context, file, reference, lost.get(reference.name)) ??
            staleCall(context, file, reference, resigned.get(reference.name) ?? []);
          if (!fault || reference.lenient) continue;
          const { span, certainty, ...details } = fault;
          const place = { path, ...code.spanOf(span) };
          if (document && isInHistorySection(document, lines, place.start)) continue;
          if (!isNewlyWritten(context, { path, line: lines.lineAt(place.start) }))
            yield proposeFor(place, certainty, details);
        }
      }
    }
  },
});

const showsInComment = (text: string, names: string[]): boolean =>
  text.match(EXAMPLE_TEXT)?.some((example) => names.some((name) => mentions(example, name))) ?? false;

const calledAs = (symbol: CodeSymbol | undefined): string =>
  (symbol?.kind === "constructor" ? symbol.owner : symbol)?.name ?? "";

function staleName(
  context: Context,
  file: SourceFile,
  reference: Reference,
  lost: GoneName | undefined,
): Fault | undefined {
  const { base, head } = context;
  const meant = lost ? symbolsOf(base.resolve(file, reference)) : [];
  const loss =
    lost?.losses.find(({ before }) => meant.includes(before)) ??
    lost?.losses.find(({ kind }) => kind === "export-dropped");
  const now = loss && meant.length > 0 ? head.resolve(file, reference) : undefined;
  if (!loss || now?.kind !== "missing" || (now.origin && now.origin.reference.name !== reference.name))
    return undefined;
  const isInPlace = loss.kind === "renamed" && loss.after?.path === loss.before.path;
  // A name that the example never imports is found by a guess, in the languages where that is possible.
  const gap = now.open[0] ?? (isNowQuoted(context, loss.before) ? "a table that the patch wrote" : undefined);
  const doubt = gap
    ? `${gap} may supply it`
    : file.language.traits.preprocessor
      ? "the example does not say what it includes"
      : undefined;
  return {
    span: reference,
    certainty: { doubt },
    ...describeLoss(loss),
    cause: loss.cause,
    replacement: isInPlace && !doubt ? loss.after?.name : undefined,
  };
}

function staleCall(
  { base, head }: Context,
  file: SourceFile,
  reference: Reference,
  changes: SymbolChange[],
): Fault | undefined {
  const { call, name } = reference;
  const [change] = changes;
  if (!call || !change?.before || !change.after) return undefined;
  const callee = base.resolve(file, reference);
  const isResolved = callee.kind === "declared";
  const isAlone = () =>
    head
      .filesMentioning(head.tree.search(name), name)
      .flatMap((each) => each.named(name))
      .every(
        (symbol) =>
          symbol.kind === "import" ||
          symbol.kind === "extension" ||
          changes.some(({ after }) => after === symbol || after?.owner === symbol),
      );
  if (!isResolved && (callee.kind === "external" || !isDistinctive(name) || !isAlone())) return undefined;
  const guessed = (symbol: CodeSymbol | undefined): Signature[] =>
    symbol?.declaration.parameters ? [{ symbol, parameters: symbol.declaration.parameters, offset: 0 }] : [];
  const was = isResolved ? signaturesOf(base, callee) : changes.flatMap(({ before }) => guessed(before));
  const now = isResolved
    ? signaturesOf(head, head.resolve(file, reference))
    : changes.flatMap(({ after }) => guessed(after));
  const fits = ({ parameters, offset }: Signature) => fitsSignature(matchArguments(call, parameters, offset));
  const [signature] = now;
  if (!signature || now.some(fits) || (!was.some(fits) && !losesKeyword(call, was, signature))) return undefined;
  const { extra, missing } = matchArguments(call, signature.parameters, signature.offset);
  const keyword = extra.find((argument) => argument.name !== undefined);
  if (!keyword && (call.arguments.length === 0 || /\.\.\.|…/.test(file.lines.slice(call))) && !isResolved)
    return undefined;
  const problem = keyword
    ? `has no parameter \`${keyword.name}\``
    : missing[0]
      ? `needs \`${missing[0].name}\``
      : "takes fewer arguments";
  const isSure =
    isResolved && !hasFlag(signature.symbol.declaration, "wrapped") && !/\.\.\./.test(file.lines.slice(call));
  return {
    span: keyword ?? reference,
    certainty: isSure ? CERTAIN : { doubt: "the example may mean another function, or leave arguments out" },
    message: `\`${name}\` now ${problem}`,
    help: "bring the example up to date with the new signature",
    cause: (changes.find(({ after }) => after === signature.symbol) ?? change).cause,
  };
}

/** An example that left arguments out never bound, but a keyword that it passes can still go stale. */
function losesKeyword(call: Call, was: Signature[], now: Signature): boolean {
  const lost = matchArguments(call, now.parameters, now.offset).extra.map(({ name }) => name);
  return was.some(({ parameters }) => parameters.some(({ name }) => lost.includes(name)));
}
