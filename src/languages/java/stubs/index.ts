/**
 * The types of the JDK and of the common test libraries through which a repository's values most often pass. They are
 * written in a shorthand, one paragraph a type, which becomes Java when the type is first needed.
 *
 * - `boolean isEmpty|isBlank()` declares two methods. Parameters are types, parted by a comma and a space.
 * - `abstract` marks a method that an implementer must supply. Where there is one alone, a lambda stands for it.
 * - `~` lists every other member, up to Java 25. A method there takes anything, and what it gives is not known. Only a
 *   type with such a line is taken to lack what it does not list, so its header must name all of its supertypes.
 */

import type { Stubs } from "../../typing.js";
import { COLLECTIONS } from "./collections.js";
import { CONCURRENCY } from "./concurrency.js";
import { FUNCTIONS } from "./functions.js";
import { INPUT_OUTPUT } from "./input-output.js";
import { LANGUAGE } from "./language.js";
import { TESTING } from "./testing.js";
import { VALUES } from "./values.js";

const HEADER = /^(?:final )?(?:class|interface|enum) (\w+)/;
const MEMBER = /^(abstract )?(.*?)([\w|]+)(?:\((.*)\))?$/;

const isMethodName = (name: string) => /^[a-z]/.test(name);
const othersIn = (paragraph: string) => /^~(.*)/ms.exec(paragraph)?.[1]?.match(/\w+/g) ?? [];

function expandLine(line: string): string {
  if (/[{}]$/.test(line)) return line === "}" ? line : `public ${line}`;
  const [, isDuty, type, names = "", list] = MEMBER.exec(line) ?? [];
  const parameters = list?.split(", ").map((each, at) => each && `${each} p${at}`);
  const rest = parameters ? `(${parameters.join()})${isDuty ? ";" : "{}"}` : ";";
  return names.replace(/(\w+)\|?/g, (_, name) => `public ${type}${name}${rest}\n`);
}

function expand(paragraph: string): string {
  const [header = "", ...lines] = paragraph.replace(/\n~.*/s, "").split("\n");
  const others = othersIn(paragraph).filter(isMethodName);
  const members = [...lines, ...others.map((name) => `var ${name}(var...)`)].map(expandLine);
  return `public ${header.includes("{") ? header : `${header} {`}\n${members.join("")}}\n`;
}

const packages = Object.entries({
  ...LANGUAGE,
  ...COLLECTIONS,
  ...FUNCTIONS,
  ...CONCURRENCY,
  ...INPUT_OUTPUT,
  ...VALUES,
  ...TESTING,
}).map(([name, text]) => {
  const paragraphs = text.trim().split(/\n\n+/);
  return { name, types: paragraphs.map((paragraph) => [HEADER.exec(paragraph)?.[1] ?? "", paragraph] as const) };
});

const allTypes = packages.flatMap(({ name, types }) =>
  types.map(([type, paragraph]) => ({ type, fullName: `${name}.${type}`, paragraph })),
);

export const JAVA_STUBS: Stubs = {
  modules: Object.fromEntries(
    packages.map(({ name, types }) => [name, new Map(types.map(([type, text]) => [type, () => expand(text)]))]),
  ),
  prelude: ["java.lang"],
  whole: {
    ...Object.fromEntries(
      allTypes
        .filter(({ paragraph }) => paragraph.includes("\n~"))
        .map(({ fullName, paragraph }) => [
          fullName,
          othersIn(paragraph)
            .filter((name) => !isMethodName(name))
            .join(" "),
        ]),
    ),
    "java.util.Map.Entry": "",
  },
};

/** The standard classes that nothing can extend. */
export const FINAL_TYPES: ReadonlySet<string> = new Set(
  allTypes.filter(({ paragraph }) => paragraph.startsWith("final")).map(({ type }) => type),
);

/** The packages of the module `java.base` that have stubs. */
export const BASE_PACKAGES = packages.map(({ name }) => name).filter((name) => name.startsWith("java."));
