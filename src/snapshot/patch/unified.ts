/** Unified diffs, with or without git's headers, amid any other text: a mail, a log, a chat message. */

import { type BinaryData, type FilePatch, type Hunk, hunkError, isChange, PatchError, pathOf } from "./model.js";
import { nameIn, namePair, type Spelling, settlePaths, sideName } from "./names.js";

const RANGES = /^@@+ *-(\d+)(?:,(\d+))? +\+\d+(?:,(\d+))?/;
const GIT_FIELD =
  /^(old mode|new mode|deleted file mode|new file mode|(?:copy|rename) (?:from|to)|(?:dis)?similarity index|index) (.+)$/;
const NEW_STEP = /^(From|commit) [0-9a-f]{40}/;
const ENDS_HUNK = /^(@@|diff -|Index: |Only in |Binary files |```|~~~|(From|commit) [0-9a-f]{40})/;
/** `diff -N` dates an absent file at the start of 1970, in local time. */
const EPOCH = /\s(1970-01-01|1969-12-31) \d\d:\d\d:00/;

export function parseUnified(lines: readonly string[]): FilePatch[] {
  const spellings = new UnifiedReader(lines).read();
  settlePaths(spellings);
  for (const { file } of spellings) {
    const idle = file.hunks.find((hunk) => !hunk.lines.some(isChange));
    if (idle && idle === file.hunks.at(-1))
      throw hunkError("unreadable", file, idle, "is cut short, or changes no line");
    if (pathOf(file) === "") throw new PatchError("unreadable", "one of its headers names no file");
  }
  return spellings.map(({ file }) => file);
}

class UnifiedReader {
  private readonly spellings: Spelling[] = [];
  private at = 0;
  private step = 0;

  constructor(private readonly lines: readonly string[]) {}

  read(): Spelling[] {
    let current: Spelling | undefined;
    while (this.at < this.lines.length) {
      const line = this.line();
      if (line.startsWith("diff --git ")) current = this.gitHeader();
      else if (this.isNamesAt(this.at)) current = this.names(this.open(false));
      else if (current && line.startsWith("@@")) current.file.hunks.push(this.hunk(current));
      else if (/^diff --(cc|combined) /.test(line))
        this.refuse("starts the combined diff of a merge, so diff against one parent");
      else if (RANGES.test(line)) this.refuse("starts a hunk, and no header names its file");
      else {
        if (line.startsWith("Binary files ")) this.binaryNotice(line);
        if (NEW_STEP.test(line)) [current, this.step] = [undefined, this.step + 1];
        this.at += 1;
      }
    }
    return this.spellings;
  }

  private line(at = this.at): string {
    return this.lines[at] ?? "";
  }

  private refuse(problem: string): never {
    throw new PatchError("unreadable", `line ${this.at + 1} ${problem}`);
  }

  private open(isGit: boolean): Spelling {
    const spelling: Spelling = { file: { format: "unified", hunks: [], step: this.step }, isGit };
    this.spellings.push(spelling);
    return spelling;
  }

  private isNamesAt(at: number): boolean {
    if (!this.line(at).startsWith("--- ") || !this.line(at + 1).startsWith("+++ ")) return false;
    return (this.line(at + 2) || this.line(at + 3)).startsWith("@@") || at + 2 >= this.lines.length;
  }

  private names(spelling: Spelling): Spelling {
    const [minus, plus, ranges] = [this.line().slice(4), this.line(this.at + 1).slice(4), this.line(this.at + 2)];
    const [old, next] = [sideName(minus), sideName(plus)];
    if (this.at + 2 >= this.lines.length) this.refuse(`names ${next ?? old}, and the patch is cut short after it`);
    spelling.isCreated ||= old === undefined || (EPOCH.test(minus) && ranges.startsWith("@@ -0,0 "));
    spelling.isDeleted ||= next === undefined || (EPOCH.test(plus) && ranges.includes(" +0,0 @@"));
    if (!spelling.isGit || (old && next)) [spelling.old, spelling.new] = [old, next];
    this.at += 2;
    return spelling;
  }

  private gitHeader(): Spelling {
    const spelling = this.open(true);
    const { file } = spelling;
    const start = this.at;
    [spelling.old, spelling.new] = namePair(this.line().slice("diff --git ".length).trimEnd(), " ");
    for (this.at += 1; GIT_FIELD.test(this.line()); this.at += 1) {
      const [, field = "", value = ""] = GIT_FIELD.exec(this.line()) ?? [];
      const [, old, next, mode] = /^([0-9a-f]+)\.\.([0-9a-f]+)(?: (\d+))?/.exec(value) ?? [];
      if (field === "index" && old && next) [file.ids, file.mode] = [{ old, new: next }, mode ?? file.mode];
      else if (field.endsWith(" from")) [file.from, file.isCopy] = [nameIn(value), field === "copy from"];
      else if (field.endsWith(" to")) file.to = nameIn(value);
      else if (field.startsWith("new ")) file.mode = value.trim();
      spelling.isCreated ||= field === "new file mode";
      spelling.isDeleted ||= field === "deleted file mode";
    }
    if (this.line().startsWith("--- ") && this.line(this.at + 1).startsWith("+++ ")) this.names(spelling);
    else if (this.line() === "GIT binary patch") file.binary = this.binaryData();
    else if (this.line().startsWith("Binary files ")) [file.binary, this.at] = ["omitted", this.at + 1];
    else if (this.lines.slice(start, this.at).some((line) => /^(old mode|\w+ file mode|\w+ to) /.test(line)))
      return spelling;
    if (!file.binary && !(this.line() || this.line(this.at + 1)).startsWith("@@")) {
      throw new PatchError("unreadable", `the header of ${spelling.new} at line ${start + 1} has no hunk after it`);
    }
    return spelling;
  }

  private binaryNotice(line: string): void {
    if (!line.endsWith(" differ") || !line.includes(" and ")) return;
    const spelling = this.open(false);
    [spelling.old, spelling.new] = namePair(line.slice("Binary files ".length, -" differ".length), " and ").map(
      sideName,
    );
    spelling.file.binary = "omitted";
  }

  private binaryData(): BinaryData {
    const [, kind, size] = /^(literal|delta) (\d+)$/.exec(this.line(this.at + 1)) ?? [];
    if (kind !== "literal" && kind !== "delta") this.refuse("announces binary data, and none follows");
    const start = this.at + 2;
    for (this.at = start; /^[A-Za-z]\S+$/.test(this.line()); ) this.at += 1;
    return { kind, size: Number(size), lines: this.lines.slice(start, this.at) };
  }

  private hunk({ isGit }: Spelling): Hunk {
    const [, oldStart, oldCount = "1", newCount = "1"] = RANGES.exec(this.line()) ?? [];
    const hunk: Hunk = {
      lines: [],
      oldStart: oldStart === undefined ? undefined : Number(oldStart),
      patchLine: this.at + 1,
    };
    const start = this.at + 1;
    const counted =
      oldStart === undefined ? undefined : this.countedEnd(start, Number(oldCount), Number(newCount), isGit);
    // Models miscount, so changes that run on past the counts belong to the hunk too.
    this.at = counted === undefined ? this.apparentEnd(start, true) : this.apparentEnd(counted, false);
    if (counted !== undefined && !this.lines.slice(counted, this.at).some(isChange)) this.at = counted;
    for (const line of this.lines.slice(start, this.at)) {
      if (!line.startsWith("\\ ")) hunk.lines.push(/^[ +-]/.test(line) ? line : ` ${line}`);
      else hunk.endsWithNewline = hunk.lines.at(-1)?.[0] === "-" && hunk.endsWithNewline !== false;
    }
    return hunk;
  }

  /** Where the hunk ends if its counts are right. */
  private countedEnd(start: number, oldCount: number, newCount: number, isGit: boolean): number | undefined {
    let [at, old, next] = [start, oldCount, newCount];
    for (; old > 0 || next > 0; at += 1) {
      const line = this.lines[at];
      if (line === undefined || !/^([ +\\-]|\r?$)/.test(line) || (!isGit && this.isNamesAt(at))) return undefined;
      if (line[0] !== "+" && line[0] !== "\\") old -= 1;
      if (line[0] !== "-" && line[0] !== "\\") next -= 1;
    }
    if (old < 0 || next < 0 || (this.isSignatureAt(at - 1) && /^\d/.test(this.line(at)))) return undefined;
    return this.line(at).startsWith("\\ ") ? at + 1 : at;
  }

  /** Where the lines stop looking like a hunk. With `bridges`, context that lost its space does not hide later changes. */
  private apparentEnd(start: number, bridges: boolean): number {
    let [end, isBroken] = [start, false];
    for (let at = start; at < this.lines.length; at += 1) {
      const line = this.line(at);
      if (ENDS_HUNK.test(line) || this.isNamesAt(at) || this.isSignatureAt(at)) break;
      if (isChange(line)) [end, isBroken] = [at + 1, false];
      else if (/^( |\\ )/.test(line)) end = isBroken ? end : at + 1;
      else if (line.trim() === "") continue;
      else if (bridges) isBroken = true;
      else break;
    }
    return end;
  }

  /** `git format-patch` ends a mail with two dashes and its version. */
  private isSignatureAt(at: number): boolean {
    return /^-- ?$/.test(this.line(at)) && /^[^ +\\-]/.test(this.line(at + 1)) && !ENDS_HUNK.test(this.line(at + 1));
  }
}
