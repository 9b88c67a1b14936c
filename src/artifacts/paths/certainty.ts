/**
 * How sure we are that a stale path meant the file that it resolved to, and not a namesake or an example.
 *
 * Three things decide: where the path is written (a tool reads a config, nobody runs prose), how it resolved (from a
 * known folder, by its end, or in part), and how specific it is (`src/index.js` could be any project's). `cluesOf`
 * gathers those, and the tables weigh them. In each table the first row that holds decides.
 */

import { folderOf, isInside, nameOf, sharedDepth } from "../../base/paths.js";
import { isDistinctive, wordsOf } from "../../base/text.js";
import { roleOf } from "../../config/roles.js";
import { CERTAIN, type Certainty, type DecisionTable, decide, UNRELATED } from "../../model/certainty.js";
import type { Setting } from "./setting.js";
import { coreOf, hasExtension, isGlob } from "./spelling.js";
import type { Mention, Trace } from "./trace.js";

/** Names that any project has, so that docs and tests use them for the user's files too. */
const COMMONPLACE =
  /^(\..*|src|lib|bin|app|pkg|cmd|main|index|mod|docs?|tests?|specs?|examples?|scripts?|build|dist|target|out|public|assets|static|include|java|resources|data|utils?|common|types?|config|conf|settings|setup|foo|bar|baz|[a-z]|__\w+__|readme|license|changelog|contributing|package(-lock)?|[tj]sconfig|cargo|pom|go|pyproject|requirements|cmakelists|(make|docker)file|docker-compose|conftest|application|node_modules|\*+)$/i;

/** Build files and scripts have search paths and working folders, so the end of a path is all that they give. */
const SEARCHES_FOLDERS = /(^|\/)(CMakeLists\.txt|(GNU)?[Mm]akefile[^/]*|meson\.build)$|\.(mk|cmake|sh|ya?ml)$/;

export interface Circumstances {
  setting: Setting;
  /** Where the target is in the head tree. */
  successor: string | undefined;
  /** The command or key before it takes a path. */
  standsAsPath: boolean;
}

export function certaintyOf(mention: Mention, trace: Trace, circumstances: Circumstances): Certainty | undefined {
  const clues = cluesOf(mention, trace, circumstances);
  const byFit = { anchored: fromKnownFolder, suffix: byItsEnd, part: inPart }[trace.fit];
  return decide([...specialCases(clues), ...byFit(clues)]);
}

type Clues = ReturnType<typeof cluesOf>;

function cluesOf({ spelling, basePath, workingFolder }: Mention, trace: Trace, circumstances: Circumstances) {
  const { origin } = spelling;
  const { segments, target, root, namesakes } = trace;
  const { setting, standsAsPath, successor } = circumstances;
  const specificity = specificityOf(segments);
  const isWord = spelling.segments.length === 1 && !hasExtension(segments[0] ?? "");
  return {
    ...trace,
    ...circumstances,
    basePath,
    origin,
    specificity,
    inConfig: setting === "config",
    inString: setting === "string",
    inFixture: setting === "fixture",
    /** `scripts`, with neither a slash nor an extension. */
    isWord,
    /** `rates.csv`, with no hint of a folder. */
    isBareName: spelling.segments.length === 1 && (origin === "unstated" || origin === "variable"),
    isPattern: isGlob(spelling),
    climbs: spelling.segments[0] === "..",
    hasFolder: segments.length > 1,
    /** It resolved from the folder of the file that holds it, or from the one in which its command is run. */
    isBeside: (root === folderOf(basePath) || workingFolder !== undefined) && origin !== "variable",
    isFromRoot: root === "",
    spellsFileName: segments.at(-1) === nameOf(target),
    targetHasExtension: hasExtension(nameOf(target)),
    hasNamesake: namesakes.length > 0,
    /** A namesake that is not the target itself at its new place. */
    hasRival: namesakes.some((path) => path !== successor),
    /** Too little to go on, unless the folder that it starts from is known. */
    isVague: specificity === 0 || (isWord && !(standsAsPath && setting === "config")),
  };
}

