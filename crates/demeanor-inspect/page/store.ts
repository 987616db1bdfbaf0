// All that the page knows.

import { create } from "zustand";
import { send } from "./api";
import type { AutoLayout, Point } from "./canvas/geometry";
import type { Scene } from "./canvas/scene";
import type { Chart, ChartFile, Command, Origin, Positions, Problem, Schema, TransitionRef, View } from "./types";

export type Panel = "form" | "text" | "run";

export interface Page {
  view: View | null;
  /** Why there is no view. */
  trouble: string | null;
  chart: Chart | null;
  scene: Scene | null;
  layout: AutoLayout | null;
  findings: Problem[];
  file: ChartFile | null;
  schema: Schema | null;
  /** The frame that was scrubbed to, or null for the latest. */
  past: { frame?: number; position?: number } | null;
  /** The paths of states. */
  selected: string[];
  /** It may be one past the end of its list, while `newTarget` waits for a condition. */
  transition: TransitionRef | null;
  /** Counts the transitions that have been chosen. One keeps its form while it is written or moves. */
  choices: number;
  /** The empty path stands for a transition that goes nowhere. */
  newTarget: string | null;
  folded: string[];
  /** What is typed beside each event's button. */
  eventData: Record<string, Record<string, string>>;
  /** A new state that waits for its name. `around` are those that go inside it. */
  naming: { parent: string; at?: Point; around?: string[] } | null;
  /** The positions during a drag, and until the file has them. */
  dragged: Positions | null;
  /** The state that what is dragged would land on. */
  landing: string | null;
  link: { from: Point; to: Point } | null;
  notice: { problems: Problem[] } | { news: string } | null;
  /** The line that the text's panel was asked to show. */
  source: Origin | null;
  panels: Record<Panel, boolean>;
  isHelpShown: boolean;
  /** How many changes and layouts are on their way. */
  pending: number;
}

/** Below these widths, there is room for one panel, and for two. */
const NARROW = 1100;
const WIDE = 1700;

export const usePage = create<Page>(() => ({
  view: null,
  trouble: null,
  chart: null,
  scene: null,
  layout: null,
  findings: [],
  file: null,
  schema: null,
  past: null,
  selected: [],
  transition: null,
  choices: 0,
  newTarget: null,
  folded: [],
  eventData: {},
  naming: null,
  dragged: null,
  landing: null,
  link: null,
  notice: null,
  source: null,
  panels: { form: true, text: innerWidth >= WIDE, run: innerWidth >= NARROW },
  isHelpShown: false,
  pending: 0,
}));

export const page = usePage.getState;
export const update = usePage.setState;

export function whileBusy<T>(work: Promise<T>): Promise<T> {
  update({ pending: page().pending + 1 });
  return work.finally(() => update({ pending: page().pending - 1 }));
}

/** In a game, the page may follow a machine that runs some other chart. */
export function isEditor({ file, chart, view }: Page): boolean {
  if (!file || !chart) return false;
  const shares = () => chart.states.some(({ path }) => path && file.states.some((it) => it.path === path));
  return view?.isPlay || ((file.whole.name ?? null) === chart.name && shares());
}

export function canEdit(it: Page): boolean {
  return isEditor(it) && !it.file?.refusal;
}

export function select(states: string[], transition: TransitionRef | null = null): void {
  update({ selected: states, transition, choices: page().choices + 1, newTarget: null, source: null });
}

/** Opening one closes another where there is no room for both. */
export function showPanel(panel: Panel, isShown = true): void {
  const panels = innerWidth < NARROW && isShown ? { form: false, text: false, run: false } : { ...page().panels };
  panels[panel] = isShown;
  if (innerWidth < WIDE && panels.form && panels.text && panels.run) panels[panel === "run" ? "text" : "run"] = false;
  update({ panels });
}

matchMedia(`(width < ${NARROW}px)`).onchange = () => showPanel(page().panels.form ? "form" : "run");

/** In `play`, what is done in the past takes the machine back there. */
export function poke(command: Command): void {
  const { past, view } = page();
  const frame = past && view?.isPlay && command.do !== "restart" ? view.frame?.id : undefined;
  const isOfTime = ["run", "pause", "step"].includes(command.do);
  // biome-ignore lint/suspicious/noThenProperty: it is sent as JSON, and never awaited
  if (frame !== undefined) send({ do: "resume", frame, then: isOfTime ? null : command });
  if (frame === undefined || isOfTime) send(command);
  update({ past: null });
}

export function toggleRun(): void {
  poke({ do: page().view?.playback.isPaused ? "run" : "pause" });
}

export function lookAt(past: Page["past"]): void {
  const { view } = page();
  if (view?.isPlay && !view.playback.isPaused) send({ do: "pause" });
  update({ past });
}
