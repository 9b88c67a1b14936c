/** The two questions that can be put to a workspace before any edit. */

import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, relative, resolve } from "node:path";
import { InputError } from "../model/errors.js";
import { withDeclared } from "../model/roles.js";
import { Scope } from "../review/scope.js";
import type { Workspace } from "../review/workspace.js";
import { type Brief, Briefing } from "./brief/brief.js";
import { type Impact, impactOf } from "./impact/impact.js";

/** A path may be absolute, or relative to `folder` or to the repository's root. */
export async function impactIn(workspace: Workspace, query: string, folder = workspace.source.root): Promise<Impact> {
  const { root } = workspace.source;
  const graph = await workspace.graph();
  const config = await workspace.config(graph.tree);
  const [, written = query, rest = ""] = /^(.{2,}?)(:.*)$/.exec(query) ?? [];
  const onDisk = resolve(folder, written);
  const isLocalPath =
    /[./\\]/.test(written) && (isAbsolute(written) || realpathSync(folder) !== root) && existsSync(onDisk);
  const target = isLocalPath ? `./${relative(root, realpathSync(onDisk))}${rest}` : query;
  return withDeclared(new Scope(config, graph.tree), () => impactOf(graph, target, config.limits.maxFilesPerName));
}

export async function briefIn(workspace: Workspace, task: string, pairs?: number): Promise<Brief> {
  if (task.trim() === "") throw new InputError("The task is empty, so there is nothing to brief on.");
  const graph = await workspace.graph();
  const config = await workspace.config(graph.tree);
  return withDeclared(new Scope(config, graph.tree), () => new Briefing(graph, task).write(config, pairs));
}
