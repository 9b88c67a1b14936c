/** Ranks the places that a task is about. What it names outright counts first, and shared words fill in. */

import type { Graph } from "../../graph/graph.js";
import type { Entity, Unit } from "../../graph/unit.js";
import { isDefined, remember, unique } from "../../model/collections.js";
import { isCallable, isType } from "../../model/facts.js";
import { folderOf, nameOf, stemOf } from "../../model/paths.js";
import { isVendored } from "../../model/roles.js";
import { contains, isDistinctive, occurrences } from "../../model/text.js";
import { declarationHint, fitsQualifiers, isSymbol, roleOfPath, symbolAround } from "../symbols.js";
import type { Clues, NameClue, PathClue } from "./clues.js";
import type { WordSearch } from "./word-search.js";

const FILES_BY_WORDS = 12;
/** A name or a message that more files hold points at none of them. */
const MAX_FILES_PER_CLUE = 4;
const MAX_FILES_FOR_NAMES = 24;
/** In words: the length of an ordinary function. */
const USUAL_DECLARATION = 120;
/** Each against 1 for the file that shares the most words with the task. */
const WORTH = { path: 0.8, frame: 0.6, message: 0.7, name: 0.3, body: 0.5, title: 0.3, fileName: 0.3 };
/** Examples and benchmarks read much like a bug report, and are seldom what it is about. */
const SIDE_FOLDER = /(^|\/)(docs?|examples?|demos?|samples?|testing|(\w+[-_])?bench(es|marks?)?)\//i;
const SIDE_SHARE = 0.5;
/** A name that this many files use counts for half: a central type is in every report. */
const WIDELY_USED = 60;

export type Reason =
  { kind: "name" | "path" | "frame" | "words" } | { kind: "message"; phrase: string; offset: number };

export interface Lead {
  unit: Unit;
  /** Nothing for a file that declares nothing. */
  entity?: Entity;
  reason: Reason;
  score: number;
}

/** What the task names outright. It reads few files, so it is a cheap test of whether a task is about the code. */
export function pointersOf(graph: Graph, clues: Clues): Lead[] {
  const paths = codePaths(graph);
  let budget = MAX_FILES_FOR_NAMES;
  const named = clues.names.flatMap((clue) => {
    const found = budget > 0 ? byName(graph, paths, clue) : [];
    budget -= unique(found.map(({ unit }) => unit)).length;
    return found;
  });
  return [
    ...clues.paths.flatMap((clue) => byPath(graph, clue)),
    ...clues.messages.flatMap((phrase) => byMessage(graph, paths, phrase)),
    ...named,
  ];
}

function codePaths({ tree }: Graph): string[] {
  const own = tree.paths.filter((path) => !isVendored(path));
  const code = own.filter((path) => roleOfPath(path) === "code");
  return code.length > 0 ? code : own.filter((path) => roleOfPath(path) === "test");
}

/** The files of the tree that a written path means: those that share the longest ending with it. */
export function filesFor({ tree }: Graph, written: string): string[] {
  const parts = written
    .split("/")
    .filter((part) => part !== "" && part !== ".")
    .reverse();
  const shared = (path: string) => {
    const own = path.split("/").reverse();
    const differs = own.findIndex((part, index) => part !== parts[index]);
    return differs === -1 ? own.length : differs;
  };
  const candidates = tree
    .filesNamed(nameOf(written))
    .filter((path) => shared(path) >= Math.min(2, parts.length, path.split("/").length));
  const longest = Math.max(...candidates.map(shared));
  const best = candidates.filter((path) => shared(path) === longest);
  return best.length === 1 ? best : best.filter((path) => path === written);
}

function byPath(graph: Graph, { path, line, name, depth }: PathClue): Lead[] {
  const [file] = filesFor(graph, path);
  const unit = file === undefined || isVendored(file) ? undefined : graph.unit(file);
  if (!unit) return [];
  // The line is that of the reporter's version, so a frame's function is found by name and the line only breaks ties.
  const distance = (entity: Entity) => Math.abs(entity.line - (line ?? 0));
  const [named] = unit
    .named(name ?? "")
    .filter(isSymbol)
    .sort((a, b) => distance(a) - distance(b));
  const worth = roleOfPath(unit.path) === "code" ? 1 : 0.2;
  if (depth !== undefined && named)
    return [{ unit, entity: named, reason: { kind: "frame" }, score: (worth * WORTH.frame) / Math.sqrt(1 + depth) }];
  return [
    { unit, reason: { kind: "path" }, score: worth * (depth === undefined ? WORTH.path : WORTH.frame / (2 + depth)) },
  ];
}

function byMessage(graph: Graph, paths: readonly string[], phrase: string): Lead[] {
  const holders = graph.tree.searchIn(paths, phrase);
  if (holders.length > MAX_FILES_PER_CLUE) return [];
  return holders.flatMap((path) => {
    const unit = graph.unit(path);
    const place =
      unit &&
      [...occurrences(unit.lines.text, phrase)].find(({ start }) =>
        unit.facts.strings.some((span) => contains(span, start)),
      );
    if (!unit || !place) return [];
    const reason: Reason = { kind: "message", phrase, offset: place.start };
    return [{ unit, entity: symbolAround(unit, place.start), reason, score: WORTH.message / holders.length }];
  });
}

