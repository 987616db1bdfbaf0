import { test } from "node:test";
import { game, isActive, open, press, set, shows, state } from "./support.js";

test("the page pokes a running game's machines, and follows one of a crowd", async (t) => {
  const { page } = await open(t, game);
  await set(page, "dist", "5");
  await isActive(page, "alive/rush");

  await page.getByLabel("Machine").selectOption("kettle");
  await press(page, "press");
  await isActive(page, "on");

  await page.getByLabel("Machine").selectOption("horde");
  await shows(page, "#crowd", "1,000 agents");
  await set(page, "Agent to follow", "500");
  await page.getByLabel("damage").fill("100");
  await press(page, "hit");
  await isActive(page, "dead");
  await shows(page, "#crowd", "999");
  await state(page, "alive/rush").click();
  await press(page, "Follow one");
  await isActive(page, "alive");
});
