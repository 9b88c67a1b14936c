/** Hands the two indexed trees of a check to another thread. Both read the same filters, and the same output of git. */

import { type Content, ContentStore, needsGit } from "./contents.js";
import { Git } from "./git.js";
import { Tree, type TreeEntry } from "./tree.js";

/** The numbers that stand for each entry. Lists of plain numbers and strings cross much quicker than objects. */
const [STATE, IS_LINK, SIZE, SLAB, SLAB_AT, SLOTS, SPOOL, SPOOL_AT, FIELDS] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const STATES: readonly Content["state"][] = ["unread", "text", "binary", "skipped"];
const NONE = -1;

export interface PortableTrees {
  gitFolder: string | undefined;
  maxFileBytes: number;
  /** The entries of the head, and then those of the base that are otherwise. */
  headCount: number;
  paths: string;
  ids: string;
  files: string;
  numbers: Int32Array;
  /** What the head alone has. */
  added: string[];
  slabs: Int32Array[];
  oddities: Map<number, { problem: string | undefined; bytes: Uint8Array | undefined; text: string | undefined }>;
}

function numbering<T>(items: T[]): (item: T | undefined) => number {
  const numbers = new Map<T, number>();
  return (item) => {
    if (item === undefined) return NONE;
    if (!numbers.has(item)) numbers.set(item, items.push(item) - 1);
    return numbers.get(item) ?? NONE;
  };
}

export function toPortable(base: Tree, head: Tree): PortableTrees {
  const [paths, entries] = [[...head.entries.keys()], [...head.entries.values()]];
  base.entries.forEach((entry, path) => {
    const other = head.entries.get(path);
    if (other === entry || (other?.content === entry.content && other.isLink === entry.isLink)) return;
    paths.push(path);
    entries.push(entry);
  });
  const numbers = new Int32Array(FIELDS * entries.length);
  const portable: PortableTrees = {
    gitFolder: head.store.git?.folder,
    maxFileBytes: head.store.fileLimit,
    headCount: head.entries.size,
    paths: paths.join("\0"),
    ids: entries.map(({ content }) => content.id).join("\0"),
    files: entries.map(({ content }) => content.file).join("\0"),
    numbers,
    added: head.differingFrom(base).filter((path) => !base.has(path)),
    slabs: [],
    oddities: new Map(),
  };
  const slabNumber = numbering(portable.slabs);
  entries.forEach(({ content, isLink }, index) => {
    const { state, size, filter, spooled, problem, bytes, held } = content;
    const at = FIELDS * index;
    numbers[at + STATE] = STATES.indexOf(state);
    numbers[at + IS_LINK] = Number(isLink === true);
    numbers[at + SIZE] = Math.min(size, 2 ** 31 - 1);
    numbers[at + SLAB] = slabNumber(filter?.slab);
    numbers[at + SLAB_AT] = filter?.at ?? 0;
    numbers[at + SLOTS] = filter?.slots ?? 0;
    numbers[at + SPOOL] = spooled?.file ?? NONE;
    numbers[at + SPOOL_AT] = spooled?.at ?? 0;
    // A text that we have decoded is one that the rules will want, and copying it is quicker than asking git again.
    const text = typeof held === "string" && needsGit(content) ? held : undefined;
    if (problem || bytes || text) portable.oddities.set(index, { problem, bytes, text });
  });
  return portable;
}

export async function fromPortable(portable: PortableTrees): Promise<{ base: Tree; head: Tree }> {
  const { gitFolder, numbers, headCount, slabs, oddities } = portable;
  const store = new ContentStore(gitFolder === undefined ? undefined : new Git(gitFolder));
  store.setFileLimit(portable.maxFileBytes);
  const [paths, ids, files] = [portable.paths.split("\0"), portable.ids.split("\0"), portable.files.split("\0")];
  const inHead = new Map<string, TreeEntry>();
  const inBase = new Map<string, TreeEntry | undefined>(portable.added.map((path) => [path, undefined]));
  for (let index = 0, at = 0; at < numbers.length; index += 1, at += FIELDS) {
    const content = store.get(ids[index] as string);
    const slab = slabs[numbers[at + SLAB] as number];
    const file = numbers[at + SPOOL] as number;
    const oddity = oddities.get(index);
    content.state = STATES[numbers[at + STATE] as number] ?? "unread";
    content.size = numbers[at + SIZE] as number;
    content.file = files[index] || undefined;
    content.filter = slab && { slab, at: numbers[at + SLAB_AT] as number, slots: numbers[at + SLOTS] as number };
    content.spooled = file === NONE ? undefined : { file, at: numbers[at + SPOOL_AT] as number };
    content.problem = oddity?.problem;
    content.held = oddity?.text;
    content.bytes = oddity?.bytes && Buffer.from(oddity.bytes.buffer, oddity.bytes.byteOffset, oddity.bytes.length);
    (index < headCount ? inHead : inBase).set(paths[index] as string, { content, isLink: numbers[at + IS_LINK] === 1 });
  }
  const head = new Tree(inHead, store);
  const base = head.with(inBase);
  await Tree.load(head, base);
  return { base, head };
}
