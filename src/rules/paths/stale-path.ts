import { isHistorySentence } from "../../artifacts/history-sentence.js";
import { certaintyOf } from "../../artifacts/paths/certainty.js";
import { mayBeExample } from "../../artifacts/paths/examples.js";
import { whyItMayBeMade } from "../../artifacts/paths/made-files.js";
import { findMentions } from "../../artifacts/paths/mentions.js";
import { respell } from "../../artifacts/paths/respell.js";
import {
  isAmongRedirects,
  isExclusion,
  isInWildcard,
  type Setting,
  settingOf,
  standsAsPath,
  toleratesAbsence,
} from "../../artifacts/paths/setting.js";
import { isGlob } from "../../artifacts/paths/spelling.js";
import { type Mention, type Trace, Tracer } from "../../artifacts/paths/trace.js";
import { folderOf, joinPath, nameOf } from "../../base/paths.js";
import { type Lines, mentions } from "../../base/text.js";
import { holdsAt } from "../../semantics/frameworks/uses.js";
import { type Context, defineRule, type Proposal } from "../rule.js";
import { staleEntries } from "./built-entries.js";

export const stalePath = defineRule({
  id: "stale-path",
  summary: "A config, script, document, comment or string names a file or folder that the patch moved or deleted.",
  details: [
    "Every text file is searched for these spellings, with case counting on every system. When a file moves, its own relative paths are checked from its new folder. The repository's address and site come from its manifests and its README.",
    "",
    "| Spelling | Example |",
    "|---|---|",
    "| From the file, a folder above it, or the root | `../data/a.csv`, `/docs/a.md` |",
    "| Only the end of the path | `drivers/uart.c` |",
    "| Without its extension, or with that of a file made from it | `./mailer`, `mailer.js`, `guide.html`, `uart.o` |",
    "| After a variable | `${CMAKE_CURRENT_LIST_DIR}/a.c`, `$(ROOT)/a.c`, `%~dp0a.bat` |",
    "| With backslashes or escapes | `ci\\run.bat`, `^src/a\\.py$`, `Quick%20Tour.md` |",
    '| Joined from pieces | `join(__dirname, "data", "a.csv")`, `HERE / "data" / "a.csv"` |',
    "| A glob that now matches nothing | `requirements/*.in` |",
    "| A URL of this repository, on a branch | `https://github.com/owner/name/blob/main/a.md`, a workflow's badge |",
    "| A URL of the project's site | `https://name.example.org/guide/caching` |",
    "",
    "| Place | Also understood |",
    "|---|---|",
    "| CMake, Make, Meson, qmake | `add_subdirectory(a)`, `subdir('a')`, `SUBDIRS`, `include(A)`, paths found through a search path |",
    "| Maven, Gradle, Bazel | `<module>a</module>`, `include ':a:b'`, `//a/b:c` |",
    '| `package.json`, `pyproject.toml`, `Cargo.toml` | Scripts, workspace members, `path = "a"`, and `dist/a.js` for `src/a.ts` |',
    "| CI workflows, Dockerfiles, Compose, shell scripts | Path triggers, `working-directory`, `context`, `COPY`, `cd` |",
    "| CODEOWNERS, `.gitattributes`, ignore lists | Entries and patterns |",
    "| Markdown, MDX, notebooks | Links, images, definitions, HTML tags, and the includes of MkDocs, mdBook, VitePress, MyST and Jekyll |",
    "| reStructuredText | `toctree`, `:doc:`, `:download:`, `include`, `literalinclude`, `image`, `figure` |",
    "| AsciiDoc, HTML | `include::`, `link:`, `xref:`, `image:`, `href`, `src` |",
    "| Source files | Strings, comments and `//go:embed` lines |",
    "",
    "A finding is confirmed when the path resolved from a known folder, or when an unusual name in a build file or a nearby file now exists nowhere. It is suspected when:",
    "",
    "- only part of the path fits, or another file has the same name;",
    "- it is a site URL, which may be redirected;",
    "- the deleted file may now be made by the build: it was generated, has a template, or is ignored by git;",
    "- the line only tests for the path or removes it, or is in a table of redirects;",
    "- it is an ignore list's entry for a moved file, or an exclusion of or a comment about a deleted one;",
    "- it is a glob that excludes, or one in Make's `wildcard` whose files were deleted;",
    "- a document gives it to a command that the project installs, or speaks of a file like it;",
    "- the patch itself wrote the path.",
    "",
    "These are not reported:",
    "",
    "- history files, vendored files, and sentences that say the file was renamed or removed;",
    "- URLs of other repositories, and URLs fixed to a tag, version or commit;",
    "- the old side of a redirect, what a command creates, and a container's folders;",
    "- a name that any project has, such as `setup.py`, in prose or a string;",
    "- translation catalogues and pages built by a documentation generator.",
    "",
    "The target of a symbolic link is not checked, and a path through a link or a submodule is taken to exist. A file that is deleted and rewritten under another name counts as deleted, so its finding has no edit.",
  ],
  limits:
    "A path that is computed at run time is not seen. One that fits only in part, or that could mean a namesake, is suspected.",
  mend: "Write the new path, which `leftout fix` does for a confirmed move. For a deleted file, remove the mention.",
  example: `
@@ scripts/deploy.sh -> tools/deploy.sh
 echo deploying
@@ Makefile
 release: ; sh scripts/deploy.sh`,
  async *check(context) {
    const { base, head, patch } = context;
    if (patch.files.every(({ basePath, headPath }) => basePath === undefined || basePath === headPath)) return;
    yield* staleEntries(context);
    const tracer = new Tracer(base.tree, head.tree);
    for await (const mention of findMentions(tracer, (path) => patch.basePathOf(path))) {
      const trace = tracer.trace(mention);
      const lines = trace && head.tree.lines(mention.headPath);
      const proposal = trace && lines && propose(context, tracer, mention, trace, lines);
      if (proposal) yield proposal;
    }
  },
});

