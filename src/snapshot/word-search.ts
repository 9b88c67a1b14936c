/** Finds the files of one tree that hold a term. The word index names the candidates, and only those are read. */

import { append, countWhile, remember } from "../base/collections.js";
import { timed } from "../base/timings.js";
import type { Content } from "./content.js";
import type { ContentStore } from "./contents.js";

/** Candidates are read in batches, which bounds the memory of a search and lets it stop early. */
const SMALLEST_BATCH = 64;
const LARGEST_BATCH = 2048;

/** Gettext's tools rewrite its catalogues from the source, so no search reads them. They can be half of a tree's text. */
const CATALOGUE = /\.pot?$/;

interface Files {
  readonly paths: readonly string[];
  readonly store: ContentStore;
  contentOf(path: string): Content | undefined;
}

interface File {
  path: string;
  content: Content;
}

/** The tree that another was made from, and the only paths at which the two may differ. */
export interface Origin<T> {
  of: T;
  paths: ReadonlySet<string>;
}

const byPath = (a: File, b: File) => (a.path < b.path ? -1 : 1);

export class WordSearch {
  /** With an origin, only those that may differ from it. */
  private files: File[] = [];
  /** For each content, the places in `files` that have it. */
  private readonly places = new Map<string, number[]>();
  private readonly candidatesByTerm = new Map<string, readonly File[]>();
  private readonly holdersByTerm = new Map<string, readonly string[]>();
  private indexedAtLimit?: number;

  constructor(
    private readonly tree: Files,
    private readonly origin?: Origin<WordSearch>,
  ) {}

  /** The files that searches cover, in the order of their paths. */
  covered(): readonly File[] {
    this.index();
    return this.withInherited(this.files, (search) => search.covered());
  }

  index(): void {
    const { tree, origin } = this;
    if (this.indexedAtLimit === tree.store.fileLimit) return;
    this.indexedAtLimit = tree.store.fileLimit;
    origin?.of.index();
    for (const known of [this.places, this.candidatesByTerm, this.holdersByTerm]) known.clear();
    this.files = [];
    for (const path of origin ? [...origin.paths].sort() : tree.paths) {
      const content = CATALOGUE.test(path) ? undefined : tree.contentOf(path);
      if (content) append(this.places, content.id, this.files.push({ path, content }) - 1);
    }
    const contents = this.files.map(({ content }) => content);
    timed("indexing words", () => (origin ? tree.store.words.add(contents) : tree.store.index(contents)));
  }

  private withInherited(own: readonly File[], ask: (search: WordSearch) => readonly File[]): readonly File[] {
    const { origin } = this;
    if (!origin) return own;
    const inherited = ask(origin.of).filter(({ path }) => !origin.paths.has(path));
    return own.length === 0 ? inherited : inherited.concat(own).sort(byPath);
  }

  holders(term: string): readonly string[] {
    const candidates = this.candidates(term);
    return remember(this.holdersByTerm, term, () => this.holding(candidates, [term]));
  }

  someHolders(term: string, isWanted: (path: string) => boolean, limit?: number): string[] {
    return this.holding(this.candidates(term), [term], isWanted, limit);
  }

  holdersOfAll(terms: readonly string[], isWanted: (path: string) => boolean): string[] {
    return this.holding(this.candidates(terms.join(" ")), terms, isWanted);
  }

  candidatesFor(term: string, isWanted: (path: string) => boolean): string[] {
    return this.candidates(term).flatMap(({ path }) => (isWanted(path) ? path : []));
  }

  holdersAmong(paths: readonly string[], term: string): string[] {
    const candidates = this.candidates(term);
    const files = paths.flatMap((path) => {
      const content = this.tree.contentOf(path);
      const isCandidate =
        CATALOGUE.test(path) || candidates[countWhile(candidates, (file) => file.path < path)]?.path === path;
      return content && isCandidate ? { path, content } : [];
    });
    return this.holding(files, [term]);
  }

  private candidates(term: string): readonly File[] {
    this.index();
    return remember(this.candidatesByTerm, term, () => {
      const places: number[] = [];
      for (const id of this.tree.store.words.candidates(term))
        for (const place of this.places.get(id) ?? []) places.push(place);
      const own = places.sort((a, b) => a - b).map((place) => this.files[place] as File);
      return this.withInherited(own, (search) => search.candidates(term));
    });
  }

  private holding(
    files: readonly File[],
    terms: readonly string[],
    isWanted: (path: string) => boolean = () => true,
    limit = files.length,
  ): string[] {
    const { store } = this.tree;
    const found: string[] = [];
    for (let at = 0; at < files.length && found.length < limit; ) {
      const end = at + Math.min(LARGEST_BATCH, Math.max(SMALLEST_BATCH, limit, at));
      const batch = files.slice(at, end).filter(({ path }) => isWanted(path));
      store.expect(batch.map(({ content }) => content));
      for (const { path, content } of batch) {
        if (found.length < limit && terms.every((term) => store.words.mentions(content, term))) found.push(path);
      }
      at = end;
    }
    return found;
  }
}
