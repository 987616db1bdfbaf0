// Places the shapes where someone has dragged them. A parent is as large as what is in it.

import { isEditor, type Page, page } from "../store";
import type { Pair, Positions } from "../types";
import { type Arrangement, around, centre, midway, overlap, type Point, type Rect, union } from "./geometry";
import type { Arrow, Scene, Shape } from "./scene";

export const PADDING = 16;
const GAP = 12;
/** Between shapes that nobody has placed, so that a label fits. */
const ROOM = 70;

export interface Placed extends Arrangement {
  /** The point that the offsets inside each shape count from. */
  corners: Map<string, Point>;
}

const shifted = (rect: Rect, [x, y]: Pair): Rect => ({ ...rect, x: rect.x + x, y: rect.y + y });

function arrange(scene: Scene, own: Positions, automatic: Positions, mayOverlap: boolean): Placed {
  const given = (all: Positions, key: string) => (Object.hasOwn(all, key) ? all[key] : undefined);
  const [offsets, boxes] = [new Map<string, Pair>(), new Map<string, Rect>()];
  const keys = new Set(scene.arrows.map((it) => it.key));
  const isManual = Object.keys(own).length > 0;
  const inner = new Map<string, Arrow[]>();
  for (const arrow of scene.arrows) {
    const [from, to] = [arrow.from, arrow.to].map((key) => scene.shapes.get(key)?.parent ?? "");
    if (from === to && arrow.rows.length > 0) inner.get(from)?.push(arrow) ?? inner.set(from, [arrow]);
  }

  const label = (arrow: Arrow, from: Rect, to: Rect): Rect => {
    const offset =
      given(isManual ? own : automatic, arrow.key) ?? aside(arrow, from, to, keys.has(`${arrow.to}///${arrow.from}`));
    const middle = midway(from, to);
    offsets.set(arrow.key, offset);
    return around({ x: middle.x + offset[0], y: middle.y + offset[1] }, arrow.size);
  };

  /** The box of a family, from its parent's corner. */
  const measure = (family: Shape[], parent: string, start: Pair): Rect => {
    for (const { key, size, children } of family) {
      const inside = children.length > 0 && measure(children, key, [PADDING, size[1] + GAP]);
      const [width, height] = size;
      boxes.set(key, inside ? enclose(inside, size) : { x: 0, y: 0, width, height });
    }
    const source = family.some((it) => given(own, it.key)) ? own : automatic;
    const rects = place(family, (key) => given(source, key), boxes, offsets, start);
    if (!mayOverlap) separate(rects, offsets);
    const labels = (inner.get(parent) ?? []).flatMap((arrow) => {
      const [from, to] = [rects.get(arrow.from), rects.get(arrow.to)];
      return from && to ? [label(arrow, from, to)] : [];
    });
    return union([...rects.values(), ...labels]);
  };
  measure(scene.top, "", [0, 0]);

  const [rects, corners] = [new Map<string, Rect>(), new Map([["", { x: 0, y: 0 }]])];
  for (const { key, parent } of scene.shapes.values()) {
    const [outer, offset, box] = [corners.get(parent), offsets.get(key), boxes.get(key)];
    if (!outer || !offset || !box) continue;
    const corner = { x: outer.x + offset[0], y: outer.y + offset[1] };
    corners.set(key, corner);
    rects.set(key, shifted(box, [corner.x, corner.y]));
  }
  for (const arrow of scene.arrows) {
    const [from, to] = [rects.get(arrow.from), rects.get(arrow.to)];
    if (from && to && arrow.rows.length > 0) rects.set(arrow.key, label(arrow, from, to));
  }
  return { rects, corners, offsets: Object.fromEntries(offsets) };
}

function enclose({ x, y, width, height }: Rect, head: Pair): Rect {
  const top = head[1] + GAP;
  return {
    x: x - PADDING,
    y: y - top,
    width: Math.max(width + 2 * PADDING, head[0] + 30),
    height: height + top + PADDING,
  };
}

