import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  becomes,
  bevyGame,
  choose,
  enter,
  example,
  game,
  isActive,
  open,
  press,
  set,
  shows,
  write,
} from "./support.js";

test("the page pokes a running game's machines, and follows one of a crowd", async (t) => {
  const { page } = await open(t, game);
  assert.equal(await page.locator("#form").count(), 0);
  await set(page, "dist", "5");
  await isActive(page, "alive/rush");

  await page.getByLabel("Machine").selectOption("kettle");
  await press(page, "press");
  await isActive(page, "on");

  await page.getByLabel("Machine").selectOption("horde");
  await shows(page, "#crowd", "1,000 agents");
  await set(page, "Agent to follow", "5000");
  await shows(page, "#alert", "no agent 5000");
  await set(page, "Agent to follow", "500");
  await page.getByLabel("damage").fill("100");
  await press(page, "hit");
  await isActive(page, "dead");
  await shows(page, "#crowd", "999");
  await page.locator("#scrub").press("Home");
  await page.locator("#crowd").getByText("999").waitFor({ state: "hidden" });
  await press(page, "Back to now");
  await choose(page, "alive/rush");
  await press(page, "Follow one");
  await isActive(page, "alive");
});

test("a paused game stays so while the page's timers sleep", async (t) => {
  const { page, url } = await open(t, game);
  await press(page, "Pause");
  await page.getByRole("button", { name: "Run", exact: true }).waitFor();
  await page.evaluate(() => void Object.assign(globalThis, { setTimeout: () => 0 }));
  await sleep(4000);
  assert.ok((await (await fetch(`${url}api/view`)).json()).playback.isPaused);
});

test("a Bevy game that allows it is edited while it runs", async (t) => {
  const { file } = write(t, { "enemy.yaml": example("enemy.yaml") });
  const { page } = await open(t, bevyGame, file);
  await set(page, "dist", "5");
  await choose(page, "alive/rush");
  await enter(page, "#form", "Name", "charge");
  await becomes(file, /charge:\n {8}formerly: rush/);
  await isActive(page, "alive/charge");

  await press(page, "Pause");
  await page.getByLabel("damage").fill("100");
  await press(page, "hit");
  await isActive(page, "dead");
});
