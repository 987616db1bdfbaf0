import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { choose, demeanor, example, isActive, play, press, set, shows, state } from "./support.js";

const DOOR = `params: { key: 0 }
states:
  shut: { transitions: [{ on: push, to: open }, { if: key > 2 and lucky(), to: locked }] }
  open: { transitions: [{ on: slam, to: broken }] }
  locked: { transitions: [{ on: push, to: shut }] }
  broken: { type: final }
`;

test("an event changes the state, and the transition is marked and logged", async (t) => {
  const { page } = await play(t, DOOR);
  await press(page, "push");
  await isActive(page, "open");
  await shows(page, ".taken", "push");
  await shows(page, "#log", /enter\s+open/);
});

test("a push shows what it suspends, a named value is chosen, and a changed base is taken up", async (t) => {
  const { page, folder, file } = await play(t, DOOR);
  const base = "params: { mood: { one-of: [calm, wild] } }\nstates: { shut: , ajar: , open: }\n";
  writeFileSync(join(folder, "base.yaml"), base);
  writeFileSync(file, "extends: base.yaml\ntransitions: [{ if: mood == wild and in(shut), push: ajar }]");
  await page.getByLabel("mood").selectOption("wild");
  await isActive(page, "ajar");
  await state(page, "shut").and(page.locator(".suspended")).waitFor();
  await page.getByLabel("mood").selectOption("calm");
  await press(page, "Pop");
  await shows(page, "#log", /resume\s+shut/);
  writeFileSync(join(folder, "base.yaml"), `${base}initial: opne`);
  await shows(page, "#alert", "base.yaml, line 3");
});

test("why follows the parameters and the guards", async (t) => {
  const { page } = await play(t, DOOR);
  await state(page, "locked").focus();
  await page.keyboard.press("Enter");
  await shows(page, "#why", "key > 2 is false with key = 0");
  await set(page, "key", "5");
  await shows(page, "#why", "lucky() is false");
  await page.getByLabel("lucky()").click();
  await shows(page, "#why", "Active for");
});

test("the past can be seen, resumed and exported", async (t) => {
  const { page, file, folder } = await play(t, DOOR);
  await press(page, "push");
  await isActive(page, "open");
  await press(page, "slam");
  await shows(page, "#status", "Finished");
  await page.locator("#scrub").focus();
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowRight");
  await shows(page, "#status", "In the past");
  await page
    .locator("#log")
    .getByText(/enter\s+shut/)
    .click();
  await isActive(page, "shut");

  await press(page, "Resume from here");
  await page.getByLabel("lucky()").click();
  await set(page, "key", "3");
  await isActive(page, "locked");
  assert.doesNotMatch(await page.locator("#log").innerText(), /open/);

  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Export script").click()]);
  await download.saveAs(join(folder, "run.script"));
  const replay = spawnSync(demeanor, ["run", file, "--json", "--script", join(folder, "run.script")], {
    encoding: "utf8",
  });
  assert.equal(replay.stderr, "");
  assert.deepEqual(JSON.parse(replay.stdout.trim().split("\n").at(-1)).active, ["locked"]);
});

test("a good edit keeps the state, and a broken one shows while the old chart runs on", async (t) => {
  const { page, file } = await play(t, DOOR);
  await press(page, "push");
  await isActive(page, "open");
  writeFileSync(file, `${DOOR}  spare:\n`);
  await shows(page, "#problems", "nothing leads to spare");
  await state(page, "spare").waitFor();
  await isActive(page, "open");

  writeFileSync(file, DOOR.replace("to: broken", "to: brokn"));
  await shows(page, "#alert", "Line 4: unknown state brokn");
  await press(page, "slam");
  await isActive(page, "broken");
  writeFileSync(file, DOOR);
  await page.locator("#alert").waitFor({ state: "hidden" });
});

test("a breakpoint pauses, a step takes one frame, and a tree and its clips are shown", async (t) => {
  const { page } = await play(t, example("boss.yaml"));
  await choose(page, "enraged/hunt");
  await page.getByLabel("Break on entry").click();
  await set(page, "dist", "20");
  await page.getByLabel("damage").fill("400");
  await press(page, "hit");
  await shows(page, "#status", "At a breakpoint");
  await shows(page, ".node.running", "task chase");
  await shows(page, ".node.failed", "sequence");
  await shows(page, ".node.failed", "if dist");
  await shows(page, "#clips", "Run");

  const frames = await page.locator("#scrub").inputValue();
  await press(page, "Step");
  await page.locator(`#scrub[max="${Number(frames) + 1}"]`).waitFor();
  await press(page, "Fail");
  await press(page, "Step");
  await isActive(page, "enraged/leap");
});

