import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  becomes,
  choose,
  demeanor,
  drag,
  edit,
  enter,
  example,
  field,
  isActive,
  press,
  set,
  settled,
  shows,
  state,
} from "./support.js";

const DOOR = `# A door.
states:
  shut: # At first.
    transitions:
      - { on: push, to: open }
      - { on: kick, to: broken }
  open:
  broken:
`;

const run = (...args) => spawnSync(demeanor, args, { encoding: "utf8" });
const row = (page, text) => page.locator("#canvas .transition").filter({ hasText: text }).first();

async function fill(page, label, text) {
  await enter(page, "#form", label, text);
  await settled(page);
}

/** Picks a key from the menu, and gives it a value unless it is a switch. */
async function addKey(page, key, text, menu = field(page, "#form", "Add a key").first()) {
  await menu.selectOption(key);
  await (text ? fill(page, key, text) : settled(page));
}

async function name(page, text) {
  await page.getByLabel("New state").fill(text);
  await page.keyboard.press("Enter");
  await settled(page);
}

async function connect(page, from, to, keys) {
  await press(page, "Fit");
  await state(page, from).locator(".head").hover();
  await drag(page, state(page, from).locator(".port"), state(page, to).locator(".head .name"));
  for (const [key, text] of Object.entries(keys)) await fill(page, key, text);
}

test("the example enemy is built from nothing with the mouse, while it runs", async (t) => {
  const { page, file, folder } = await edit(t, { "enemy.yaml": null });
  await fill(page, "name", "enemy");
  for (const [param, type, value] of [
    ["dist", "float", "30"],
    ["hp", "int", "100"],
  ]) {
    await fill(page, "Add to params", param);
    await field(page, "#form", `Type of Value of ${param}`).selectOption(type);
    await settled(page);
    await fill(page, `Value of ${param}`, value);
  }
  await fill(page, "Add to events", "hit");
  await addKey(page, "data", null, field(page, "#form", "Add a key").nth(1));
  await fill(page, "Add to Value of hit data", "damage");
  await field(page, "#form", "Type of Value of hit data damage").selectOption("int");
  for (const [clip, length] of [
    ["Attack", "1s"],
    ["Die", "0.8s"],
  ]) {
    await fill(page, "Add to clips", clip);
    await addKey(page, "length", null, field(page, "#form", "Add a key").last());
    await fill(page, `Value of ${clip} length`, length);
    await addKey(page, "loop", null, field(page, "#form", "Add a key").last());
    await field(page, "#form", `Value of ${clip} loop`).click();
  }

  await choose(page, "idle");
  await fill(page, "clip", "Idle");
  await press(page, "Group");
  await name(page, "alive");
  await press(page, "Add state");
  await name(page, "dead");
  await field(page, "#form", "type").selectOption("final");
  await fill(page, "clip", "Die");
  await fill(page, "enter", "drop_loot");
  for (const [inner, clip] of [
    ["patrol", "Walk"],
    ["rush", "Run"],
    ["attack", "Attack"],
  ]) {
    await choose(page, "alive");
    await press(page, "Add inside");
    await name(page, inner);
    await fill(page, "clip", clip);
    if (inner === "rush") await fill(page, "enter", "shout");
  }
  await addKey(page, "fade", "0.1s");
  await addKey(page, "lock", "0.6s");
  await fill(page, "Add a transition", "nowhere");
  await fill(page, "after", "0.28s");
  await fill(page, "do", "strike");

  await connect(page, "alive", "dead", { if: "hp <= 0" });
  await addKey(page, "force");
  await choose(page, "alive");
  await fill(page, "Add a transition", "nowhere");
  await fill(page, "on", "hit");
  await fill(page, "do", "hp = hp - event.damage");
  await addKey(page, "listen");
  for (const [from, to, keys] of [
    ["idle", "rush", { if: "dist < 10" }],
    ["idle", "patrol", { after: "2s" }],
    ["patrol", "rush", { if: "dist < 10" }],
    ["patrol", "idle", { after: "3s" }],
    ["rush", "attack", { if: "dist < 2" }],
    ["rush", "idle", { if: "dist > 15" }],
    ["attack", "rush", { if: "dist > 3" }],
    ["attack", "attack", { after: "1s" }],
  ]) {
    await connect(page, `alive/${from}`, `alive/${to}`, keys);
  }
  await addKey(page, "reenter");

  const [built, model] = [readFileSync(file, "utf8"), example("enemy.yaml")];
  assert.equal(
    built.slice(built.indexOf("states:"), built.indexOf("  dead:")),
    model.slice(model.indexOf("states:"), model.indexOf("  dead:")),
  );
  writeFileSync(join(folder, "given.script"), example("enemy.script"));
  assert.equal(run("run", file, "--script", join(folder, "given.script")).status, 0);

  await set(page, "dist", "1");
  await isActive(page, "alive/attack");
  await field(page, "#run", "damage").fill("100");
  await page.locator("#events button").click();
  await isActive(page, "dead");
  await press(page, "Save as test");
  await shows(page, "#notice", "enemy.run-1.script");
  const tested = run("test", file);
  assert.equal(tested.status, 0, tested.stdout + tested.stderr);
});

