// The keyboard. One table both does the work and is the help.

import { useEffect, useRef } from "react";
import { camera } from "./canvas/camera";
import { nudge, selectTowards, toggleFold } from "./canvas/gestures";
import { redo, undo } from "./edit/changes";
import { copy, duplicate, paste } from "./edit/clipboard";
import { makeInitial, removeSelection, reorder, startGroup, startState } from "./edit/commands";
import { canEdit, isEditor, page, poke, select, showPanel, toggleRun, update, usePage } from "./store";
import type { Pair } from "./types";

interface Shortcut {
  keys: string[];
  /** In place of the keys, for the help. */
  label?: string;
  meaning: string;
  /** Whether it changes the file. */
  edits?: boolean;
  run?: (key: string) => void;
}

const DIRECTIONS: Record<string, Pair> = { Left: [-1, 0], Right: [1, 0], Up: [0, -1], Down: [0, 1] };
const arrows = (lead: string) => Object.keys(DIRECTIONS).map((it) => `${lead}Arrow${it}`);
const direction = (key: string) => DIRECTIONS[key.split("Arrow")[1]];
const ifHeeded = (run: () => void) => () => page().view?.playback.isHeeded && run();

function focusInForm(label: string): void {
  showPanel("form");
  requestAnimationFrame(() => document.querySelector<HTMLInputElement>(`#form input[aria-label="${label}"]`)?.select());
}

const SHORTCUTS: Shortcut[] = [
  { keys: [" "], label: "Space", meaning: "Pause or run", run: ifHeeded(toggleRun) },
  { keys: ["."], meaning: "Step one frame", run: ifHeeded(() => poke({ do: "step" })) },
  { keys: ["/"], meaning: "Search", run: () => document.getElementById("search")?.focus() },
  {
    keys: arrows(""),
    label: "Arrows",
    meaning: "Choose the next state, or pan",
    run: (it) => selectTowards(direction(it)),
  },
  { keys: ["+", "=", "-"], label: "+  −", meaning: "Zoom", run: (key) => camera.zoomBy(key === "-" ? 0.8 : 1.25) },
  { keys: ["0"], meaning: "Show all", run: () => camera.fit() },
  { keys: ["A"], meaning: "Show the active state", run: () => camera.showActive() },
  { keys: ["F"], meaning: "Fold or unfold", run: () => page().selected.forEach(toggleFold) },
  { keys: ["Escape"], meaning: "Choose nothing", run: () => select([]) },
  { keys: ["N"], meaning: "Add a state", edits: true, run: () => startState() },
  { keys: ["Shift+N"], meaning: "Add a state inside", edits: true, run: () => startState(page().selected[0]) },
  { keys: ["G"], meaning: "Put in a new parent", edits: true, run: startGroup },
  { keys: ["F2"], meaning: "Rename", edits: true, run: () => focusInForm("Name") },
  { keys: ["M"], meaning: "Move to another parent", edits: true, run: () => focusInForm("Inside") },
  { keys: ["T"], meaning: "Add a transition", edits: true, run: () => focusInForm("Add a transition") },
  { keys: ["I"], meaning: "Make it the initial state", edits: true, run: () => makeInitial(page().selected[0]) },
  { keys: arrows("Shift+"), label: "Shift+Arrows", meaning: "Move", edits: true, run: (it) => nudge(direction(it)) },
  {
    keys: ["Alt+ArrowUp", "Alt+ArrowDown"],
    label: "Alt+↑  Alt+↓",
    meaning: "Change the order or the priority",
    edits: true,
    run: (key) => reorder(direction(key)[1]),
  },
  { keys: ["Delete", "Backspace"], label: "Delete", meaning: "Delete", edits: true, run: removeSelection },
  { keys: [], label: "Ctrl+C  X  V", meaning: "Copy, cut and paste", edits: true },
  { keys: ["Ctrl+D"], meaning: "Duplicate", edits: true, run: duplicate },
  { keys: ["Ctrl+Z"], meaning: "Undo", edits: true, run: undo },
  { keys: ["Ctrl+Y", "Ctrl+Shift+Z"], label: "Ctrl+Y", meaning: "Redo", edits: true, run: redo },
  { keys: ["?"], meaning: "This list", run: () => update({ isHelpShown: true }) },
];