test("a blend's space shows its points and where its inputs stand", async (t) => {
  const points = "[{ at: [0, 0], clip: Idle }, { at: [2, 0], clip: Right }, { at: [0, 2], clip: Walk }]";
  const clip = `{ blend: [x, y], points: ${points} }`;
  const { page } = await play(t, `{ params: { x: 0.0, y: 0.0 }, states: { move: { clip: ${clip} } } }`);
  await set(page, "x", "2");
  await shows(page, "#blends", "x = 2.00, y = 0.00");
  assert.deepEqual(await page.locator("#blends .weighted").allTextContents(), ["Right"]);
  const [here, right] = [".here", ".weight"].map((it) => page.locator(`#blends ${it}`).first());
  assert.equal(await here.getAttribute("cx"), await right.getAttribute("cx"));
});

test("keys and clicks do what they seem to", async (t) => {
  const { page } = await play(t, DOOR);
  await press(page, "Restart");
  await press(page, "push");
  await isActive(page, "open");
  const place = await page.locator("#events").boundingBox();
  await choose(page, "locked");
  await shows(page, "#why", "key > 2");
  assert.deepEqual(await page.locator("#events").boundingBox(), place);

  await press(page, "Pause");
  await page.getByRole("button", { name: "Run", exact: true }).waitFor();
  const frames = Number(await page.locator("#scrub").getAttribute("max"));
  await page.keyboard.press(".");
  await page.locator(`#scrub[max="${frames + 1}"]`).waitFor();
  await page.keyboard.press("Space");
  await page.getByRole("button", { name: "Pause" }).waitFor();
  await shows(page, "#log", /event\s+push/);

  const key = page.getByLabel("key", { exact: true });
  await key.fill("9");
  await page.mouse.wheel(0, 200);
  await page.keyboard.press("Escape");
  assert.equal(await key.inputValue(), "0");
});

test("a number is shown and sent as it is, and a narrow page has its controls", async (t) => {
  const { page } = await play(
    t,
    "{ params: { a: 1.99999, b: 0.0 }, states: { x: { transitions: [{ if: b == 123456.5, to: y }] }, y: } }",
  );
  await page.setViewportSize({ width: 720, height: 900 });
  assert.equal(await page.getByLabel("a", { exact: true }).inputValue(), "1.99999");
  await choose(page, "y");
  for (const part of ["#params", "#why", ".leaf.active"]) {
    const { x, y, width, height } = await page.locator(part).boundingBox();
    assert.ok(x >= 0 && y >= 0 && x + width <= 720 && y + height <= 900, part);
  }
  await set(page, "b", "123456.5");
  await isActive(page, "y");
});

test("names stay text", async (t) => {
  const name = "<img src=x onerror=alert(1)>";
  const { page } = await play(
    t,
    JSON.stringify({
      params: { [name]: 1 },
      states: { [name]: { clip: name, transitions: [{ on: name, do: name }] } },
    }),
  );
  await page.locator("#events button").click();
  await shows(page, "#log", `do ${name}`);
  assert.equal(await page.locator("img").count(), 1);
});

test("a foreign Host or Origin is refused, and a busy port is named", async (t) => {
  const { url, file } = await play(t, DOOR);
  const { host, port } = new URL(url);
  const status = (headers) =>
    new Promise((done) => get(`${url}api/view`, { headers }, (it) => done(it.resume().statusCode)));
  const asked = [
    {},
    { origin: `http://${host}` },
    { host: `other.test:${port}` },
    { origin: "http://other.test" },
    { origin: "null" },
  ];
  assert.deepEqual(await Promise.all(asked.map(status)), [200, 200, 403, 403, 403]);

  const second = spawnSync(demeanor, ["play", file, "--no-open", "--port", port], { encoding: "utf8" });
  assert.equal(second.status, 1);
  assert.match(second.stderr, new RegExp(`port ${port} is in use`));
});
