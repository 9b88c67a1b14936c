import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { BrowserContextOptions, Page } from "playwright-core";
import { onTestFinished, type TestContext } from "vitest";
import { findProgram, skipWithout } from "./programs.js";
import { scratchFolder } from "./repository.js";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const MAC_CHROME = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";

const findBrowser = () =>
  process.env.CHROME_PATH || findProgram(...NAMES) || (existsSync(MAC_CHROME) ? MAC_CHROME : undefined);

export interface OpenPage {
  page: Page;
  /** Script errors, console errors, dialogs, and requests for anything but a file. A sound page has none. */
  problems: string[];
}

/** Opens a page from a file, offline, in a browser that closes when the test ends. */
export async function openPage(
  context: TestContext,
  source: string | { file: string },
  options: BrowserContextOptions = {},
): Promise<OpenPage> {
  const executablePath = findBrowser() ?? skipWithout(context, "Chromium or Chrome (on the PATH, or in CHROME_PATH)");
  const file = typeof source === "string" ? join(scratchFolder(), "page.html") : source.file;
  if (typeof source === "string") writeFileSync(file, source);
  const { chromium } = await import("playwright-core");
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  onTestFinished(() => browser.close(), 60_000);
  const page = await browser.newPage({ offline: true, ...options });
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(`error: ${error.message}`));
  page.on("console", (message) => message.type() === "error" && problems.push(`console: ${message.text()}`));
  page.on("request", (request) => /^(file|data):/.test(request.url()) || problems.push(`request: ${request.url()}`));
  page.on("dialog", (dialog) => {
    problems.push(`dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  await page.goto(pathToFileURL(file).href);
  return { page, problems };
}