function byName(graph: Graph, paths: readonly string[], { parts, weight }: NameClue): Lead[] {
  for (let last = parts.length - 1; last >= 0; last -= 1) {
    const [name = "", qualifiers] = [parts[last], parts.slice(0, last)];
    // The first parts of a name are tried only where they look like a type, since `result.items` starts with a variable.
    if (last < parts.length - 1 && !/^[A-Z]/.test(name)) continue;
    const entities = name.length < 3 ? [] : declared(graph, paths, name, qualifiers);
    const files = unique(entities.map(({ path }) => path)).length;
    if (files === 0) continue;
    const rarity = WIDELY_USED / (WIDELY_USED + graph.tree.searchIn(paths, name).length);
    const score = (WORTH.name * weight * rarity * (isDistinctive(name) ? 1.3 : 1)) / files;
    return entities.map((entity) => ({ unit: entity.unit, entity, reason: { kind: "name" }, score }));
  }
  return [];
}

function declared(graph: Graph, paths: readonly string[], name: string, qualifiers: readonly string[]): Entity[] {
  const { tree } = graph;
  const hints = tree
    .searchIn(paths, name)
    .map((path) => ({ path, hint: declarationHint(tree.text(path) ?? "", name) }));
  const best = Math.max(1, ...hints.map(({ hint }) => hint));
  const likely = hints.filter(({ hint }) => hint === best).map(({ path }) => path);
  const owner = qualifiers.at(-1);
  const ownersFiles = owner
    ? likely.filter((path) => path.includes(`${owner}.`) || declarationHint(tree.text(path) ?? "", owner) === 2)
    : [];
  const files = ownersFiles.length > 0 ? ownersFiles : likely;
  if (files.length > MAX_FILES_PER_CLUE) return [];
  const found = files.flatMap((path) => graph.unit(path)?.named(name) ?? []).filter(isSymbol);
  const fitting = found.filter((entity) => (owner ? fitsQualifiers(entity, [owner]) : !entity.isMember));
  // Of overloads and of a field's many assignments, one will do.
  return [
    ...new Map(
      (fitting.length > 0 ? fitting : found).map((entity) => [`${entity.path} ${entity.qualifiedName}`, entity]),
    ).values(),
  ];
}

/** Scales scores so that the best is 1. */
function scaled<T>(items: readonly T[], scoreOf: (item: T) => number): Map<T, number> {
  const scores = items.map(scoreOf);
  const best = scores.reduce((a, b) => Math.max(a, b), Number.MIN_VALUE);
  return new Map(items.map((item, index) => [item, (scores[index] ?? 0) / best]));
}

function filesByWords(graph: Graph, words: WordSearch): Map<string, number> {
  const tallies = new Map(codePaths(graph).map((path) => [path, words.learn(graph.tree.text(path) ?? "")]));
  const paths = [...tallies.keys()];
  const usual = [...tallies.values()].reduce((sum, { length }) => sum + length, 0) / paths.length;
  const byText = scaled([...tallies], ([, tally]) => words.score(tally, usual));
  const byFileName = scaled(paths, (path) => words.overlap(`${nameOf(folderOf(path))} ${stemOf(path)}`));
  return new Map([...byText].map(([[path], score]) => [path, score + WORTH.fileName * (byFileName.get(path) ?? 0)]));
}

/** The best lead of each file, the best file first. */
export function rankLeads(graph: Graph, words: WordSearch, pointers: readonly Lead[]): Lead[] {
  const fileScores = filesByWords(graph, words);
  const wordiest = [...fileScores]
    .filter(([, score]) => score > 0)
    .sort((a, b) => b[1] - a[1])
    .slice(0, FILES_BY_WORDS);
  const units = unique([
    ...pointers.map(({ unit }) => unit),
    ...wordiest.map(([path]) => graph.unit(path)).filter(isDefined),
  ]);
  const pointed = new Map<Entity, Lead[]>();
  for (const pointer of pointers) if (pointer.entity) remember(pointed, pointer.entity, (): Lead[] => []).push(pointer);
  const entities = unique([...pointed.keys(), ...units.flatMap((unit) => unit.entities.filter(isBlock))]);
  const byBody = scaled(entities, (entity) => words.score(words.tally(ownText(entity)), USUAL_DECLARATION));
  const byTitle = scaled(entities, (entity) => words.overlap(entity.qualifiedName));
  const wordScore = (entity: Entity) =>
    WORTH.body * (byBody.get(entity) ?? 0) + WORTH.title * (byTitle.get(entity) ?? 0);
  const total = (entity: Entity) => wordScore(entity) + combined(pointed.get(entity) ?? []);
  const leads = units.map((unit): Lead => {
    const own = pointers.filter((pointer) => pointer.unit === unit);
    const [entity] = entities.filter((candidate) => candidate.unit === unit).sort((a, b) => total(b) - total(a));
    const reasons = own
      .filter((pointer) => !pointer.entity || pointer.entity === entity)
      .sort((a, b) => b.score - a.score);
    const sum = (fileScores.get(unit.path) ?? 0) + combined(own) + (entity ? wordScore(entity) : 0);
    const score = SIDE_FOLDER.test(unit.path) ? sum * SIDE_SHARE : sum;
    return { unit, entity, reason: reasons[0]?.reason ?? { kind: "words" }, score };
  });
  return leads.sort((a, b) => b.score - a.score);
}

/** Each further pointer at one place counts for half as much, since a listing names much that is beside the point. */
const combined = (pointers: readonly Lead[]): number =>
  pointers
    .map(({ score }) => score)
    .sort((a, b) => b - a)
    .reduce((sum, score, index) => sum + score / 2 ** index, 0);

const isBlock = (entity: Entity): boolean =>
  (isCallable(entity.declaration) || isType(entity.declaration)) && isSymbol(entity);

/** A type's text up to its first method. The methods compete on their own. */
function ownText(entity: Entity): string {
  const { extent } = entity.declaration;
  const method = isType(entity.declaration)
    ? entity.members.find(({ declaration }) => isCallable(declaration))
    : undefined;
  return entity.unit.lines.slice({ start: extent.start, end: method?.declaration.extent.start ?? extent.end });
}