/** The labels of two arrows that go opposite ways each keep to their right. */
function aside({ size }: Arrow, from: Rect, to: Rect, hasTwin: boolean): Pair {
  if (from === to) return [Math.round(size[0] / 2 + 30), 0];
  const [dx, dy] = [centre(to).x - centre(from).x, centre(to).y - centre(from).y];
  const reach = hasTwin ? 1 / (Math.hypot(dx, dy) || 1) : 0;
  return [Math.round(-dy * reach * (size[0] / 2 + 8)), Math.round(dx * reach * (size[1] / 2 + 8))];
}

/** Those that have no offset go in rows below the others. A mark goes before them. */
function place(
  family: Shape[],
  offsetOf: (key: string) => Pair | undefined,
  boxes: Map<string, Rect>,
  offsets: Map<string, Pair>,
  start: Pair,
): Map<string, Rect> {
  const rects = new Map<string, Rect>();
  const put = (key: string, offset: (box: Rect) => Pair) => {
    const box = boxes.get(key) ?? union([]);
    const rounded = offset(box).map(Math.round) as Pair;
    offsets.set(key, rounded);
    return rects.set(key, shifted(box, rounded)).get(key) ?? box;
  };
  const loose = family.filter(({ key }) => {
    const offset = offsetOf(key);
    return !(offset && put(key, () => offset));
  });
  const taken = rects.size > 0 ? union([...rects.values()]) : { x: start[0], y: start[1] - ROOM, width: 0, height: 0 };
  const [states, marks] = [true, false].map((isState) => loose.filter((it) => (it.form === "state") === isState));
  let [x, y, bottom] = [taken.x, taken.y + taken.height + ROOM, -Infinity];
  states.forEach(({ key }, at) => {
    if (at > 0 && at % Math.ceil(Math.sqrt(states.length)) === 0) [x, y] = [taken.x, bottom + ROOM];
    const rect = put(key, (box) => [x - box.x, y - box.y]);
    [x, bottom] = [x + rect.width + 2 * ROOM, Math.max(bottom, y + rect.height)];
  });
  for (const { key, form } of marks) {
    const first = rects.get(family.find((it) => it.form === "state")?.key ?? "") ?? taken;
    const all = union([...rects.values()]);
    put(key, (box) => (form === "initial" ? [first.x - 44, first.y + 9] : [all.x, all.y - box.height - ROOM]));
  }
  return rects;
}

/** A state that has grown pushes those below it down. */
function separate(rects: Map<string, Rect>, offsets: Map<string, Pair>): void {
  let above: Rect[] = [];
  for (const [key, rect] of [...rects].sort((a, b) => a[1].y - b[1].y)) {
    const [top, offset] = [rect.y, offsets.get(key) ?? [0, 0]];
    above = above.filter((it) => it.y + it.height > top).sort((a, b) => a.y - b.y);
    for (const it of above) {
      if (overlap(it, rect)) rect.y = it.y + it.height + 2 * GAP;
    }
    offsets.set(key, [offset[0], Math.round(offset[1] + rect.y - top)]);
    above.push(rect);
  }
}

const EMPTY: Placed = { rects: new Map(), corners: new Map(), offsets: {} };
const NOWHERE: Positions = {};
let last: { inputs: unknown[]; placed: Placed } | null = null;

/** The layout is automatic until someone drags. Until a new one has come, the last one places what it can. */
export function placed(it: Page): Placed {
  const { scene, layout, dragged, file } = it;
  const inputs = [scene, layout, dragged, file?.positions];
  if (!scene) return EMPTY;
  if (last?.inputs.every((input, at) => input === inputs[at])) return last.placed;
  const own = dragged ?? (file && isEditor(it) ? file.positions : NOWHERE);
  const isExact = layout?.scene === scene && Object.keys(own).length === 0;
  const placed = isExact
    ? { ...layout, corners: new Map<string, Point>([["", { x: 0, y: 0 }], ...layout.rects]) }
    : arrange(scene, own, layout?.offsets ?? NOWHERE, dragged !== null);
  last = { inputs, placed };
  return placed;
}

/** What is shown, and what is known of the states that are folded away. */
export function currentPositions(): Positions {
  const { file, folded } = page();
  const hidden = Object.entries(file?.positions ?? {}).filter(([key]) => folded.some((it) => key.includes(`${it}/`)));
  return { ...Object.fromEntries(hidden), ...placed(page()).offsets };
}
