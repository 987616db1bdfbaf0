// What the pointer and the keys do on the canvas.

import type { PointerEvent as ReactPointerEvent } from "react";
import { change } from "../edit/changes";
import { moveStates } from "../edit/commands";
import { childOf, covers, nameOf, outermost, parentOf } from "../paths";
import { refresh } from "../poll";
import { page, select, update } from "../store";
import type { Pair, Positions } from "../types";
import { currentPositions, PADDING, type Placed, placed } from "./arrange";
import { camera } from "./camera";
import { centre, contains, type Point } from "./geometry";

/** The innermost state at a point, which is the root if no other is there. */
export function stateAt(point: Point, { rects }: Placed = placed(page()), except: string[] = []): string {
  const isThere = (key: string) => {
    const rect = rects.get(key);
    return rect && contains(rect, point) && !except.some((it) => covers(it, key));
  };
  return [...(page().scene?.shapes.values() ?? [])].findLast((it) => it.form === "state" && isThere(it.key))?.key ?? "";
}

export function toggleFold(state: string): void {
  update(({ folded }) => ({
    folded: folded.includes(state) ? folded.filter((it) => it !== state) : [...folded, state],
  }));
  refresh().catch(() => {});
}

/** Chooses a state or one of its transitions from outside the canvas, and brings it into view. */
export async function choose(state: string, position?: number | null): Promise<void> {
  select(state && position == null ? [state] : [], position == null ? null : { state, position });
  const { folded } = page();
  const open = folded.filter((it) => it === state || !covers(it, state));
  if (open.length < folded.length) await refresh({ folded: open }).catch(() => {});
  camera.reveal([state || "//any"], true);
}

export function selectTowards([dx, dy]: Pair): void {
  const { selected, scene } = page();
  const { rects } = placed(page());
  // A parent counts as its title, so that it can be told from what is in it.
  const pointOf = (key: string) => {
    const rect = rects.get(key);
    return rect && centre({ ...rect, height: scene?.shapes.get(key)?.size[1] ?? 0 });
  };
  const from = pointOf(selected[0]);
  if (!from) {
    camera.pan(60 * dx, 60 * dy);
    return;
  }
  const candidates = [...(scene?.shapes.values() ?? [])].flatMap(({ key, form }) => {
    const to = pointOf(key) ?? from;
    const [ahead, beside] = [(to.x - from.x) * dx + (to.y - from.y) * dy, (to.x - from.x) * dy + (to.y - from.y) * dx];
    return form === "state" && ahead > 0 ? [{ key, cost: ahead + 2 * Math.abs(beside) }] : [];
  });
  const next = candidates.sort((a, b) => a.cost - b.cost)[0];
  if (next) choose(next.key);
}

function moved(offsets: Positions, keys: string[], [dx, dy]: Pair): Positions {
  const own = keys.map((key) => [key, [Math.round(offsets[key][0] + dx), Math.round(offsets[key][1] + dy)]]);
  return { ...offsets, ...Object.fromEntries(own) };
}

export function nudge([dx, dy]: Pair): void {
  const keys = outermost(page().selected).filter((it) => page().scene?.shapes.has(it));
  if (keys.length === 0) return;
  const positions = moved(currentPositions(), keys, [20 * dx, 20 * dy]);
  update({ dragged: positions });
  change([], { positions });
}

/** A drag of states, of a mark or of a label. */
export class Drag {
  #before = placed(page());
  #offsets = currentPositions();
  #keys: string[];
  #states: string[];

  constructor(
    keys: string[],
    private start: Point,
  ) {
    this.#states = outermost(keys.filter((key) => page().scene?.shapes.get(key)?.form === "state"));
    this.#keys = this.#states.length > 0 ? this.#states : keys;
  }

  move(to: Point): void {
    const landing = stateAt(to, this.#before, this.#states);
    const nests = this.#states.length > 0 && landing !== stateAt(this.start, this.#before, this.#states);
    const dragged = moved(this.#offsets, this.#keys, [to.x - this.start.x, to.y - this.start.y]);
    update({ dragged, landing: nests ? landing : null });
  }

  /** A state that ends on another one, or outside its parent, goes there. */
  drop(): void {
    const { dragged, landing, scene } = page();
    if (!dragged) return;
    const nested = this.#states.filter((it) => landing !== null && parentOf(it) !== landing);
    const { corners } = placed(page());
    update({ landing: null });
    if (landing === null || nested.length === 0) {
      change([], { positions: dragged });
      return;
    }
    const [parent, outer] = [scene?.shapes.get(landing), corners.get(landing)];
    const offsets = nested.map((state) => {
      const corner = corners.get(state);
      const isFirst = parent?.children.length === 0 || !corner || !outer;
      return [
        state,
        isFirst
          ? [PADDING + 44, (parent?.size[1] ?? 0) + 12]
          : [corner.x - outer.x, corner.y - outer.y].map(Math.round),
      ];
    });
    const moves = nested.map((state): [string, string] => [state, childOf(landing, nameOf(state))]);
    moveStates(moves, { ...dragged, ...Object.fromEntries(offsets) });
  }
}

/** Draws a line from a point to the pointer, and says on which state it is let go. */
export function dragLink(event: ReactPointerEvent, from: Point, drop: (state: string) => void): void {
  if (event.button !== 0) return;
  event.stopPropagation();
  const stop = new AbortController();
  const listen = <K extends keyof WindowEventMap>(type: K, handle: (event: WindowEventMap[K]) => void) =>
    addEventListener(type, handle, { signal: stop.signal });
  const end = (lands: boolean) => {
    const { landing, link } = page();
    stop.abort();
    update({ link: null, landing: null });
    if (lands && link && landing !== null) drop(landing);
  };
  listen("pointermove", (now) => {
    const to = camera.pointAt(now);
    const hasMoved = page().link || Math.hypot(now.clientX - event.clientX, now.clientY - event.clientY) > 6;
    if (hasMoved) update({ link: { from, to }, landing: stateAt(to) });
  });
  listen("pointerup", () => {
    // One that ends on its own state would also count as a click, and choose that.
    const signal = AbortSignal.timeout(0);
    if (page().link) addEventListener("click", (it) => it.stopPropagation(), { capture: true, signal });
    end(true);
  });
  listen("pointercancel", () => end(false));
  listen("keydown", ({ key }) => key === "Escape" && end(false));
}
