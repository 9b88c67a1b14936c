import { differingPaths } from "../changes/files.js";
import type { Config } from "../config/config.js";
import { FactsStore } from "../facts/facts-store.js";
import { Graph } from "../graph/graph.js";
import type { Report } from "../model/report.js";
import { type Inputs, type Snapshots, Source } from "../snapshot/snapshots.js";
import type { Tree } from "../snapshot/tree.js";
import { type ReviewOptions, review } from "./review.js";
import { configFor, configOf } from "./settings.js";

export interface CheckOptions extends Inputs, ReviewOptions {
  /** A folder in the repository. By default the current one. */
  cwd?: string;
}

/** A repository that can be checked many times. Contents and facts stay warm, and the trees are read anew each time. */
export class Workspace {
  readonly source: Source;
  private readonly facts = new FactsStore();

  constructor(folder: string) {
    this.source = new Source(folder);
  }

  check(options: Inputs & ReviewOptions = {}): Promise<Report> {
    return this.review(this.source.snapshots(options), options);
  }

  async review(snapshots: Snapshots, options: ReviewOptions = {}): Promise<Report> {
    const { base, head, baseCommit } = snapshots;
    const { repository, store } = this.source;
    const config = await configFor(snapshots, options.configFrom);
    store.setFileLimit(config.limits.maxFileBytes);
    // An empty patch needs no search, which keeps a hook quick when nothing was edited.
    const needsTrees = options.task !== undefined || differingPaths(base, head).length > 0;
    if (needsTrees) await Promise.all([head.load().then(() => base.load()), this.facts.prepare([base, head])]);
    const history = repository && baseCommit ? { repository, baseCommit } : undefined;
    return review(snapshots, { facts: this.facts, config, history }, options);
  }

  /** A graph of a tree, by default of the files as they stand. */
  async graph(tree: Tree = this.source.current()): Promise<Graph> {
    this.source.store.setFileLimit((await this.config(tree)).limits.maxFileBytes);
    await Promise.all([tree.load(), this.facts.prepare([tree])]);
    return new Graph(tree, this.facts);
  }

  config(tree: Tree): Promise<Config> {
    return configOf(tree);
  }
}

/** Reports what a patch left out. It rejects with an `InputError` when the inputs cannot be checked. */
export async function check(options: CheckOptions = {}): Promise<Report> {
  return new Workspace(options.cwd ?? process.cwd()).check(options);
}
