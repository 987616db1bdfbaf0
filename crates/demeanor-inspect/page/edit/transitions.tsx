// A state's list of transitions, and the form of one.

import { choose } from "../canvas/gestures";
import { useFindings } from "../canvas/nodes";
import { Input, oneOf } from "../Input";
import { Note, Problems, Section } from "../notes";
import { isKeys, keysAt, keysOf, listOf, nameOf } from "../paths";
import { page, select, showPanel, update, usePage } from "../store";
import type { ChartFile, Keys, Origin, TransitionRef, Value } from "../types";
import {
  addTransition,
  findTransition,
  moveInList,
  override,
  removeSelection,
  reorder,
  setSource,
  startTransition,
} from "./commands";
import { IconButton, Row } from "./fields";
import { KeysForm } from "./KeysForm";
import { filled, record } from "./schema";

export const TOP = "(the top level)";
const ANY = "(any state)";
const NOWHERE = "(nowhere: only run actions)";
const USUAL = ["on", "if", "after", "to", "do"];
const CONDITIONS = ["on", "if", "after", "every", "at"];

export function SourceNote({ file, origin, advice }: { file: ChartFile; origin: Origin; advice: string }) {
  const show = () => {
    update({ source: { ...origin } });
    showPanel("text");
  };
  const name = origin.file > 0 ? file.others[origin.file - 1]?.name.split("/").pop() : "a template";
  return (
    <Note kind="inherited" lines={[advice]}>
      It comes from{" "}
      <button type="button" className="link" onClick={show}>
        {name}, line {origin.line}
      </button>
    </Note>
  );
}

function summary(keys: Keys): string {
  const words = (value: Value | undefined) =>
    listOf(value)
      .map((it) => (isKeys(it) ? Object.keys(it)[0] : it))
      .join(", ");
  const when = CONDITIONS.filter((key) => keys[key]).map((key) => `${key} ${words(keys[key])}`);
  const target = words(keys.to ?? keys.push ?? listOf(keys.among).map((it) => words(isKeys(it) ? it.to : null)));
  return `${when.join(", ") || "always"} ${target ? `→ ${target}` : keys.pop ? "→ pop" : `/ ${words(keys.do)}`}`;
}

export function Transitions({ file, state, title }: { file: ChartFile; state: string; title: string }) {
  const transitions = file.states.find((it) => it.path === state)?.transitions ?? [];
  const targets = [...file.states.slice(1).map((it) => it.path), NOWHERE];
  const start = (target: string) =>
    targets.includes(target) && startTransition(state, target === NOWHERE ? "" : target);
  return (
    <Section title={title}>
      <div>
        {transitions.map(({ path }, position) => {
          const isOwn = path && path[0] !== "templates";
          return (
            <div key={position} className={`listed ${isOwn ? "" : "inherited"}`}>
              <button type="button" className="plain mono" onClick={() => select([], { state, position })}>
                {summary(keysAt(file.whole, [...keysOf(state), "transitions", position]))}
              </button>
              {isOwn && position > 0 && (
                <IconButton label={`Move transition ${position + 1} up`} onClick={() => moveInList(path, -1)}>
                  ↑
                </IconButton>
              )}
            </div>
          );
        })}
      </div>
      <Input
        label="Add a transition"
        className="adder"
        placeholder="+ Transition to…"
        value=""
        suggest={oneOf(targets)}
        onEnter={start}
        needsEnter
        picks
      />
    </Section>
  );
}

export function TransitionForm({ file, transition }: { file: ChartFile; transition: TransitionRef }) {
  const { state, position } = transition;
  const [target, findings] = [usePage((it) => it.newTarget), useFindings(state, position)];
  const { keys } = record("transition");
  const found = findTransition(page(), transition);
  const back = (
    <button type="button" className="link" onClick={() => choose(state)}>
      ‹ {nameOf(state) || "Chart"}
    </button>
  );
  if (target !== null) return <NewTransition state={state} target={target} back={back} />;
  if (!found) return <section>{back}</section>;

  const isOwn = found.path && found.path[0] !== "templates";
  const sources = file.states.map((it) => it.path || ANY);
  const advice = found.path
    ? "A change here is for all states that use it."
    : "Override it to change it for this chart.";
  return (
    <>
      <section>
        <div className="cluster">
          {back}
          <span className="end dim">Priority {position + 1}</span>
          <span>
            <IconButton label="Raise priority" onClick={() => reorder(-1)}>
              ↑
            </IconButton>
            <IconButton label="Lower priority" onClick={() => reorder(1)}>
              ↓
            </IconButton>
          </span>
        </div>
        <h2>Transition</h2>
        {!isOwn && <SourceNote file={file} origin={found.origin} advice={advice} />}
        <Problems problems={findings ?? []} />
        {isOwn && (
          <div className="keys">
            <Row title="source">
              <Input
                label="Source"
                value={state || ANY}
                suggest={oneOf(sources)}
                onEnter={(it) => setSource(it === ANY ? "" : it)}
                picks
              />
            </Row>
          </div>
        )}
        <fieldset disabled={!found.path}>
          <KeysForm path={found.path ?? [""]} keys={keys} whole={found.path ? {} : found.whole} usual={USUAL} />
        </fieldset>
      </section>
      <section>
        <div className="cluster small">
          {!isOwn && (
            <button
              type="button"
              title="Put a copy in this state, which goes first"
              onClick={() => override(transition)}
            >
              Override
            </button>
          )}
          <button type="button" className="danger" onClick={removeSelection}>
            Delete
          </button>
        </div>
      </section>
    </>
  );
}

function NewTransition({ state, target, back }: { state: string; target: string; back: React.ReactNode }) {
  const { keys } = record("transition");
  const whole: Keys = target ? { to: target } : {};
  const written = (draft: Keys): Keys => {
    const all = filled({ ...whole, ...draft });
    const pairs = Object.keys(keys).flatMap((key) => (isKeys(all) && key in all ? [[key, all[key]]] : []));
    return { ...Object.fromEntries(pairs), ...(target && !("to" in draft) && { to: `/${target}` }) };
  };
  const isReady = (it: Keys) => CONDITIONS.some((key) => it[key]) && (target || it.do || it.to || it.pop);
  const add = async () => {
    const problems = await addTransition(state, written({}));
    if (problems.length > 0) update({ notice: { problems } });
  };
  return (
    <section>
      <div className="cluster">{back}</div>
      <h2>New transition</h2>
      <p className="dim">Say when it fires: on an event, if a condition holds, or after a time.</p>
      <KeysForm
        path={[""]}
        keys={keys}
        whole={whole}
        usual={USUAL}
        firstFocus="on"
        submit={(draft, isTrial) => (isReady(written(draft)) ? addTransition(state, written(draft), isTrial) : null)}
      />
      <div className="cluster small">
        {target && (
          <button type="button" onClick={add}>
            Fire at once
          </button>
        )}
        <button type="button" onClick={() => select(state ? [state] : [])}>
          Cancel
        </button>
      </div>
    </section>
  );
}
