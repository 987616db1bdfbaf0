// What is in view.

import { type ReactFlowInstance, useViewport } from "@xyflow/react";
import { page } from "../store";
import { placed } from "./arrange";
import { centre, clamp, type Point, type Rect, union } from "./geometry";

/** Below this, labels can no longer be read. */
const LEGIBLE = 0.72;
export const ZOOMS = { least: 0.02, most: 3 };
/** With more things than this, only those in view are drawn. */
export const MOST_DRAWN = 150;
const NARROW = 560;
const MARGIN = { side: 20, top: 52 };

class Camera {
  flow: ReactFlowInstance | null = null;
  element: HTMLElement | null = null;
  /** When a person last moved it. Until then, it keeps the chart in view by itself. */
  movedAt: number | null = null;

  get #room(): Rect {
    const { clientWidth = 0, clientHeight = 0 } = this.element ?? {};
    const { side, top } = MARGIN;
    // A narrow canvas has its zoom buttons below.
    const bottom = clientWidth < NARROW ? top : side;
    return {
      x: side,
      y: top,
      width: Math.max(clientWidth - 2 * side, 1),
      height: Math.max(clientHeight - top - bottom, 1),
    };
  }

  get zoom(): number {
    return this.flow?.getZoom() ?? 1;
  }

  /** The point of the chart that is under one of the window. */
  pointAt({ clientX, clientY }: { clientX: number; clientY: number }): Point {
    return this.flow?.screenToFlowPosition({ x: clientX, y: clientY }) ?? { x: 0, y: 0 };
  }

  #zoomFor({ width, height }: Rect): number {
    return clamp(Math.min(this.#room.width / width, this.#room.height / height), ZOOMS.least, 1.15);
  }

  #centreOn(rect: Rect, zoom: number): void {
    const [there, here] = [centre(rect), centre(this.#room)];
    this.flow?.setViewport({ x: here.x - there.x * zoom, y: here.y - there.y * zoom, zoom });
  }

  fit(): void {
    const all = union([...placed(page()).rects.values()]);
    this.#centreOn(all, this.#zoomFor(all));
  }

  /** Shows all, or else as much around what matters as can be read. */
  frame(): void {
    const all = union([...placed(page()).rects.values()]);
    this.#centreOn(all, Math.max(this.#zoomFor(all), LEGIBLE));
    const keys = page().selected.length > 0 ? page().selected : activeLeaves();
    const rect = placed(page()).rects.get(keys[0]);
    if (!rect || this.#zoomFor(all) >= LEGIBLE) return;
    // As near to it as the chart's edges allow, so that no room is wasted.
    const [width, height] = [this.#room.width / LEGIBLE, this.#room.height / LEGIBLE];
    const along = (wanted: number, start: number, length: number, room: number) =>
      length <= room ? start + (length - room) / 2 : clamp(wanted - room / 2, start, start + length - room);
    const [x, y] = [along(centre(rect).x, all.x, all.width, width), along(centre(rect).y, all.y, all.height, height)];
    this.#centreOn({ x, y, width, height }, LEGIBLE);
    this.reveal(keys);
  }

  showActive(): void {
    const rects = activeLeaves().flatMap((key) => placed(page()).rects.get(key) ?? []);
    const all = this.#zoomFor(union(rects)) >= LEGIBLE ? union(rects) : rects[0];
    if (rects.length > 0) this.#centreOn(all, clamp(this.#zoomFor(all), LEGIBLE, Math.max(this.zoom, 0.9)));
  }

  /** Pans as little as it can to show some shapes, or the first if they do not fit together. What is sought goes to the middle. */
  reveal(keys: string[], isSought = false): void {
    const rects = keys.flatMap((key) => placed(page()).rects.get(key) ?? []);
    if (!this.flow || rects.length === 0) return;
    const { x, y, zoom } = this.flow.getViewport();
    const rect = this.#zoomFor(union(rects)) >= zoom ? union(rects) : rects[0];
    // Of one that is larger than the room, its start is shown, where its name is.
    const pan = (now: number, start: number, length: number, from: number, room: number) =>
      Math.max(Math.min(now, from + room - (start + length) * zoom), from - start * zoom);
    const room = this.#room;
    const wanted = {
      x: pan(x, rect.x, rect.width, room.x, room.width),
      y: pan(y, rect.y, rect.height, room.y, room.height),
    };
    const isOut = Math.hypot(wanted.x - x, wanted.y - y) > 1;
    if (isSought && (isOut || zoom < LEGIBLE)) {
      const near = Math.max(zoom, LEGIBLE);
      const [width, height] = [Math.min(rect.width, room.width / near), Math.min(rect.height, room.height / near)];
      this.#centreOn({ ...rect, width, height }, near);
    } else if (isOut) this.flow.setViewport({ ...wanted, zoom });
  }

  goTo({ x, y }: Point): void {
    this.movedAt = performance.now();
    this.flow?.setCenter(x, y, { zoom: this.zoom });
  }

  zoomBy(factor: number): void {
    this.movedAt = performance.now();
    this.flow?.zoomTo(this.zoom * factor);
  }

  pan(dx: number, dy: number): void {
    const { x, y, zoom } = this.flow?.getViewport() ?? { x: 0, y: 0, zoom: 1 };
    this.movedAt = performance.now();
    this.flow?.setViewport({ x: x - dx, y: y - dy, zoom });
  }
}

/** The innermost active states that are shown. */
export function activeLeaves(): string[] {
  const { view, scene } = page();
  const shapes = view?.frame?.active.map(([state]) => scene?.shapes.get(scene.chart.states[state]?.path)) ?? [];
  return shapes.flatMap((it) => (it?.children.length === 0 ? [it.key] : []));
}

export const camera = new Camera();

/** The part of the chart that is in view. */
export function useSight(): Rect {
  const { x, y, zoom } = useViewport();
  const { clientWidth: width = 0, clientHeight: height = 0 } = camera.element ?? {};
  return { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom };
}
