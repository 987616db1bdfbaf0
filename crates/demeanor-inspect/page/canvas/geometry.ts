// Points, rectangles and the lines between them.

import type { Pair, Positions } from "../types";
import type { Scene } from "./scene";

export interface Point {
  x: number;
  y: number;
}

export interface Rect extends Point {
  width: number;
  height: number;
}

/** Where each shape and each arrow's label is. */
export interface Arrangement {
  rects: Map<string, Rect>;
  /** A shape's from its parent's corner, and a label's from the middle of its arrow. */
  offsets: Positions;
  /** Arrows that have none are drawn as curves. */
  routes?: Map<string, Pair[]>;
}

export interface AutoLayout extends Arrangement {
  scene: Scene;
}

export const centre = (it: Rect): Point => ({ x: it.x + it.width / 2, y: it.y + it.height / 2 });
export const around = ({ x, y }: Point, [width, height]: Pair): Rect => ({
  x: x - width / 2,
  y: y - height / 2,
  width,
  height,
});
export const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value, low), high);

export function contains(rect: Rect, { x, y }: Point): boolean {
  return x >= rect.x && x <= rect.x + rect.width && y >= rect.y && y <= rect.y + rect.height;
}

export function overlap(a: Rect, b: Rect): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function union(rects: Rect[]): Rect {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of rects) {
    [left, top, right, bottom] = [
      Math.min(left, x),
      Math.min(top, y),
      Math.max(right, x + width),
      Math.max(bottom, y + height),
    ];
  }
  return rects.length > 0
    ? { x: left, y: top, width: right - left, height: bottom - top }
    : around({ x: 0, y: 0 }, [0, 0]);
}

/** A point on a rectangle's edge, and the direction in which a line leaves it. */
interface Port extends Point {
  out: Pair;
}

/** Where a line to a point leaves a rectangle. For a point inside it, the line goes inwards. */
function port(rect: Rect, to: Point): Port {
  const middle = centre(rect);
  const [dx, dy] = [to.x - middle.x, to.y - middle.y];
  const isSideways = Math.abs(dx) - rect.width / 2 > Math.abs(dy) - rect.height / 2;
  const [side, inwards] = [Math.sign(isSideways ? dx : dy) || 1, contains(rect, to) ? -1 : 1];
  const along = (offset: number, length: number) => 0.7 * clamp(offset, -length / 2, length / 2);
  return isSideways
    ? { x: middle.x + (side * rect.width) / 2, y: middle.y + along(dy, rect.height), out: [side * inwards, 0] }
    : { x: middle.x + along(dx, rect.width), y: middle.y + (side * rect.height) / 2, out: [0, side * inwards] };
}

/** The point that a label's offset counts from. */
export function midway(from: Rect, to: Rect): Point {
  const [a, b] = [port(from, centre(to)), port(to, centre(from))];
  return from === to ? { x: from.x + from.width, y: centre(from).y } : { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
}

export function offsetsOf(scene: Scene, rects: Map<string, Rect>): Positions {
  const offset = (to: Point, from: Point = { x: 0, y: 0 }): Pair => [
    Math.round(to.x - from.x),
    Math.round(to.y - from.y),
  ];
  const ofShapes = [...scene.shapes.values()].flatMap(({ key, parent }) => {
    const rect = rects.get(key);
    return rect ? [[key, offset(rect, rects.get(parent))]] : [];
  });
  const ofLabels = scene.arrows.flatMap((arrow) => {
    const [label, from, to] = [arrow.key, arrow.from, arrow.to].map((key) => rects.get(key));
    return label && from && to ? [[arrow.key, offset(centre(label), midway(from, to))]] : [];
  });
  return Object.fromEntries([...ofShapes, ...ofLabels]);
}

export interface Line {
  path: string;
  start: Point;
  end: Point;
  /** Of its tip, in degrees. */
  angle: number;
}

const CORNER = 8;
const pair = ({ x, y }: Point) => `${x.toFixed(1)} ${y.toFixed(1)}`;
const degrees = (x: number, y: number) => Math.round((Math.atan2(y, x) * 180) / Math.PI);
const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);

/** A line along a route, with round corners. */
export function along(route: Pair[]): Line | null {
  const points = route.map(([x, y]) => ({ x, y })).filter((it, at, all) => at === 0 || distance(it, all[at - 1]) > 0.5);
  if (points.length < 2) return null;
  const towards = (from: Point, to: Point) => {
    const share = Math.min(CORNER / distance(from, to), 0.5);
    return pair({ x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share });
  };
  const corners = points
    .slice(1, -1)
    .map((it, at) => `L${towards(it, points[at])}Q${pair(it)} ${towards(it, points[at + 2])}`);
  const [start, before, end] = [points[0], points[points.length - 2], points[points.length - 1]];
  return {
    path: `M${pair(start)}${corners.join("")}L${pair(end)}`,
    start,
    end,
    angle: degrees(end.x - before.x, end.y - before.y),
  };
}

/** A curve from one rectangle to another, through a point. */
export function curve(from: Rect, to: Rect, via: Point): Line {
  const [start, end] = [port(from, via), port(to, via)];
  if (from === to) {
    const [dx, dy] = [12 * Math.abs(start.out[1]), 10 * Math.abs(start.out[0])];
    [start.x, start.y, end.x, end.y] = [start.x - dx, start.y - dy, end.x + dx, end.y + dy];
  }
  const length = distance(start, end) || 1;
  const [dx, dy] = [(end.x - start.x) / length, (end.y - start.y) / length];
  const pull = (it: Port) => Math.min(distance(it, via) * 0.4, 90);
  const outside = (it: Port) => pair({ x: it.x + it.out[0] * pull(it), y: it.y + it.out[1] * pull(it) });
  const beside = (reach: number) => pair({ x: via.x + dx * reach, y: via.y + dy * reach });
  const path = `M${pair(start)}C${outside(start)} ${beside(-pull(start))} ${pair(via)}C${beside(pull(end))} ${outside(end)} ${pair(end)}`;
  return { path, start, end, angle: degrees(-end.out[0], -end.out[1]) };
}