function propose(context: Context, tracer: Tracer, mention: Mention, trace: Trace, lines: Lines): Proposal | undefined {
  const { head, patch } = context;
  const { spelling, basePath, headPath: path } = mention;
  const { target } = trace;
  const setting = settingOf(head.tree, mention, lines, head.file(path)?.facts);
  if (!setting) return undefined;
  if ((setting === "prose" || setting === "comment") && isHistorySentence(lines.text, spelling.start)) return undefined;
  const isGone = tracer.gone.has(target);
  // A file that moved loses only what it reached from its own folder.
  if (!isGone && (trace.root !== folderOf(basePath) || isServedBeside(path, spelling.segments, target)))
    return undefined;
  const successor = isGone ? patch.headPathOf(target) : target;
  const circumstances = { setting, successor, standsAsPath: standsAsPath(path, lines, spelling) };
  const certainty = certaintyOf(mention, trace, circumstances);
  if (!certainty || (setting !== "link" && startsElsewhereNow(context, mention, trace, lines))) return undefined;
  // Who deletes a file and writes a path that only resembles its own means another, as a test does that makes its files.
  if (certainty.doubt && successor === undefined && isNewlyWritten(context, mention, lines)) return undefined;
  // `/orders` may be a route that is still served, whatever became of the folder of that name.
  if (spelling.origin === "root" && holdsAt(head, path, spelling.start, { surely: true })) return undefined;
  const doubt = certainty.doubt ?? excuseFor(context, mention, trace, lines, setting, successor === undefined);
  const written = spelling.segments.join("/");
  const fate = successor === undefined ? "was deleted" : `moved to \`${successor}\``;
  let message = written === target ? `\`${target}\` ${fate}` : `\`${written}\` names \`${target}\`, which ${fate}`;
  if (!isGone) message = `\`${written}\` no longer leads to \`${target}\`, now that this file has moved`;
  if (isGlob(spelling)) message = `\`${written}\` matched \`${target}\`, and now matches nothing`;
  return {
    path,
    span: spelling,
    message,
    help: successor === undefined ? "remove it, or name what took its place" : `point it at \`${successor}\``,
    cause: patch.causeForPath(isGone ? target : basePath),
    doubt: doubt === undefined ? undefined : { gate: "reachable", reason: doubt },
    role: setting === "comment" ? "comment" : undefined,
    edit:
      successor === undefined || belongsInAnotherList(context, path, target, successor)
        ? undefined
        : respell(lines.text, mention, trace, successor),
  };
}

