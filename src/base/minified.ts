/** Code that is bundled or minified has lines far longer than anyone writes. */
const MINIFIED_LINE_LENGTH = 500;
const MINIFIED_BYTES = 20_000;

export const MINIFIED = "minified, so not parsed";

/** Such a script holds its own copy of whatever it uses. In another language, long lines are data among real code. */
export function isMinified(path: string, text: string): boolean {
  if (text.length < MINIFIED_BYTES || !/\.[cm]?[jt]sx?$/i.test(path)) return false;
  let lines = 1;
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) {
    lines += 1;
    if (lines * MINIFIED_LINE_LENGTH > text.length) return false;
  }
  return true;
}
