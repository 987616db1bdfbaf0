// Asks the server for a view again and again, and for whatever that shows to have changed.

import { get, inTurn, sleep } from "./api";
import { fetchLayout } from "./canvas/layout";
import { fetchScene, firstFolds } from "./canvas/scene";
import { isSame, keysOf, listOf, valueAt } from "./paths";
import { type Page, page, update } from "./store";
import type { Chart, ChartFile, Problem, Schema, Value, View } from "./types";

const PAUSE_MS = 33;
const RETRY_MS = 1000;

/** A small chart's layout comes within this, so that nothing is seen to jump. */
const LAYOUT_MS = 50;
const SMALL = 150;

/** `fresh`, with the parts of `old` that are equal, so that React can tell what has changed. */
function share<T>(old: unknown, fresh: T): T {
  if (typeof old !== "object" || typeof fresh !== "object" || !old || !fresh) return fresh;
  const [before, after] = [old as Record<string, unknown>, fresh as Record<string, unknown>];
  const keys = Object.keys(after);
  for (const key of keys) if (Object.hasOwn(before, key)) after[key] = share(before[key], after[key]);
  const isEqual = keys.length === Object.keys(before).length && keys.every((key) => after[key] === before[key]);
  return isEqual && Array.isArray(old) === Array.isArray(fresh) ? (old as T) : fresh;
}

async function fetchView(): Promise<View> {
  const { past, selected, eventData, chart, view: old } = page();
  const why = selected.length === 1 ? selected[0] : null;
  const events = Object.entries(eventData).filter(([name]) => chart?.events.some((it) => it.name === name));
  const query = { ...past, why, data: why && JSON.stringify(Object.fromEntries(events)) };
  let view = await get<View>("view", query);
  // The machine takes a changed file in its next frame. Showing one without the other would flicker.
  for (let tries = 0; tries < 20 && view.isPlay && !past && view.file?.revision !== old?.file?.revision; tries++) {
    if (view.frame?.chart === view.file?.chart) break;
    await sleep(5);
    view = await get<View>("view", query);
  }
  return share(old, view);
}

async function fetchChart(view: View, folds: string[] | undefined): Promise<Partial<Page>> {
  const [old, { frame }] = [page(), view];
  if (!frame || (frame.chart === old.chart?.key && isSame(folds ?? old.folded, old.scene?.folded))) return {};
  const isOther = view.selected !== old.view?.selected || !old.chart;
  const chart = frame.chart === old.chart?.key ? old.chart : await get<Chart>("chart", { frame: frame.id });
  const folded = isOther ? firstFolds(chart) : (folds ?? old.folded);
  const scene = await fetchScene(chart, frame.id, folded);
  return { chart, scene, ...((isOther || folds) && { folded }), ...(isOther && { layout: null }) };
}

async function fetchChanges(view: View, folds: string[] | undefined): Promise<Partial<Page>> {
  const old = page();
  const isFileNew = view.file?.mayWrite && view.file.revision !== old.file?.revision;
  const [changes, file, schema] = await Promise.all([
    fetchChart(view, folds),
    isFileNew ? get<ChartFile>("file") : old.file,
    old.schema ?? (isFileNew ? get<Schema>("schema") : null),
  ]);
  return { ...changes, file, schema };
}

/** The chosen transition stays chosen when others come or go above it. */
function follow({ transition, newTarget, file: old }: Page, file?: ChartFile | null): Partial<Page> {
  if (!transition || newTarget !== null) return {};
  const [before, after] = [old, file].map((it) =>
    listOf(valueAt(it?.whole, [...keysOf(transition.state), "transitions"])),
  );
  const isIt = (it?: Value) => isSame(it, before[transition.position]);
  const position = isIt(after[transition.position]) ? transition.position : after.findIndex(isIt);
  if (position < 0) return before.length === after.length ? {} : { transition: null };
  return position === transition.position ? {} : { transition: { ...transition, position } };
}

const refreshes = inTurn();

/** `cause` is what an edit changes on the page once it is made. No other refresh shows the edit without it. */
export function refresh(cause: Partial<Page> | Promise<Partial<Page>> = {}): Promise<void> {
  return refreshes(async () => {
    const along = await cause;
    const { past: asked, view: old } = page();
    const view = await fetchView();
    const changes = { ...along, ...(await fetchChanges(view, along.folded)) };
    const { frame, playback } = view;
    if (changes.file !== page().file && !("transition" in along)) Object.assign(changes, follow(page(), changes.file));
    const next = { ...page(), ...changes };
    if (frame && next.scene && next.layout?.scene !== next.scene) {
      const layout = fetchLayout(next.scene, frame.id, next.file);
      const early =
        changes.scene && next.scene.shapes.size <= SMALL && (await Promise.race([layout, sleep(LAYOUT_MS)]));
      if (early) changes.layout = early;
      else layout.then((it) => it && it.scene === page().scene && update({ layout: it }));
    }
    // Positions shift as old frames are dropped, and ids do not.
    if (asked?.position !== undefined && page().past === asked && frame) changes.past = { frame: frame.id };
    // A game that does not pause is at least shown as it was.
    const isNewHit = playback.hit !== null && playback.hit !== old?.playback.hit;
    if (isNewHit && !playback.isHeeded) changes.past = { frame: playback.hit ?? undefined };
    update({ ...changes, view, trouble: null });
    if (frame && (changes.chart || view.file?.revision !== old?.file?.revision)) check(frame.id);
  });
}

const checks = inTurn();
let latestCheck = 0;

/** The checker may take longer than the next edit. */
function check(frame: number): void {
  const own = ++latestCheck;
  checks(async () => {
    const findings = own === latestCheck && (await get<Problem[]>("findings", { frame }));
    if (findings && own === latestCheck) update({ findings });
  }).catch(() => {});
}

export async function poll(): Promise<never> {
  for (;;) {
    try {
      await refresh();
      await sleep(PAUSE_MS);
    } catch (error) {
      const status = error instanceof Error ? error.cause : null;
      // The history has been cleared between two requests.
      if (status === 404) continue;
      console.warn(error);
      const trouble =
        status === 403 ? "The game has started again. Open its new address." : "Not connected. Trying again…";
      update({ trouble, past: null });
      await sleep(RETRY_MS);
    }
  }
}

/** Keeps a request open, which needs no timer. A browser slows those of a hidden tab, and the game would run on. */
export async function listen(): Promise<void> {
  while (!page().view?.isPlay) {
    await (page().view ? get("listen") : sleep(PAUSE_MS)).catch(() => sleep(RETRY_MS));
  }
}
