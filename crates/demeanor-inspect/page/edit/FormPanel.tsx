// The form of what is chosen: a state, a transition, or else the chart.

import type { ReactNode } from "react";
import { choose, toggleFold } from "../canvas/gestures";
import { useFindings } from "../canvas/nodes";
import { Input, oneOf } from "../Input";
import { Problems, Section } from "../notes";
import { childOf, covers, keysAt, keysOf, nameOf, parentOf, valueAt } from "../paths";
import { canEdit, page, select, update, usePage } from "../store";
import type { ChartFile, Schema } from "../types";
import { duplicate } from "./clipboard";
import { checkName, makeInitial, moveStates, removeSelection, reorder, startGroup, startState } from "./commands";
import { IconButton, Row } from "./fields";
import { KeysForm, NamesForm } from "./KeysForm";
import { record } from "./schema";
import { SourceNote, TOP, TransitionForm, Transitions } from "./transitions";

const TABLES = {
  params: "Parameters",
  events: "Events",
  consts: "Constants",
  clips: "Clips",
  cooldowns: "Cooldowns",
  templates: "Templates",
};

function without(keys: Record<string, Schema>, names: string[]): Record<string, Schema> {
  return Object.fromEntries(Object.entries(keys).filter(([key]) => !names.includes(key)));
}

export function FormPanel() {
  const [file, isEditable] = [usePage((it) => it.file), usePage(canEdit)];
  const [selected, transition] = [usePage((it) => it.selected), usePage((it) => it.transition)];
  const choices = usePage((it) => it.choices);
  if (!file) return null;
  const states = selected.filter((path) => file.states.some((it) => it.path === path));
  return (
    <aside id="form" aria-label="Form">
      <fieldset className="scroll" disabled={!isEditable}>
        {transition ? (
          <TransitionForm key={choices} file={file} transition={transition} />
        ) : states.length > 1 ? (
          <Section title={`${states.length} states`}>
            <Actions />
          </Section>
        ) : states.length > 0 ? (
          <StateForm key={states[0]} file={file} state={states[0]} />
        ) : (
          <ChartForm file={file} />
        )}
      </fieldset>
    </aside>
  );
}

function Actions({ children }: { children?: ReactNode }) {
  return (
    <div className="cluster small">
      {children}
      <button type="button" title="Put it in a new parent (G)" onClick={startGroup}>
        Group
      </button>
      <button type="button" title="Ctrl+D" onClick={duplicate}>
        Duplicate
      </button>
      <button type="button" className="danger" onClick={removeSelection}>
        Delete
      </button>
    </div>
  );
}

function rename(state: string, name: string): void {
  const problems = checkName(name);
  if (problems.length > 0) update({ notice: { problems } });
  else if (name !== nameOf(state)) moveStates([[state, childOf(parentOf(state), name)]]);
}

function StateForm({ file, state }: { file: ChartFile; state: string }) {
  const findings = useFindings(state);
  const isFolded = usePage((it) => it.folded.includes(state));
  const origin = file.states.find((it) => it.path === state)?.origin;
  const parents = file.states.map((it) => it.path).filter((it) => !covers(state, it));
  const nest = (text: string) => {
    const parent = text === TOP ? "" : text;
    if (parent !== parentOf(state)) moveStates([[state, childOf(parent, nameOf(state))]]);
  };
  const isParent = file.states.some((it) => parentOf(it.path) === state);
  return (
    <>
      <section>
        <div className="cluster">
          <button
            type="button"
            className="link"
            onClick={() => (parentOf(state) ? choose(parentOf(state)) : select([]))}
          >
            ‹ {nameOf(parentOf(state)) || "Chart"}
          </button>
          <span className="end">
            <IconButton label="Move earlier" onClick={() => reorder(-1)}>
              ↑
            </IconButton>
            <IconButton label="Move later" onClick={() => reorder(1)}>
              ↓
            </IconButton>
          </span>
        </div>
        <Input label="Name" className="heading" value={nameOf(state)} onEnter={(name) => rename(state, name.trim())} />
        {origin && valueAt(file.own, keysOf(state)) === undefined && (
          <SourceNote file={file} origin={origin} advice="Changing a key overrides it here." />
        )}
        <Problems problems={findings ?? []} />
        <div className="keys">
          <Row title="inside">
            <Input
              label="Inside"
              value={parentOf(state)}
              placeholder={TOP}
              suggest={oneOf(parents.map((it) => it || TOP))}
              onEnter={nest}
              picks
            />
          </Row>
        </div>
        <KeysForm
          path={keysOf(state)}
          keys={without(record("state").keys, ["states", "transitions", "defaults"])}
          whole={keysAt(file.whole, keysOf(state))}
          usual={["type", "clip", "enter"]}
        />
      </section>
      <Transitions file={file} state={state} title="Transitions, by priority" />
      <section>
        <Actions>
          <button type="button" title="I" onClick={() => makeInitial(state)}>
            Make initial
          </button>
          <button type="button" title="Shift+N" onClick={() => startState(state)}>
            Add inside
          </button>
          {isParent && (
            <button type="button" title="F" onClick={() => toggleFold(state)}>
              {isFolded ? "Unfold" : "Fold"}
            </button>
          )}
        </Actions>
      </section>
    </>
  );
}

function ChartForm({ file }: { file: ChartFile }) {
  const { keys } = record("chart");
  const findings = useFindings("");
  const events = usePage((it) => it.chart?.events)?.map((it) => it.name);
  // The rarer tables are there once the chart has one, and can be added until then.
  const tables = Object.entries(TABLES).filter(([table], at) => at < 4 || table in file.own || table in file.whole);
  return (
    <>
      <Section title="Chart">
        <Problems problems={findings ?? []} />
        <KeysForm
          path={[]}
          keys={without(keys, ["states", "transitions", "defaults", "$schema", ...tables.map(([table]) => table)])}
          whole={file.whole}
          usual={["name", "type"]}
        />
        {page().chart?.states.length === 2 && (
          <p className="dim">
            Double-click the canvas to add a state. Drag from the dot on a state to add a transition.
          </p>
        )}
      </Section>
      {tables.map(([table, title]) => (
        <Section key={table} title={title}>
          <NamesForm table={table} schema={keys[table]} known={table === "events" ? events : []} />
        </Section>
      ))}
      <Transitions file={file} state="" title="Transitions from any state" />
    </>
  );
}
