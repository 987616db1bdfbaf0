// What can be done to states and transitions, from the canvas, the form and the keyboard alike.

import { currentPositions, PADDING, placed } from "../canvas/arrange";
import type { Point } from "../canvas/geometry";
import { movedKey } from "../canvas/scene";
import { childOf, isOwn, isSame, keysAt, keysOf, listOf, nameOf, outermost, parentOf, valueAt } from "../paths";
import { type Page, page, select, showPanel, update } from "../store";
import type { Edit, Keys, Path, Positions, Problem, TransitionRef, Value } from "../types";
import { change } from "./changes";

export const LAST = Number.MAX_SAFE_INTEGER;

const refuse = (message: string, help?: string) => update({ notice: { problems: [{ isError: true, message, help }] } });
const isManual = () => Object.keys(page().file?.positions ?? {}).length > 0;

/** The children that the file itself has, in its order. An object would put names such as `2` first. */
function ownChildren(parent: string): string[] {
  const list = [...keysOf(parent), "states"];
  return (page().file?.spans ?? [])
    .filter(({ path }) => isSame(path.slice(0, -1), list))
    .map(({ path }) => String(path.at(-1)));
}

/** Asks for the name of a state, by default beside the chosen one. */
export function startState(parent = parentOf(page().selected[0] ?? ""), at?: Point): void {
  update({ naming: { parent, at } });
}

export function startGroup(): void {
  const around = outermost(page().selected);
  if (around.length > 0) update({ naming: { parent: parentOf(around[0]), around } });
}

export function checkName(name: string): Problem[] {
  return name.includes("/") ? [{ isError: true, message: "a state's name cannot have a `/` in it" }] : [];
}

export function addState(name: string, { parent, at, around }: NonNullable<Page["naming"]>): void {
  const [state, problems] = [childOf(parent, name), checkName(name)];
  if (problems.length > 0) {
    update({ notice: { problems } });
  } else if (around) {
    // It takes the place of the first, which may be the initial one.
    const position = ownChildren(parent).findIndex((it) => around.includes(childOf(parent, it)));
    const positions = isManual() ? { ...currentPositions(), [state]: [0, 0] as [number, number] } : undefined;
    const first: Edit = { edit: "add-state", state, position: position < 0 ? undefined : position };
    moveStates(
      around.map((it) => [it, childOf(state, nameOf(it))]),
      positions,
      [first],
      [state],
    );
  } else {
    const corner = placed(page()).corners.get(parent);
    const offset = at && corner && [Math.round(at.x - corner.x - PADDING), Math.round(at.y - corner.y - PADDING)];
    const positions = isManual()
      ? { ...currentPositions(), ...(offset && { [state]: offset as [number, number] }) }
      : undefined;
    const folded = page().folded.filter((it) => it !== parent);
    change([{ edit: "add-state", state }], { positions, along: { selected: [state], transition: null, folded } });
  }
}

/** Renames or nests states. All that the page keeps under their paths goes along. */
export function moveStates(
  moves: [string, string][],
  positions = isManual() ? currentPositions() : undefined,
  first: Edit[] = [],
  selected = moves.map(([, to]) => to),
): Promise<Problem[]> {
  const key = (old: string) => moves.reduce((key, [from, to]) => movedKey(key, from, to), old);
  const rekeyed = (all: Positions) =>
    Object.fromEntries(Object.entries(all).map(([old, offset]) => [key(old), offset]));
  const { layout, folded } = page();
  const edits = moves.map(([state, to]): Edit => ({ edit: "move-state", state, to }));
  const along = {
    selected,
    folded: folded.map(key),
    layout: layout && { ...layout, offsets: rekeyed(layout.offsets) },
    dragged: null,
  };
  return change([...first, ...edits], { positions: positions && rekeyed(positions), along });
}

export function makeInitial(state: string | undefined, parent = parentOf(state ?? "")): void {
  if (state) change([{ edit: "set", path: [...keysOf(parent), "initial", ...initialKey(parent)], value: `/${state}` }]);
}

/** Its long form has actions too. */
function initialKey(parent: string): Path {
  return valueAt(page().file?.own, [...keysOf(parent), "initial", "to"]) === undefined ? [] : ["to"];
}

/** Shows the form of a transition that is written once it has a condition. Without one it would fire at once. */
export function startTransition(state: string, target: string): void {
  select([], { state, position: LAST });
  update({ newTarget: target });
  showPanel("form");
}

export function addTransition(state: string, keys: Keys, isTrial = false): Promise<Problem[]> {
  const path = [...keysOf(state), "transitions"];
  const position = listOf(valueAt(page().file?.own, path)).length;
  return changeTransition([{ edit: "insert", path, position, value: keys }], [...path, position], isTrial, true);
}

/** Makes edits, and then chooses the transition that the file has at a path. */
async function changeTransition(edits: Edit[], path: Path, isTrial = false, isQuiet = false): Promise<Problem[]> {
  const { choices } = page();
  const errors = await change(edits, { isTrial, isQuiet });
  if (errors.length === 0 && !isTrial && page().choices === choices)
    update({ transition: transitionAt(path), newTarget: null });
  return errors;
}

