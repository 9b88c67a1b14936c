export { applyHunks, HARNESS_FUZZ } from "./hunks.js";
export { type FilePatch, type Hunk, PatchError } from "./model.js";
export { applyPatch } from "./overlay.js";
export { parsePatch } from "./parse.js";