function specialCases(clues: Clues): DecisionTable {
  const { fit, setting, origin, target, successor, basePath, isWord, hasFolder, inConfig } = clues;
  const becameTypeScript = successor !== target && successor?.replace(/ts(x?)$/, "js$1") === target;
  const isIdentified = clues.root === folderOf(basePath) || clues.isFromRoot || clues.specificity > 1;
  const isIgnoreEntry = setting === "ignore-list";
  const hidMovedFile = isIgnoreEntry && isInside(target, folderOf(basePath)) && successor !== undefined;
  return [
    // A link is looked up in one place only.
    [fit === "anchored" && (setting === "link" || origin === "repository"), CERTAIN],
    // `docs` in a sentence is a word, and after `cd` a folder.
    [isWord && origin === "unstated" && !clues.standsAsPath && !isConventionalName(clues), UNRELATED],
    [becameTypeScript && isIdentified && (inConfig || hasFolder), { doubt: "it may now be compiled from TypeScript" }],
    [becameTypeScript, UNRELATED],
    [
      hidMovedFile && (hasFolder || (!isWord && !clues.hasNamesake)),
      { doubt: "the entry may be meant for files that are not tracked" },
    ],
    [isIgnoreEntry, UNRELATED],
  ];
}

/** The whole path led to the target from a folder that it could well start from. */
function fromKnownFolder(clues: Clues): DecisionTable {
  const { origin, inConfig, inString, isPattern, hasFolder, hasNamesake, isBeside, specificity } = clues;
  const isReadByTool = inConfig && origin !== "variable" && (isBeside || clues.isFromRoot);
  const isRelative = isBeside && !clues.inFixture && (clues.climbs || (origin === "relative" && specificity > 0));
  return [
    // `__dirname + "/rates.csv"` says where it starts.
    [origin === "here" && (inConfig || inString), CERTAIN],
    [isPattern && hasNamesake && !(hasFolder && inConfig), UNRELATED],
    [isPattern && !inConfig && specificity > 0 && hasFolder, { doubt: "the pattern may be meant for other files" }],
    [isPattern && !inConfig, UNRELATED],
    // A tool starts from the folder of its config, or from the root.
    [isReadByTool && (isBeside || !hasNamesake), CERTAIN],
    [isReadByTool && clues.isBareName, UNRELATED],
    [isReadByTool, clues.hasRival ? { doubt: "it may be run from another folder" } : CERTAIN],
    // A program opens `../rates.csv` from its working folder, and imports `../rates.js` from its own.
    [
      isRelative && inString && hasNamesake && !isModuleSpecifier(clues.segments),
      { doubt: "it may start from another folder than that of this file" },
    ],
    [isRelative, CERTAIN],
    ...(hasNamesake ? amongNamesakes(clues) : withoutNamesakes(clues)),
  ];
}

/** Another file still ends the way that the path does. */
function amongNamesakes(clues: Clues): DecisionTable {
  const { isBeside, specificity } = clues;
  return [
    [clues.isBareName || clues.origin === "variable" || (specificity === 0 && !isBeside), UNRELATED],
    [isBeside && clues.inString && specificity > 0, CERTAIN],
    [isBeside || !clues.hasRival, { doubt: `\`${clues.namesakes[0]}\` also ends that way` }],
  ];
}

