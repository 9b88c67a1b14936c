/** What a file is for, and whether it is the repository's to keep current, judged by its path and first lines. */

import { AsyncLocalStorage } from "node:async_hooks";
import { memoised } from "../base/collections.js";
import type { Role } from "../model/report.js";

/** What a repository declares of its own paths. Where it says nothing, the conventions below decide. */
export interface Declared {
  roleOf(path: string): Role | undefined;
  isHistory(path: string): boolean | undefined;
  /** Whether a file is its own, though the path looks vendored. */
  isOwn(path: string): boolean;
}

const current = new AsyncLocalStorage<Declared>();

/**
 * Every room asks these questions of a bare path, so the declarations hold for the whole of a piece of work and are not
 * handed down to each caller. Work on two repositories at once is kept apart.
 */
export const withDeclared = <T>(declared: Declared, work: () => T): T => current.run(declared, work);

const FIXTURE =
  /(^|\/)(test[-_]?(data|files|errors?)|fixtures?|__(test)?fixtures__|__snapshots__|snapshots|goldens?|cassettes|_expected|compile[-_]fail)\/|(^|\/)tests?\/(?!java\/|kotlin\/)(.*\/)?(expected|samples|inputs?|assets)\/|\.(snap|golden|ambr)$/i;
const TEST_FOLDER = /(^|\/)(tests?|__tests__|__mocks__|testsuite|unittests?|integtests?|specs?|e2e)\/|^testing\//i;
const TEST_NAME = /(^|\/)(test_[^/]*|conftest\.py)$|[._-](tests?|spec|unittest)\.\w+$|(Tests?|IT|ITCase)\.\w+$/;
const DOCS =
  /\.(mdx?|markdown|rst|adoc|asciidoc|html?|ipynb|apt|dox|[1-9])$|(^|\/)(README|CONTRIBUTING|INSTALL)[^/]*$/i;
const DOCS_TEXT = /(^|\/)(docs?|documentation|site)\/.*\.(txt|xml)$/i;

const VENDORED =
  /(^|\/)(_?vendor(ed)?|bundled|node_modules|bower_components|third[-_]?party|3rd[-_]?party|site-packages|Godeps|\.yarn|\.?venv)\/|\.min\.(js|css)$|\.(js|css)\.map$/i;
