// What the server gives and takes.

/** A value in a chart's file. Each scalar is text, so that `30.0` stays a float. */
export type Value = string | null | Value[] | Keys;
export type Keys = { [key: string]: Value | undefined };
export type Path = (string | number)[];
export type Pair = [number, number];
export type Positions = Record<string, Pair>;

export interface Variable {
  name: string;
  type: string;
  default: string;
  values: string[];
}

export interface Problem {
  isError: boolean;
  message: string;
  help?: string | null;
  state?: string | null;
  /** That of a transition in its state's list. */
  position?: number | null;
  file?: string | null;
  line?: number | null;
  column?: number;
  width?: number;
}

export interface State {
  name: string;
  path: string;
  parent: number | null;
  /** One past the last state inside it. */
  end: number;
  type: string | null;
  nodes: { depth: number; kind: string; value: string }[];
}

/** States and transitions go by their positions in these lists. */
export interface Chart {
  key: number;
  name: string | null;
  states: State[];
  transitions: { source: number; position: number; targets: number[] }[];
  events: { name: string; fields: Variable[] }[];
  params: Variable[];
  guards: string[];
  clips: string[];
  actions: string[];
  tasks: string[];
  tags: string[];
}

export interface Blend {
  state: number;
  /** One that is not finite is null. */
  inputs: [string, number | null][];
  points: { at: Pair; name: string; weight: number }[];
}

export interface LogEntry {
  frame: number;
  time: number;
  verb: string;
  subject: string;
}

/** The id and the position of the frame in which it begins, and the path of a leaf. */
export type LaneSpan = [number, number, string];

export interface Frame {
  id: number;
  position: number;
  frames: number;
  chart: number;
  time: number;
  /** The times of the first frame and the last. */
  span: Pair;
  isFinished: boolean;
  /** Each state, and its seconds so far. */
  active: Pair[];
  suspended: Pair[];
  params: string[];
  guards: boolean[];
  tasks: string[];
  /** A source and a target. */
  lastMove: Pair | null;
  /** Each transition, and how far its wait has come. */
  timers: Pair[];
  locks: Pair[];
  trees: [number, string[]][];
  why: { transition: string; obstacles: string[] }[] | null;
  clips: { layer: string; clip: number; weight: number }[];
  blends: Blend[];
  plot: [number, number[]][];
  lanes: [string, LaneSpan[]][];
  actions: number[];
  log: LogEntry[];
}

export interface View {
  names: string[];
  selected: string | null;
  isPlay: boolean;
  playback: { isPaused: boolean; speed: number; isHeeded: boolean; breakpoints: string[]; hit: number | null };
  census: { agents: number; counts: number[]; followed: number | null } | null;
  file: { revision: number; chart: number; errors: Problem[]; mayWrite: boolean } | null;
  failure: string | null;
  /** What the latest load or reload did not keep. */
  losses: string[];
  frame: Frame | null;
}

/** File 0 is the chart's own, and the others count from 1. */
export interface Origin {
  file: number;
  line: number | null;
}

export interface ChartFile {
  revision: number;
  name: string;
  text: string;
  canType: boolean;
  canConvert: boolean;
  /** Why the canvas and the forms cannot change it. */
  refusal: Problem | null;
  /** What the file itself says, and that with all that it inherits. */
  own: Keys;
  whole: Keys;
  states: { path: string; origin: Origin; transitions: { path: Path | null; origin: Origin }[] }[];
  spans: { path: Path; from: number; to: number }[];
  others: { name: string; text: string }[];
  positions: Positions;
  layoutProblem: Problem | null;
  canUndo: boolean;
  canRedo: boolean;
}

export type Edit =
  | { edit: "set"; path: Path; value: Value }
  | { edit: "remove" | "take-away"; path: Path }
  | { edit: "insert"; path: Path; position: number; value: Value }
  | { edit: "move-transition"; path: Path; to: string; position: number }
  | { edit: "add-state"; state: string; position?: number }
  | { edit: "move-state"; state: string; to: string; position?: number }
  | { edit: "remove-state"; state: string }
  | { edit: "rename"; path: Path; to: string }
  | { edit: "paste"; into: string; text: string };

export type Deed =
  | { do: "edit"; edits: Edit[]; positions?: Positions }
  | { do: "type"; text: string }
  | { do: "undo" | "redo" | "save-as-yaml" }
  | { do: "save-test"; frame: number };

export type Command = { do: string } & Record<string, unknown>;

export interface TransitionRef {
  state: string;
  position: number;
}

/** A part of the chart file's JSON Schema. */
export interface Schema {
  $ref?: string;
  anyOf?: Schema[];
  type?: string | string[];
  enum?: string[];
  pattern?: string;
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | false;
  description?: string;
  definitions?: Record<string, Schema>;
}