/** No file is left that it could mean, so it is stale unless it never meant one of this repository. */
function withoutNamesakes(clues: Clues): DecisionTable {
  const { inConfig, inString, isBeside, isBareName, isFromRoot, specificity } = clues;
  const isAboutThisProject = inConfig || (isBeside && !isFromRoot) || (!isBareName && !inString);
  const isCode = (path: string) => roleOf(path, true) === "code";
  const isTestOfCode = !isCode(clues.basePath) && isCode(clues.target);
  const isExact = clues.spellsFileName || inString;
  const isFileInKnownFolder = (isBeside || isFromRoot) && clues.targetHasExtension;
  return [
    [specificity === 0, isAboutThisProject ? { doubt: "many projects have a file of that name" } : UNRELATED],
    [inString && !isBeside && isTestOfCode, { doubt: "a test may use it only as sample data" }],
    [isExact && !isBareName && (specificity >= 2 || isFileInKnownFolder), CERTAIN],
    // A program may look for a bare name anywhere, but a reader looks for it here.
    [isExact && specificity >= 2 && !inConfig && !inString && !clues.inFixture, CERTAIN],
    [true, { doubt: "it may mean another file of that name" }],
  ];
}

/** The path is the end of the target's, as `billing/rates.csv` is of `data/billing/rates.csv`. */
function byItsEnd(clues: Clues): DecisionTable {
  const { basePath, target, specificity, hasFolder, inString, targetHasExtension } = clues;
  const isNear = sharedDepth(basePath, target) >= Math.max(1, target.split("/").length - 3);
  const namesMovedFile = clues.successor !== undefined && hasFolder && clues.origin === "unstated";
  const isInReach = isNear || namesMovedFile || (clues.inConfig && SEARCHES_FOLDERS.test(basePath));
  const isUnmistakable = specificity >= 2 && clues.spellsFileName && targetHasExtension;
  const isPlausible = specificity >= 2 || isNear || (clues.isWord && targetHasExtension) || (hasFolder && !inString);
  return [
    [clues.isVague, UNRELATED],
    // A page far from a test file that has its bare name tells readers what to call a file of their own.
    [
      clues.isBareName &&
        !isNear &&
        !clues.inConfig &&
        !inString &&
        isOnlyForTests(target) &&
        !isOnlyForTests(basePath),
      UNRELATED,
    ],
    [isUnmistakable && isInReach && !inString && !clues.inFixture, CERTAIN],
    [isPlausible, { doubt: "it does not say which folder it starts from" }],
  ];
}

/** Only some of its segments fit the target, as in the address of a published page. */
const inPart = ({ isVague, origin, setting, specificity, segments, target, basePath }: Clues): DecisionTable => [
  [isVague, UNRELATED],
  [origin === "site", { doubt: "the site may redirect the old address" }],
  [setting === "fixture" || (roleOf(target, true) === "fixture" && !isOnlyForTests(basePath)), UNRELATED],
  [
    specificity >= 4 || setting === "config" || setting === "link",
    { doubt: `only \`${segments.join("/")}\` ties it to that path` },
  ],
];

const isOnlyForTests = (path: string): boolean => ["test", "fixture"].includes(roleOf(path, true));

const isModuleSpecifier = (segments: readonly string[]): boolean =>
  !/\.(?![cm]?[jt]sx?$)\w+$/.test(segments.at(-1) ?? "");

/** `Jenkinsfile` or `NOTICE`: a file with no extension that is known by its name alone. */
function isConventionalName({ target, segments: [word = ""], inConfig, basePath }: Clues): boolean {
  return (
    inConfig &&
    !/^(COPYING|LICEN[CS]E)/.test(nameOf(basePath)) &&
    nameOf(target) === word &&
    /^[A-Z][a-z]+file$|^[A-Z]{6,}$/.test(word)
  );
}

/** How much sets a path apart: nothing for a segment that any project has, 1 for another, 2 for an unusual one. */
function specificityOf(segments: readonly string[]): number {
  let count = 0;
  for (const segment of segments) {
    const core = coreOf(segment);
    if (!COMMONPLACE.test(core)) count += isDistinctive(core) || wordsOf(segment).length > 3 ? 2 : 1;
    else if (core.startsWith(".") && segments.length > 1) count += 1;
  }
  return count;
}
