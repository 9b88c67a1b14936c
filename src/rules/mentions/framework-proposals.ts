/** Words the leftovers among the uses that frameworks make, for the rules about keys and about members. */

import { spellingsOf } from "../../artifacts/names/spellings.js";
import type { Span } from "../../base/text.js";
import { isKeyLoss } from "../../changes/framework-losses.js";
import type { FrameworkLeftover } from "../../graph/schema.js";
import type { Context, Proposal } from "../rule.js";

const kindOf = ({ loss }: FrameworkLeftover) => (loss && !isKeyLoss(loss) ? "code" : "key");

export function frameworkProposals(context: Context, kind: "key" | "code"): Proposal[] {
  return context.graph
    .frameworkLeftovers()
    .filter((leftover) => kindOf(leftover) === kind)
    .filter((leftover) => !isOnlyLikeKeptKey(leftover))
    .map((leftover) => {
      const { path, use, loss, cause } = leftover;
      const lines = context.head.tree.lines(path);
      const [name, newName] = namesOf(leftover);
      const isRecased = name.startsWith("/") && name.toLowerCase() === newName?.toLowerCase();
      const doubt = leftover.doubt ?? (isRecased ? "the router may ignore case" : undefined);
      const span = narrowed(use, lines?.slice(use) ?? "", name);
      const written = lines?.slice(span) ?? "";
      const text = loss && newName !== undefined && !use.failure ? respelled(written, name, newName) : undefined;
      return {
        path,
        span,
        cause,
        ...(use.failure ?? describe(leftover, written, text)),
        doubt: doubt === undefined ? undefined : { gate: "reachable", reason: doubt },
        optional: use.isOnlyIdle && cause.kind === "removed",
        weight: doubt === undefined ? 0.9 : 0.65,
        edit: text === undefined ? undefined : { span, text },
      };
    });
}

/** A key that kept its name under another holder is as right as it was, for a use that never named the holder. */
const isOnlyLikeKeptKey = ({ loss, doubt }: FrameworkLeftover): boolean =>
  !!doubt && !!loss && isKeyLoss(loss) && !loss.isRescoped && loss.after?.name === loss.before.name;

/** The old name and the new, as uses write them. */
function namesOf({ loss, cause }: FrameworkLeftover): [string, string | undefined] {
  if (loss && isKeyLoss(loss) && loss.before.space.label) return [cause.name, cause.newName];
  return [loss?.before.name ?? "", loss?.after?.name];
}

/** Of a URL, the part that changed. */
function narrowed({ start, end }: Span, written: string, name: string): Span {
  const at = name.startsWith("/") ? written.indexOf(name) : -1;
  return at < 0 ? { start, end } : { start: start + at, end: start + at + name.length };
}

function describe(leftover: FrameworkLeftover, written: string, replacement: string | undefined) {
  const { loss, cause } = leftover;
  const [name, newName] = namesOf(leftover);
  const help = replacement ? `write \`${replacement}\` here` : "remove this, or name what replaced it";
  if (!loss) return { message: `nothing declares \`${written}\``, help };
  const { before, after } = loss;
  if (isKeyLoss(loss) ? loss.before.into !== undefined : cause.name !== before.name || (after && !cause.newName))
    return { message: `\`${written}\` no longer resolves: the patch ${cause.summary}`, help };
  const subject = isKeyLoss(loss) ? `the ${loss.before.space.noun} \`${name}\`` : `\`${loss.before.qualifiedName}\``;
  return { message: after ? `${subject} was renamed to \`${newName}\`` : `${subject} was removed`, help };
}

/** What is written, with the new name in place of the old one and in the same style. */
function respelled(written: string, name: string, newName: string): string | undefined {
  if (name === newName || name === "") return undefined;
  for (const spelling of spellingsOf({ name, newName }, ["kebab", "camel", "pascal", "snake", "upper"])) {
    const pieces = written.split(spelling.name);
    if (pieces.length === 2) return pieces.join(spelling.newName);
  }
  return undefined;
}
