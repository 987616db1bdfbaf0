// The paths of states, and those that lead through a file.

import type { Keys, Path, Value } from "./types";

export const parentOf = (state: string): string => state.slice(0, Math.max(state.lastIndexOf("/"), 0));
export const nameOf = (state: string): string => state.slice(state.lastIndexOf("/") + 1);
export const childOf = (parent: string, name: string): string => (parent ? `${parent}/${name}` : name);
export const covers = (outer: string, state: string): boolean => `${state}/`.startsWith(`${outer}/`);

/** Those that are not inside another. */
export function outermost(states: string[]): string[] {
  return states.filter((state) => !states.some((other) => other !== state && covers(other, state)));
}

export function keysOf(state: string): Path {
  return state ? state.split("/").flatMap((name) => ["states", name]) : [];
}

/** Whether a transition stands in the file by itself. One from another file has no path. */
export const isOwn = (path?: Path | null): path is Path => !!path && path[0] !== "templates";

export function isKeys(value: Value | undefined): value is Keys {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function valueAt(value: Value | undefined, path: Path): Value | undefined {
  const step = (it: Value | undefined, key: string | number) =>
    typeof it === "object" && it && Object.hasOwn(it, key) ? (it as Keys)[key] : undefined;
  return path.reduce(step, value);
}

export function keysAt(value: Value | undefined, path: Path): Keys {
  const found = valueAt(value, path);
  return isKeys(found) ? found : {};
}

/** A key that takes one value or a list. */
export function listOf(value: Value | undefined): Value[] {
  return Array.isArray(value) ? value : value == null ? [] : [value];
}

export function isSame(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}
