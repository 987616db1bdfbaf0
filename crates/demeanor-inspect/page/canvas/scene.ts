// The shapes and arrows of the chart, under names that outlast an edit.

import { post } from "../api";
import type { Chart, Pair } from "../types";

export interface Row {
  text: string;
  transition: number | null;
}

export interface Shape {
  /** A state's path. A mark has that of its parent, then `//` and its form. */
  key: string;
  parent: string;
  number: number;
  form: "state" | "initial" | "any";
  title: string;
  rows: Row[];
  isRegion: boolean;
  /** Without what is inside it. */
  size: Pair;
  children: Shape[];
}

export interface Arrow {
  /** The keys of its ends, with `///` between them. */
  key: string;
  from: string;
  to: string;
  rows: Row[];
  transitions: number[];
  isForced: boolean;
  size: Pair;
}

export interface Scene {
  chart: Chart;
  folded: string[];
  /** A parent comes before what is in it. */
  shapes: Map<string, Shape>;
  top: Shape[];
  arrows: Arrow[];
}

type Numbered<T, K extends keyof T> = Omit<T, K> & Record<K, number>;

/** A chart with more states than this opens folded. */
const MOST_UNFOLDED = 600;

/** Folds all from the deepest level that still leaves few enough in view. */
export function firstFolds({ states }: Chart): string[] {
  if (states.length <= MOST_UNFOLDED) return [];
  const depths = states.map(({ path }) => path.split("/").length);
  let depth = 1;
  while (depths.filter((it) => it <= depth + 1).length <= MOST_UNFOLDED / 4) depth++;
  return states.filter((it, number) => it.path && it.end > number + 1 && depths[number] >= depth).map((it) => it.path);
}

export async function fetchScene(chart: Chart, frame: number, folded: string[]): Promise<Scene> {
  type Sent = { shapes: Numbered<Shape, "parent">[]; arrows: Numbered<Arrow, "from" | "to">[] };
  const sent = await post<Sent>("scene", { frame, folded });
  const [keys, shapes, top] = [chart.states.map((it) => it.path), new Map<string, Shape>(), [] as Shape[]];
  for (const it of sent.shapes) {
    keys[it.number] ??= `${keys[it.parent]}//${it.form}`;
    const shape = { ...it, key: keys[it.number], parent: keys[it.parent], children: [] };
    shapes.set(shape.key, shape);
    (shapes.get(shape.parent)?.children ?? top).push(shape);
  }
  const arrows = sent.arrows.map((it) => ({
    ...it,
    from: keys[it.from],
    to: keys[it.to],
    key: `${keys[it.from]}///${keys[it.to]}`,
  }));
  return { chart, folded, shapes, top, arrows };
}

/** Gives the key that a shape or an arrow has once a state has moved. */
export function movedKey(key: string, from: string, to: string): string {
  const ends = key.split(/(?<!\/)\/\/\/(?=[^/]|\/\/)/);
  return ends.map((it) => (`${it}/`.startsWith(`${from}/`) ? to + it.slice(from.length) : it)).join("///");
}