const LOCK_FILE = /\.lock$|(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.(work\.)?sum)$/;
const HISTORY_NAME =
  /(^|\/)(change[-_]?logs?|changes|news|releases|release[-_ ]?(notes?|v?\d+)|what'?s[-_]?new|v?[\d.]+[-_]announcement|upgrading|upgrade[-_](guide|notes?)|migrat(ion|ing)([-_](guide|from|to|v?\d)[\w.-]*)?)([._-][\w.-]*)?$/i;
/** Deep in the docs, a page called `history` is about a feature of that name. */
const HISTORY_PAGE = /(^|\/)(HISTORY|RELEASE)(\.\w+)?$|^([\w-]+\/){0,2}[Hh]istory(\.\w+)?$/;
/** Pages that list who did what, or what has gone. */
const RECORD_PAGE =
  /(^|\/)(authors|contributors|credits|thanks|deprecat(ed|ions?)|remov(ed|als)|breaking([-_]changes?)?|porting)(\.[\w.-]+)?$/i;
/** Scripts, build files, templates and data must keep working, whatever they or their folders are called. */
const WORKING_FILE =
  /\.(ya?ml|json|toml|xml|ini|cfg|sh|bat|ps1|mk|cmake|gradle)$|(^|\/)(\w+file|CMakeLists\.txt)$|(^|\/)templates\//;
const HISTORY_FOLDER =
  /(^|\/)(change[-_]?logs?(\.d)?|\.changesets?|changes|news(fragments)?|releases|(release|upgrade)[-_ ]?notes?|whats[-_]?new|blog|_posts|versioned_(docs|sidebars)|rfcs?|adrs?)\/|^docs?\/history\/|(^|\/)bench(marks?)?\/(logs?|results?)\//i;
const HISTORY_DATA =
  /(^|\/)\.git-blame-ignore-revs$|(^|\/)(versioned_\w+|releasenotes|\.changes)\/|(^|\/)changes\.xml$/;
const VERSIONED_DOCS = /(^|\/)docs?\/(.*\/)?(v\d+|archived?)\//i;
/** A folder of docs, schemas or reports that is named for one release. A bare `v2` may be the version of an API that is still served. */
const DOCS_OF_A_RELEASE = /(^|\/)(docs?|schemas?|\w*reports?)\/(.*\/)?(v|version-|[\d.]+_to_)?\d+(\.[\dx]+)+\//i;
/** Plans, minutes and reports are filed under the day on which they were true. */
const DATED_PAGE = /(^|\/)20\d\d-[01]\d-[0-3]\d[-_.][^/]*$/;
const RECORD_TITLE = /^\s*#+ .*\b(audit|report|review|assessment|post-?mortem|retrospective|minutes)\b/i;
const DATE_LINE = /^\W*(\w+ )?(date|generated|reviewed|audited)\W*:.*\b20\d\d\b/im;
const APPLIED_MIGRATION =
  /(^|\/)(migrations?|migrate|alembic\/versions)\/(v?\d|[0-9a-f]{12}_)|(^|\/)(alembic|migrations)\/versions\//i;
const GENERATED_MARK =
  /@generated\b|^\W*(man page )?generated (by|from|with)\b|\b(code|file( is| was| has been)?) (auto(matically)?[- ]?)?generated (by|from|with|using)\b|\b(auto[- ]?)?generated\b.{0,80}\bdo not (edit|modify)\b|\bdo not (edit|modify)\b.{0,80}\b(auto[- ]?)?generated\b/is;
/** A file that joins others: by its own word, or by the loader that Browserify or webpack puts first. */
const AMALGAMATION =
  /\bis an amalgamation\b|\bhas been merged from multiple\b|=new Error\("Cannot find module '"\+|\bwebpackBootstrap\b/i;
const GENERATED_MARK_REACH = 1200;

export function roleOf(path: string, isSource: boolean): Role {
  const declared = current.getStore()?.roleOf(path);
  if (declared) return declared;
  return isSource ? roleOfSource(path) : roleOfOther(path);
}

const roleOfSource = memoised((path): Role => {
  if (FIXTURE.test(path)) return "fixture";
  return TEST_FOLDER.test(path) || TEST_NAME.test(path) ? "test" : "code";
});

const roleOfOther = memoised((path): Role => {
  if (FIXTURE.test(path)) return "fixture";
  return DOCS.test(path) || DOCS_TEXT.test(path) ? "docs" : "config";
});

const isHistoryOfAnyKind = memoised((path) =>
  [APPLIED_MIGRATION, LOCK_FILE, HISTORY_DATA, DOCS_OF_A_RELEASE].some((pattern) => pattern.test(path)),
);

const isHistoryPage = memoised(
  (path) =>
    !WORKING_FILE.test(path) &&
    [HISTORY_NAME, HISTORY_PAGE, RECORD_PAGE, HISTORY_FOLDER, VERSIONED_DOCS, DATED_PAGE].some((pattern) =>
      pattern.test(path),
    ),
);

export const isVendoredByName = memoised((path) => VENDORED.test(path));

export const isVendored = (path: string): boolean => isVendoredByName(path) && !current.getStore()?.isOwn(path);

/** Whether a file records the past, so that old names in it are right. Source named `history.py` does not. */
export function isHistory(path: string, isSource: boolean): boolean {
  const declared = current.getStore()?.isHistory(path);
  if (declared !== undefined) return declared;
  return isHistoryOfAnyKind(path) || (!isSource && isHistoryPage(path));
}

/** Whether a page says that it is a report of one day, which is not kept current either. */
export function isDatedReport(path: string, text: () => string): boolean {
  const opening = /\.(md|markdown)$/i.test(path) ? text().slice(0, GENERATED_MARK_REACH) : "";
  return RECORD_TITLE.test(opening) && DATE_LINE.test(opening) && current.getStore()?.isHistory(path) === undefined;
}

/** Whether a file is a program in a language that we do not read. */
export const isForeignSource = (path: string): boolean => /\.(kt|groovy|scala|rb|php|cs|swift|dart|lua)$/.test(path);

/** Whether a file holds translated messages, in a format that tools extract and keep in step. */
export const isCatalogue = (path: string): boolean =>
  /\.(pot?|xlf|xliff|arb|strings|resx)$|_[a-z]{2}(_[A-Z]{2})?\.properties$|(^|\/)values[\w+-]*\/strings\.xml$/.test(
    path,
  );

/** Qt extracts the texts to translate into XML files that end in `.ts`. */
export const isQtCatalogue = (text: string): boolean =>
  /^\s*(<\?xml [^>]*>\s*)?(<!--.*-->\s*)?<(!DOCTYPE TS|TS)\b/s.test(text.slice(0, GENERATED_MARK_REACH));

/** Whether a file is only a copy of other files, joined into one. */
export const isAmalgamation = (text: string): boolean => AMALGAMATION.test(text.slice(0, GENERATED_MARK_REACH));

export const isGenerated = (text: string): boolean =>
  isQtCatalogue(text) || isAmalgamation(text) || GENERATED_MARK.test(text.slice(0, GENERATED_MARK_REACH));