const isNewlyWritten = ({ base }: Context, { basePath, spelling }: Mention, lines: Lines): boolean =>
  !mentions(base.tree.text(basePath) ?? "", lines.slice(spelling));

/** Whether the patch also changed the folder that the path starts from, as with a new `working-directory`. */
function startsElsewhereNow({ patch }: Context, { spelling, headPath }: Mention, trace: Trace, lines: Lines): boolean {
  if (spelling.origin === "here" || spelling.origin === "repository") return false;
  const hunks = patch.fileAtHead(headPath)?.diff.hunks ?? [];
  const added = hunks.map(({ headStart, headEnd }) =>
    lines.slice({ start: lines.spanOf(headStart).start, end: lines.spanOf(headEnd).start }),
  );
  return trace.namesakes.some((namesake) => {
    const folder = namesake.split("/").at(-1 - trace.segments.length);
    return (
      folder !== undefined &&
      added.some((text) => text.split(/[\s"'():=]/).some((word) => nameOf(word.replace(/\/$/, "")) === folder))
    );
  });
}

/** A bundler serves what `public/` holds as if it stood beside the pages of that folder's parent. */
const isServedBeside = (page: string, segments: readonly string[], target: string): boolean =>
  /\.html?$/.test(page) && joinPath(folderOf(page), "public", ...segments) === target;

/** A file that moved to a folder with a build list of its own is listed there, and not reached from the old list. */
function belongsInAnotherList({ head }: Context, list: string, target: string, successor: string): boolean {
  const leavesFolder = folderOf(target) === folderOf(list) && folderOf(successor) !== folderOf(list);
  const other = joinPath(folderOf(successor), nameOf(list));
  return leavesFolder && nameOf(list) === "CMakeLists.txt" && head.tree.has(other);
}

/** Why the place may be right as it is, though the path is gone. */
function excuseFor(
  context: Context,
  mention: Mention,
  { target }: Trace,
  lines: Lines,
  setting: Setting,
  isDeleted: boolean,
) {
  const { base, head } = context;
  if (isNewlyWritten(context, mention, lines)) return "the patch itself wrote this path, so something may create it";
  if (nameOf(mention.headPath) === "go.mod" && lines.line(lines.lineAt(mention.spelling.start)).startsWith("module "))
    return "a module need not be named after its folder";
  if (toleratesAbsence(lines, mention.spelling)) return "the line may be written to work without it";
  if (setting !== "link" && isAmongRedirects(lines, mention.spelling)) return "a redirect may keep an old address";
  if (setting === "prose" && mayBeExample(head.tree, lines, mention.spelling))
    return "it may be an example of a reader's file";
  const isExcluded = () => setting === "config" && isExclusion(head.tree, mention.headPath, lines, mention.spelling);
  if (isGlob(mention.spelling) && (isDeleted ? isInWildcard(lines, mention.spelling) : isExcluded()))
    return "a pattern that matches nothing may do no harm";
  if (!isDeleted || mention.spelling.origin === "repository") return undefined;
  if (setting === "comment") return "a comment may be telling where something came from";
  if (isExcluded()) return "a filter for what is not there does no harm";
  return whyItMayBeMade(base.tree, head.tree, target);
}