test("a transition is re-pointed and reordered, a state is nested, and undo brings the bytes back", async (t) => {
  const { page, file } = await edit(t, DOOR.replaceAll("\n", "\r\n"));
  await row(page, "kick").click();
  await drag(page, page.locator(".end.target"), state(page, "open"));
  await becomes(file, /on: kick, to: open/);
  await page.getByLabel("Raise priority").click();
  await becomes(file, /kick.*\r\n.*push/);

  await press(page, "push");
  await drag(page, state(page, "open").locator(".head"), state(page, "broken"));
  await becomes(file, /broken:\r\n {4}states:\r\n {6}open:/);
  await isActive(page, "broken/open");
  assert.ok(existsSync(`${file}.layout`));

  for (let count = 0; count < 3; count++) await page.keyboard.press("Control+z");
  await becomes(file, DOOR.replaceAll("\n", "\r\n"));
  await isActive(page, "open");
  assert.ok(!existsSync(`${file}.layout`));
});

test("the keyboard finds, adds, links, copies, folds and deletes", async (t) => {
  const { page, file } = await edit(t, DOOR);
  const keys = async (...all) => {
    for (const it of all) {
      await (it.startsWith("'") ? page.keyboard.type(it.slice(1)) : page.keyboard.press(it));
      await settled(page);
    }
  };
  await keys("/", "'bro", "Enter", "Shift+N", "'splinter", "Enter", "t", "'shut", "Enter", "'mend", "Enter");
  await becomes(file, /splinter:\n +transitions:\n +- \{ on: mend, to: shut \}/);
  await keys("Escape", "/", "'shut", "Enter", "Control+c", "Control+v", "i");
  await becomes(file, /initial: shut-2\n[\s\S]*shut-2: # At first\./);
  await keys("/", "'broken", "Enter", "f");
  await state(page, "broken/splinter").waitFor({ state: "hidden" });
  await keys("Delete");
  await becomes(file, /events:\n {2}kick:\n {2}mend:/);
  assert.doesNotMatch(readFileSync(file, "utf8"), /broken/);
});

test("a form completes names and shows mistakes, and findings sit on the canvas", async (t) => {
  const { page, file } = await edit(t, `params: { strength: 0 }\n${DOOR}  attic:\n`);
  await state(page, "attic").locator(".badge").waitFor();
  await row(page, "kick").click();
  await field(page, "#form", "if").pressSequentially("stre");
  await page.getByRole("option", { name: "strength" }).click();
  await page.keyboard.type(" > weight");
  await shows(page, "#form", /unknown.*weight/);
  await press(page, "int");
  await becomes(file, /strength: 0, weight: 0[\s\S]*on: kick, if: strength > weight, to: broken/);
});

test("the text is typed in beside the canvas, and each follows the other's choice", async (t) => {
  const { page, file } = await edit(t, DOOR);
  await press(page, "Text");
  await page.locator(".cm-line", { hasText: "broken:" }).click();
  await state(page, "broken").and(page.locator(".selected")).waitFor();
  await page.keyboard.press("End");
  await page.keyboard.type(" { type: finl }");
  await shows(page, "#text", "not saved");
  assert.doesNotMatch(readFileSync(file, "utf8"), /finl/);
  for (let count = 0; count < 3; count++) await page.keyboard.press("ArrowLeft");
  await page.keyboard.type("a");
  await becomes(file, DOOR.replace("broken:", "broken: { type: final }"));

  await choose(page, "open");
  await shows(page, "#text .chosen", "open");
  writeFileSync(file, `${DOOR}  theirs:\n`);
  await shows(page, "#text", "theirs");
  await state(page, "theirs").waitFor();
});

test("a tree's nodes are added and dragged", async (t) => {
  const { page, file } = await edit(t, DOOR);
  await choose(page, "open");
  await addKey(page, "tree");
  await field(page, "#form", "Start the tree").selectOption("sequence");
  for (const [kind, label, text] of [
    ["task", "task 2", "creak"],
    ["wait", "wait 3", "1s"],
  ]) {
    await field(page, "#form", "Add to sequence 1").selectOption(kind);
    await fill(page, label, text);
  }
  await becomes(file, /sequence:[\s\S]*task: creak[\s\S]*wait: 1s/);
  await field(page, "#form", "Move wait 3").dragTo(field(page, "#form", "Move sequence 1"));
  await becomes(file, /sequence:[\s\S]*wait: 1s[\s\S]*task: creak/);
  await field(page, "#form", "Move wait 2").click();
  await page.keyboard.press("Delete");
  await becomes(file, /sequence:[^w]*task: creak/);
});

test("what a variant inherits is marked, overridden, and leads to its source", async (t) => {
  const { page, file } = await edit(t, {
    "gate.yaml": "extends: door.yaml\n",
    "door.yaml": DOOR.replace("on: push", "id: main, on: push"),
  });
  await state(page, "open").and(page.locator(".inherited")).waitFor();
  await choose(page, "shut");
  await press(page, "door.yaml, line 3");
  await shows(page, "#text", "At first.");
  await fill(page, "clip", "Shut");
  await row(page, "push").click();
  await press(page, "Override");
  await row(page, "kick").click();
  await shows(page, "#form", "first give it an id");
  await becomes(
    file,
    "extends: door.yaml\nstates:\n  shut:\n    clip: Shut\n    transitions:\n      - { id: main, on: push, to: open }\n",
  );
});

test("a table is looked at, and edited once it is saved as YAML", async (t) => {
  const { page, folder } = await edit(t, { "door.csv": "from,on,to\n关,推,开\n" });
  assert.equal(await page.getByText("Add state").count(), 0);
  await press(page, "Save as YAML");
  await press(page, "Add state");
  await name(page, "半开");
  await becomes(join(folder, "door.yaml"), /半开:/);
});

test("a chart of 5,000 states opens folded, and a search unfolds it", async (t) => {
  const family = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, at) => make(at)));
  const states = family(50, (outer) => [`g${outer}`, { states: family(99, (at) => [`s${outer}_${at}`, {}]) }]);
  const { page } = await edit(t, { "large.json": JSON.stringify({ states }, null, 1) });
  assert.ok((await page.locator(".state").count()) <= 50);
  await enter(page, "#tools", "Search", "s42_17");
  await state(page, "g42/s42_17").and(page.locator(".selected")).waitFor();
});

