// Starts the real programs, and opens their page in Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

const repository = resolve(import.meta.dirname, "../../../..");
const built = resolve(repository, process.env.CARGO_TARGET_DIR ?? "target", "debug");
export const demeanor = join(built, "demeanor");
export const game = join(built, "examples/game");
export const charts = join(repository, "charts");

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking"] });
after(() => browser.close());

/** Runs a program until the test ends, and opens the address that it prints. */
export async function open(test, program, ...args) {
  const child = spawn(program, args);
  test.after(() => child.kill());
  const [printed] = await Promise.race([once(child.stdout, "data"), once(child.stderr, "data")]);
  let text = String(printed);
  while (!text.includes("\n")) text += await once(child.stderr, "data");
  const [url] = text.match(/http:\S+/);
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(20_000);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  page.on("console", (message) => ["warning", "error"].includes(message.type()) && errors.push(message.text()));
  await page.goto(url);
  await page.locator(".leaf.active").first().waitFor();
  assert.deepEqual(errors, []);
  test.after(() => page.close());
  return { page, url };
}

/** Plays a chart from a file that the test may change. */
export async function play(test, yaml) {
  const folder = mkdtempSync(join(tmpdir(), "demeanor-"));
  test.after(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "chart.yaml");
  writeFileSync(file, yaml);
  return { file, folder, ...(await open(test, demeanor, "play", file, "--no-open", "--port", "0")) };
}

export const state = (page, path) => page.locator("#canvas").getByRole("button", { name: path, exact: true });
export const isActive = (page, path) => state(page, path).and(page.locator(".active")).waitFor();
export const press = (page, name) =>
  page
    .locator("button")
    .and(page.getByText(name, { exact: true }))
    .click();
export const shows = (page, area, text) => page.locator(area).getByText(text).first().waitFor();

export async function set(page, param, value) {
  await page.getByLabel(param, { exact: true }).fill(value);
  await page.keyboard.press("Enter");
}
