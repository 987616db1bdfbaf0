// Times an edit and a drag at 500 states, and opening 5,000. See docs/benchmarks.md.

import { test } from "node:test";
import { choose, edit, field, settled, state } from "./support.js";

function chart(groups, size) {
  const lines = ["params: { x: 0.0 }", "states:"];
  for (let group = 0; group < groups; group++) {
    lines.push(`  g${group}:`, `    transitions: [{ on: next, to: g${(group + 1) % groups} }]`, "    states:");
    for (let at = 0; at < size; at++) {
      const [own, next] = [at, (at + 1) % size].map((it) => `s${group}_${it}`);
      lines.push(`      ${own}:`, `        transitions: [{ if: x > ${at}, after: 1s, to: ${next} }]`);
    }
  }
  return `${lines.join("\n")}\n`;
}

const share = (times, part) => Math.round(times.sort((a, b) => a - b)[Math.floor(times.length * part)]);

test("500 states", async (t) => {
  const { page } = await edit(t, chart(50, 9));
  await settled(page);
  await choose(page, "g0/s0_0");
  const edits = [];
  for (let turn = 0; turn < 15; turn++) {
    await field(page, "#form", "Name").fill(`name${turn}`);
    const shown = page.evaluateHandle((path) => {
      const time = Promise.withResolvers();
      const wait = ({ timeStamp }) => {
        const isThere = document.querySelector(`#canvas [aria-label="${path}"]`);
        requestAnimationFrame(() => (isThere ? time.resolve(performance.now() - timeStamp) : wait({ timeStamp })));
      };
      addEventListener("keydown", wait, { once: true });
      return time;
    }, `g0/name${turn}`);
    await shown.then(() => page.keyboard.press("Enter"));
    edits.push(await (await shown).evaluate((it) => it.promise));
    await settled(page);
  }
  t.diagnostic(`a rename shows after ${share(edits, 0.5)} ms, and at most ${share(edits, 0.99)} ms`);

  const { x, y } = await state(page, "g0/name14").boundingBox();
  await page.mouse.move(x + 20, y + 10);
  await page.mouse.down();
  const frames = page.evaluate(async () => {
    const times = [];
    while (times.length < 120) times.push(await new Promise(requestAnimationFrame));
    return times.slice(1).map((it, at) => it - times[at]);
  });
  await page.mouse.move(x + 220, y + 60, { steps: 120 });
  t.diagnostic(`a frame of a drag takes ${share(await frames, 0.5)} ms, and one in 20 ${share(await frames, 0.95)} ms`);
});

test("5,000 states", async (t) => {
  const start = performance.now();
  await edit(t, chart(100, 49));
  t.diagnostic(`the command has opened it after ${Math.round(performance.now() - start)} ms`);
});