test("what is typed reaches its own transition, and is kept until it can be written", async (t) => {
  const { page, file } = await edit(t, `params: { hp: 1 }\n${DOOR}`);
  await connect(page, "open", "shut", {});
  await page.keyboard.type("slam");
  await field(page, "#form", "if").click();
  await becomes(file, /on: slam, to: shut/);
  await settled(page);
  await page.keyboard.type("hp > 5");
  writeFileSync(
    file,
    readFileSync(file, "utf8").replace("- { on: slam", "- { on: poke, to: broken }\n      - { on: slam"),
  );
  await row(page, "poke").waitFor();
  await page.keyboard.press("Enter");
  await becomes(file, /on: poke, to: broken.*\n.*on: slam, if: hp > 5, to: shut/);

  await fill(page, "if", "mana > 5");
  await choose(page, "broken");
  await shows(page, "#notice", "not in the file yet");
  await row(page, "slam").click();
  await press(page, "int");
  await becomes(file, /on: slam, if: mana > 5/);
});

test("a clip becomes a blend, the initial state outlasts a move, and a new run is a plain test", async (t) => {
  const { page, file, folder } = await edit(t, "params: { speed: 0.0 }\nstates:\n  a:\n  b:\n    clip: Walk\n");
  await choose(page, "b");
  await field(page, "#form", "Other forms of clip").selectOption("0");
  await addKey(page, "blend", null);
  await fill(page, "clip blend", "speed");
  await fill(page, "Add to clip points", "5");
  await fill(page, "clip points 5", "Run");
  await page.getByLabel("Move earlier").click();
  await becomes(file, /initial: a\nstates:\n {2}b:\n {4}clip: \{ blend: speed, points: \{ 0: Walk, 5: Run \} \}/);

  await press(page, "Restart");
  await set(page, "speed", "2");
  await shows(page, "#clock", /^0\.[5-9]|^[1-9]/);
  await press(page, "Save as test");
  await shows(page, "#notice", "run-1");
  assert.doesNotMatch(readFileSync(join(folder, "chart.run-1.script"), "utf8"), /load/);
  assert.equal(run("test", file).status, 0);
});
