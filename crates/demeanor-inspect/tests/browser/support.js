// Starts the real programs, and opens their page in Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const repository = resolve(import.meta.dirname, "../../../..");
const built = resolve(repository, process.env.CARGO_TARGET_DIR ?? "target", process.env.PROFILE ?? "debug");
export const demeanor = join(built, "demeanor");
export const game = join(built, "examples/game");
export const bevyGame = join(built, "examples/watched");
const charts = join(repository, "charts");

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking"] });
after(() => browser.close());

/** Runs a program until the test ends, and opens the address that it prints. */
export async function open(test, program, ...args) {
  const child = spawn(program, args);
  test.after(() => child.kill());
  const url = await new Promise((found, failed) => {
    let printed = "";
    const read = (chunk) => {
      printed += chunk;
      const address = printed.match(/(http:\S+)\n/);
      if (address) found(address[1]);
    };
    for (const stream of [child.stdout, child.stderr]) stream.on("data", read);
    child.on("close", () => failed(new Error(printed)));
  });
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(20_000);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  page.on("console", (message) => ["warning", "error"].includes(message.type()) && errors.push(message.text()));
  await page.goto(url);
  await page.locator(".leaf.active").first().waitFor();
  assert.deepEqual(errors, []);
  page.removeAllListeners("console");
  test.after(() => page.close().then(() => assert.deepEqual(errors, [])));
  return { page, url };
}

/** Writes files in a folder that goes when the test ends. A file without a text is only named. */
export function write(test, files) {
  const folder = mkdtempSync(join(tmpdir(), "demeanor-"));
  test.after(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) if (text) writeFileSync(join(folder, name), text);
  return { folder, file: join(folder, Object.keys(files)[0]) };
}

async function start(test, command, files) {
  const { folder, file } = write(test, typeof files === "string" ? { "chart.yaml": files } : files);
  return { file, folder, ...(await open(test, demeanor, command, file, "--no-open", "--port", "0")) };
}

export const play = (test, files) => start(test, "play", files);
export const edit = (test, files) => start(test, "edit", files);
export const example = (name) => readFileSync(join(charts, name), "utf8");

/** Waits for a file to have this text, or to match this pattern. */
export async function becomes(file, wanted) {
  const text = () => readFileSync(file, "utf8");
  const fits = () => (typeof wanted === "string" ? text() === wanted : wanted.test(text()));
  for (let tries = 0; tries < 400 && !fits(); tries++) await sleep(25);
  (typeof wanted === "string" ? assert.equal : assert.match)(text(), wanted);
}

export const state = (page, path) => page.locator("#canvas").getByRole("button", { name: path, exact: true });
export const isActive = (page, path) => state(page, path).and(page.locator(".active")).waitFor();
export const press = (page, name) =>
  page
    .locator("button:not(.transition)")
    .and(page.getByText(name, { exact: true }))
    .click();
export const shows = (page, area, text) => page.locator(area).getByText(text).first().waitFor();

export const field = (page, area, label) => page.locator(area).getByLabel(label, { exact: true });

export async function enter(page, area, label, text) {
  await field(page, area, label).fill(text);
  await page.keyboard.press("Enter");
}

export const set = (page, param, value) => enter(page, "#run", param, value);
export const choose = (page, path) => state(page, path).locator(".head .name").click();

/** Waits until the page has the answers to all its changes, and has laid the chart out. */
export async function settled(page) {
  await page.locator("#stage:not([aria-busy=true])").waitFor();
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

export async function drag(page, from, to) {
  await settled(page);
  await from.hover();
  const { x, y, width = 0, height = 0 } = to.boundingBox ? await to.boundingBox() : to;
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y + height / 2, { steps: 6 });
  await page.mouse.up();
}
