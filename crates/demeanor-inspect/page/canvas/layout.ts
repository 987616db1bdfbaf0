// Asks the server for the automatic layout.

import { post } from "../api";
import { page, whileBusy } from "../store";
import type { ChartFile, Pair } from "../types";
import { type AutoLayout, offsetsOf, type Rect } from "./geometry";
import type { Scene } from "./scene";

let asked: Scene | null = null;
let isBusy = false;

/** A large one takes seconds, so only one is asked for at a time. Null means that there is no new one. */
export async function fetchLayout(scene: Scene, frame: number, file: ChartFile | null): Promise<AutoLayout | null> {
  const positions = file?.positions ?? {};
  const families = [scene.top, ...[...scene.shapes.values()].map((it) => it.children)];
  const isNeeded = families.some(
    (family) => family.length > 0 && !family.some((it) => Object.hasOwn(positions, it.key)),
  );
  if (isBusy || asked === scene || !isNeeded) return null;
  [asked, isBusy] = [scene, true];
  type Sent = { shapes: Rect[]; arrows: { points: Pair[]; label: Rect | null }[] };
  const sent = await whileBusy(
    post<Sent | null>("layout", { frame, folded: scene.folded, aspect: aspect(file !== null) }),
  ).catch(() => null);
  isBusy = false;
  if (!sent) return null;
  const rects = new Map([...scene.shapes.values()].map((it) => [it.key, sent.shapes[it.number]]));
  const routes = new Map(scene.arrows.map((it, at) => [it.key, sent.arrows[at]?.points ?? []]));
  scene.arrows.forEach((it, at) => void (sent.arrows[at]?.label && rects.set(it.key, sent.arrows[at].label)));
  return { scene, rects, routes, offsets: offsetsOf(scene, rects) };
}

let firstAspect: number | undefined;

/** It stays as it was at first, so that neither an edit nor a panel turns the layout round. */
function aspect(isEditor: boolean): number {
  const panels = isEditor ? 640 + (page().panels.text ? 0.3 * innerWidth : 0) : 310;
  firstAspect ??= Math.max(innerWidth - panels, 400) / Math.max(innerHeight - 220, 300);
  return firstAspect;
}
