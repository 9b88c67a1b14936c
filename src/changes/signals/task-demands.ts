/** Reads what a task says to add, remove, rename or change. It reads plain orders and nothing else. */

export type Demand =
  | { verb: "add" | "change"; subject: string; sentence: string; line: number }
  | { verb: "remove"; subject: string; file?: string; sentence: string; line: number }
  | { verb: "rename"; subject: string; newName: string; sentence: string; line: number };

const VERBS: Record<Demand["verb"], string> = {
  add: "add|added|create|created|introduce|introduced",
  remove: "remove|removed|delete|deleted|drop|dropped",
  rename: "rename|renamed|move|moved",
  change: "update|updated|edit|edited|change|changed|modify|modified",
};
const ANY_VERB = Object.values(VERBS).join("|");
const NOUN =
  "(?:functions?|methods?|class(?:es)?|types?|structs?|enums?|interfaces?|traits?|constants?|fields?|helpers?|macros?|options?|flags?|files?|modules?|folders?|director(?:y|ies)|pages?|scripts?)";
const FILLER = `(?:(?:a|an|the|new|old|unused|deprecated|legacy|obsolete|public|private|helper|cli|command-line|called|named|${NOUN}) )*`;
/** Code in backticks, or a word that can only be code: a flag, a path, or a name of several words. */
const CODE =
  "(?:`[^`\\s]+`|--[a-z][\\w-]*|[\\w.-]*\\w(?:/[\\w.-]*\\w)+|\\w+(?:[_.]\\w+)+(?:\\(\\))?|[A-Za-z][a-z]+[A-Z]\\w*(?:\\(\\))?)";
const LIST = `${CODE}(?:(?:,|,? and) (?:the )?${CODE})*`;
const LEAD = "(?:(?:please|also|then|and|finally|first|next|let's|(?:we|you) (?:should|must|need to|want to)),? )*";

const anyCase = (words: string): string => words.replace(/\b[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
const ORDER = new RegExp(`^${anyCase(LEAD)}(${anyCase(ANY_VERB)}) ${FILLER}(${LIST})(?: ${NOUN})?(.*)$`);
const PASSIVE = new RegExp(
  `^${anyCase(FILLER)}(${LIST})(?: ${NOUN})? (?:should|must|needs? to|has to|have to) be (${ANY_VERB})\\b(.*)$`,
);
const NEW_NAME = new RegExp(`^ (?:to|as|->|→) (${CODE})`);
const FROM_FILE = /^ (?:from|in) `?([\w./-]+\.(?:pyi?|java|[cm]?[jt]sx?|go|rs|[ch]|cc|[ch]pp))`?$/;
const NEXT_CLAUSE = new RegExp(`(?:;|,? and(?: then)?|, then|,) (?=(?:${ANY_VERB}) )`);
/** An order under a condition, or one of several choices, is not owed. */
const HEDGE =
  /\b(if|unless|when|whenever|or|maybe|perhaps|optionally|could|might|later|eventually|future|follow-up|next (major|release))\b|\?$/i;
/** Sections in which orders are a reader's steps or rejected ideas. */
const ASIDE =
  /\b(reproduc\w*|repro|steps|workarounds?|alternatives?|non-goals?|out of scope|future|later|do not|don't|actual|current behaviou?r)\b/i;
const HEADING = /^\s*(#+\s.*|\*\*[^*]+\*\*:?|[^`]{1,60}:)\s*$/;

export function demandsIn(task: string): Demand[] {
  return [...sentencesOf(task)].flatMap(({ sentence, line }) => {
    if (HEDGE.test(sentence.replace(/`[^`]*`/g, ""))) return [];
    return sentence.split(NEXT_CLAUSE).flatMap((clause) => demandsOf(clause, sentence, line));
  });
}

function demandsOf(clause: string, sentence: string, line: number): Demand[] {
  const [order, passive] = [ORDER.exec(clause), PASSIVE.exec(clause)];
  const [word = "", list = "", rest = ""] = order ? order.slice(1) : [passive?.[2], passive?.[1], passive?.[3]];
  // "Added `a`" tells what someone did.
  if (order && /ed$/.test(word)) return [];
  const verb = (["add", "remove", "rename", "change"] as const).find((one) =>
    VERBS[one].split("|").includes(word.toLowerCase()),
  );
  const subjects = (list.match(new RegExp(CODE, "g")) ?? []).map(bare);
  if (verb === "rename") {
    const [newName, subject] = [NEW_NAME.exec(rest)?.[1], subjects.length === 1 ? subjects[0] : undefined];
    // A name that moves keeps its declaration, so only a path can be seen to have moved.
    if (!newName || !subject || (/^move/i.test(word) && !subject.includes("/"))) return [];
    return [{ verb, subject, newName: bare(newName), sentence, line }];
  }
  const file = verb === "remove" ? FROM_FILE.exec(rest)?.[1] : undefined;
  if (file) return subjects.map((subject) => ({ verb: "remove", subject, file, sentence, line }));
  // "Remove `a` from `b`" and "remove `a` calls" leave `a` itself standing, and "add `a` support" need not name it.
  const isWhole =
    verb === "remove"
      ? /^(\W*$|,? (and|as|since|because|entirely|completely|which)\b)/
      : /^(\W|$)(?!support|-?like|style)/;
  return verb && isWhole.test(rest) ? subjects.map((subject) => ({ verb, subject, sentence, line })) : [];
}

const bare = (code: string): string =>
  code
    .replace(/^`|`$/g, "")
    .replace(/\(.*$|=.*$/, "")
    .replace(/^\.\/|\/$/g, "");

/** The sentences outside code blocks, quotations, comments and asides. A paragraph's lines are joined. */
function* sentencesOf(task: string): Generator<{ sentence: string; line: number }> {
  const blank = (part: string) => part.replace(/[^\n]/g, "");
  const prose = task
    .replace(/\r/g, "")
    .replace(/^[ \t]*(```|~~~)[\s\S]*?(^[ \t]*\1|$(?![\s\S]))|<!--[\s\S]*?-->|^[ \t]*>.*/gm, blank);
  const paragraphs: { text: string; line: number }[] = [];
  let [isAside, continues] = [false, false];
  for (const [index, raw] of prose.split("\n").entries()) {
    const text = raw
      .replace(/^\s*(#+|[-*+]|\d+[.)])\s+(\[[ xX]\]\s+)?/, "")
      .replace(/\*\*/g, "")
      .trim();
    const [isHeading, last] = [HEADING.test(raw), paragraphs.at(-1)];
    if (isHeading) isAside = ASIDE.test(text.replace(/`[^`]*`/g, ""));
    if (text !== "" && !isAside) {
      if (continues && last && text === raw.trim()) last.text += ` ${text}`;
      else paragraphs.push({ text, line: index + 1 });
    }
    continues = text !== "" && !isHeading;
  }
  for (const { text, line } of paragraphs) {
    for (const sentence of text.replace(/\s+/g, " ").split(/(?<=[.!?]) /))
      yield { sentence: sentence.replace(/[.!]$/, ""), line };
  }
}