function nameOf({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  // A sign such as `?` has its Shift in it already.
  const hasShift = shiftKey && /^[a-z]/i.test(key);
  const lead = [(ctrlKey || metaKey) && "Ctrl+", altKey && "Alt+", hasShift && "Shift+"].filter(Boolean).join("");
  return lead + (key.length === 1 ? key.toUpperCase() : key);
}

const isIn = ({ target }: Event, selector: string) => target instanceof Element && target.closest(selector) !== null;
const TYPED_IN = "input:not([type=range], [type=checkbox]), .cm-editor, dialog";

function onKey(event: KeyboardEvent): void {
  const key = nameOf(event);
  // A field with nothing typed in it has nothing of its own to undo.
  const isFilesOwn = /^Ctrl\+(Shift\+)?[ZY]$/.test(key) && isIn(event, "input:not([data-dirty]), select");
  const isTaken =
    isIn(event, `${TYPED_IN}, select`) ||
    (key === " " && isIn(event, "button, summary, [type=checkbox]")) ||
    (key.includes("Arrow") && isIn(event, "[type=range]"));
  const shortcut = SHORTCUTS.find((it) => it.keys.includes(key));
  if (event.defaultPrevented || (isTaken && !isFilesOwn) || !shortcut || (shortcut.edits && !canEdit(page()))) return;
  event.preventDefault();
  shortcut.run?.(key);
}

function onClipboard(event: ClipboardEvent): void {
  if (isIn(event, TYPED_IN) || !canEdit(page()) || (event.type !== "paste" && getSelection()?.toString())) return;
  event.preventDefault();
  if (event.type === "paste") paste(event.clipboardData?.getData("text/plain") ?? "");
  else event.clipboardData?.setData("text/plain", copy());
  if (event.type === "cut") removeSelection();
}

export function listenToKeys(): void {
  addEventListener("keydown", onKey);
  for (const type of ["copy", "cut", "paste"] as const) document.addEventListener(type, onClipboard);

  // What the mouse has pressed gives the focus back, or Space would press it again.
  let wasMouse = false;
  const release = (selector: string) => (event: Event) => {
    const { activeElement } = document;
    if (wasMouse && isIn(event, selector) && activeElement instanceof HTMLElement && activeElement.matches(selector)) {
      activeElement.blur();
    }
  };
  for (const type of ["pointerdown", "keydown"]) {
    addEventListener(type, () => (wasMouse = type === "pointerdown"), true);
  }
  addEventListener("click", release("button:not(.grip), a, summary, [type=checkbox]"));
  addEventListener("change", release("select"));
}

export function Help() {
  const isShown = usePage((it) => it.isHelpShown);
  const hasEditor = usePage(isEditor);
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => (isShown ? dialog.current?.showModal() : undefined), [isShown]);
  return (
    <dialog ref={dialog} aria-label="Keys" closedby="any" onClose={() => update({ isHelpShown: false })}>
      <form method="dialog" className="cluster">
        <h2>Keys</h2>
        <button type="submit" className="end">
          Close
        </button>
      </form>
      {hasEditor && (
        <p className="dim">
          Double-click to add a state. Drag a state onto another to nest it. Drag from the dot on a state to add a
          transition. Shift and a drag chooses several.
        </p>
      )}
      <dl>
        {SHORTCUTS.filter((it) => isShown && (hasEditor || !it.edits)).map(({ keys, label, meaning }) => (
          <div key={meaning}>
            <dt className="mono">{label ?? keys[0]}</dt>
            <dd>{meaning}</dd>
          </div>
        ))}
      </dl>
    </dialog>
  );
}