export function transitionAt(path: Path): TransitionRef | null {
  for (const { path: state, transitions } of page().file?.states ?? []) {
    const position = transitions.findIndex((it) => isSame(it.path, path));
    if (position >= 0) return { state, position };
  }
  return null;
}

export function findTransition({ file }: Page, { state, position }: TransitionRef) {
  const found = file?.states.find((it) => it.path === state)?.transitions[position];
  return found && { ...found, whole: keysAt(file?.whole, [...keysOf(state), "transitions", position]) };
}

/** Where the chosen transition is written, if that is in a state of this file. */
function ownTransition(): Path | null {
  const { transition } = page();
  const path = transition && findTransition(page(), transition)?.path;
  if (isOwn(path)) return path;
  if (transition)
    refuse(
      "this transition comes from a base chart or a template",
      "change it there, or give it an `id` there and override it",
    );
  return null;
}

/** Puts a copy in the state's own list, which takes the place of the inherited one with its `id`. */
export function override(ref: TransitionRef): void {
  const path = [...keysOf(ref.state), "transitions"];
  const position = listOf(valueAt(page().file?.own, path)).length;
  const value = findTransition(page(), ref)?.whole ?? {};
  changeTransition([{ edit: "insert", path, position, value }], [...path, position]);
}

/** Makes the chosen transition lead to another state in place of `old`. */
export function repoint(old: string, state: string): void {
  const path = ownTransition();
  if (!path || old === state) return;
  const keys = keysAt(page().file?.own, path);
  const options = listOf(keys.among).map((_, at) => ["among", at, "to"]);
  const places = [["to"], ["push"], ...options].flatMap((place) => {
    const value = valueAt(keys, place);
    return Array.isArray(value) ? value.map((_, at) => [...place, at]) : value ? [place] : [];
  });
  const isOld = (value?: Value) => typeof value === "string" && `/${old}`.endsWith(value.replace(/^\/?/, "/"));
  const place = places.find((it) => isOld(valueAt(keys, it))) ?? places[0];
  if (place) change([{ edit: "set", path: [...path, ...place], value: `/${state}` }]);
}

export function setSource(state: string): void {
  const [path, list] = [ownTransition(), [...keysOf(state), "transitions"]];
  if (!path || state === page().transition?.state) return;
  const { own } = page().file ?? {};
  const from = listOf(valueAt(own, [...path, "from"]));
  if (from.length > 0) {
    refuse("this transition has a list of sources", "change its `from`");
    return;
  }
  const position = listOf(valueAt(own, list)).length;
  changeTransition([{ edit: "move-transition", path, to: state, position }], [...list, position]);
}

/** Moves the chosen transition in priority, or the chosen state among its siblings. */
export function reorder(step: number): void {
  const [path, state] = [ownTransition(), page().selected[0]];
  if (path) {
    moveInList(path, step, true);
  } else if (state) {
    const [siblings, name] = [ownChildren(parentOf(state)), nameOf(state)];
    const position = siblings.indexOf(name) + step;
    const { type, initial } = keysAt(page().file?.whole, keysOf(parentOf(state)));
    // The first state is the initial one, unless its parent names one.
    const losesInitial = Math.min(position, position - step) === 0 && type !== "parallel" && !initial;
    const path = [...keysOf(parentOf(state)), "initial"];
    const first = page().file?.states.find((it) => it.path && parentOf(it.path) === parentOf(state))?.path;
    const keep: Edit[] = losesInitial ? [{ edit: "set", path, value: `/${first}` }] : [];
    if (position >= 0 && position < siblings.length)
      change([...keep, { edit: "move-state", state, to: state, position }]);
  }
}

export function moveInList(path: Path, step: number, chooses = false): void {
  const [list, position] = [path.slice(0, -1), Number(path.at(-1)) + step];
  if (position < 0 || position >= listOf(valueAt(page().file?.own, list)).length) {
    refuse("it can only change places with this file's own transitions, and there is none on that side");
    return;
  }
  const to = list.filter((_, at) => at % 2 === 1).join("/");
  const edits: Edit[] = [{ edit: "move-transition", path, to, position }];
  if (chooses) changeTransition(edits, [...list, position]);
  else change(edits);
}

export function removeSelection(): void {
  const { selected, transition, newTarget, file } = page();
  const found = transition && findTransition(page(), transition);
  const along = { selected: [], transition: null };
  if (newTarget !== null) {
    select([]);
  } else if (transition && found?.whole.id && !isOwn(found.path)) {
    const path = [...keysOf(transition.state), "remove"];
    change([{ edit: "set", path, value: [...listOf(valueAt(file?.own, path)), found.whole.id] }], { along });
  } else if (transition) {
    const path = ownTransition();
    if (path) change([{ edit: "remove", path }], { along });
  } else if (selected.length > 0) {
    change(
      outermost(selected).map((state) => ({ edit: "remove-state", state })),
      { along },
    );
  }
}
