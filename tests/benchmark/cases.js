// Reads the lists of public commits in ./commits.
import { posix } from "node:path";
import { fileURLToPath } from "node:url";
import { rowsOf, stop } from "./clones.js";

function listed(name) {
  const [{ version }, ...cases] = rowsOf(fileURLToPath(new URL(`commits/${name}.jsonl`, import.meta.url)));
  return version === 1 ? cases : stop(`The list of ${name} is of an unknown version.`);
}

const followersOf = (periphery) =>
  Object.entries(periphery).flatMap(([labels, folders]) => {
    const [role, cause] = labels.split(" ");
    return Object.entries(folders).flatMap(([folder, names]) =>
      names.map((name) => ({ path: posix.join(folder, name), role, cause })),
    );
  });

/** Each of `only` is a language, a repository's name or a case's id. None means every case. */
export function casesOf(only = []) {
  const isWanted = ({ id, repo, language }) =>
    only.length === 0 || [id, repo, repo.split("/")[1], language].some((name) => only.includes(name));
  const refactors = listed("refactors").filter(isWanted);
  const misses = listed("misses").filter(isWanted);
  if (refactors.length + misses.length === 0) stop(`No language, repository or case is called ${only.join(" or ")}.`);
  return { refactors: refactors.map((each) => ({ ...each, periphery: followersOf(each.periphery) })), misses };
}
