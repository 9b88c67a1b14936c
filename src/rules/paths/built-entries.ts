/** A package names its entry points by what its build writes, and so keeps naming a source that moved. */

import { folderOf, isInside } from "../../base/paths.js";
import { languageOf } from "../../languages/index.js";
import { unreachable } from "../causes.js";
import type { Context, Proposal } from "../rule.js";

const SCRIPT_PATH = /(?<=["\s])[\w./-]+\/[\w.-]+\.(d\.[cm]?ts|[cm]?js)(?=["\s])/g;

export function* staleEntries({ base, head, patch }: Context): Iterable<Proposal> {
  const gone = patch.files.flatMap(({ basePath, headPath }) => (basePath !== headPath && basePath) || []);
  for (const path of head.tree.filesNamed("package.json")) {
    const language = gone
      .filter((each) => isInside(each, folderOf(path)))
      .map(languageOf)
      .find((each) => each?.checker);
    if (!language || !base.tree.has(path)) continue;
    for (const { 0: text, index: start } of (head.tree.text(path) ?? "").matchAll(SCRIPT_PATH)) {
      const [was, is] = [base, head].map((side) => side.modules(language).resolve(`./${text}`, path));
      const [source] = was?.kind === "module" && was.module.isPresumed ? was.module.files : [];
      if (source === undefined || is?.kind === "module" || !base.tree.text(path)?.includes(text)) continue;
      const successor = patch.headPathOf(source);
      // A bundler is told its sources by name, and may write the same output from the new one.
      const isNamed = (file: string) => patch.fileAtHead(file) && file !== successor;
      if (
        successor &&
        head.tree.search(successor.slice(folderOf(path).length).replace(/^\/|\.\w+$/g, "")).some(isNamed)
      )
        continue;
      yield {
        path,
        span: { start, end: start + text.length },
        message: `\`${text}\` is built from \`${source}\`, which ${successor ? `moved to \`${successor}\`` : "was deleted"}`,
        help: successor ? "name what the build writes now" : "remove it, or name what took its place",
        cause: patch.causeForPath(source),
        doubt: unreachable("the build may write it from another file"),
      };
    }
  }
}
