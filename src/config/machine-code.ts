/**
 * Machine code for the package's wasm files, which the build makes and V8 then loads in place of compiling them. Node
 * has no interface for this, so it takes V8's own functions, which exist only under a flag that the command line sets.
 * V8 refuses code from another version, other flags or another kind of processor. Then the wasm is compiled as usual.
 */

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { packageRoot } from "./package-root.js";

export const ENGINE = `${process.version}-${process.arch}`;

export const machineCodeFile = (wasm: string): string =>
  join(packageRoot(), "dist", "vendor", `${basename(wasm)}.${ENGINE}.code`);

export const machineCodeOf = (module: object): Uint8Array =>
  new Uint8Array(new Function("module", "return %SerializeWasmModule(module)")(module));

export function fromMachineCode(wasm: string, bytes: Uint8Array): object | undefined {
  try {
    const restore = new Function("code", "bytes", "return %DeserializeWasmModule(code, bytes)");
    const code = readFileSync(machineCodeFile(wasm));
    // A small file is read into a buffer that others share.
    return restore((code.buffer.byteLength === code.length ? code : new Uint8Array(code)).buffer, bytes);
  } catch {
    return undefined;
  }
}
