// A state's list of transitions, and the form of one.

import { choose } from "../canvas/gestures";
import { useFindings } from "../canvas/nodes";
import { Input, oneOf } from "../Input";
import { Note, Problems, Section } from "../notes";
import { isKeys, isOwn, keysAt, keysOf, listOf, nameOf } from "../paths";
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
  const when = [...CONDITIONS, "for", "before"].filter((key) => keys[key]).map((key) => `${key} ${words(keys[key])}`);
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
          return (
            <div key={position} className={`listed ${isOwn(path) ? "" : "inherited"}`}>
              <button type="button" className="plain mono" onClick={() => select([], { state, position })}>
                {summary(keysAt(file.whole, [...keysOf(state), "transitions", position]))}
              </button>
              {isOwn(path) && position > 0 && (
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

/** A new transition and a written one share their fields, so that typing goes on while it is written. */
export function TransitionForm({ file, transition }: { file: ChartFile; transition: TransitionRef }) {
  const { state } = transition;
  const target = usePage((it) => it.newTarget);
  const found = target === null ? findTransition(page(), transition) : undefined;
  const { keys } = record("transition");
  const written = (draft: Keys): Keys => {
    const all = filled({ to: target ? `/${target}` : "", ...draft });
    return Object.fromEntries(Object.keys(keys).flatMap((key) => (isKeys(all) && key in all ? [[key, all[key]]] : [])));
  };
  const isReady = (it: Keys) => CONDITIONS.some((key) => it[key]) && (it.do || it.to || it.pop);
  const add = (draft: Keys, isTrial: boolean) =>
    isReady(written(draft)) ? addTransition(state, written(draft), isTrial) : null;
  const fireAtOnce = async () => {
    const problems = await addTransition(state, written({}));
    if (problems.length > 0) update({ notice: { problems } });
  };
  return (
    <>
      <section>
        <div className="cluster">
          <button type="button" className="link" onClick={() => choose(state)}>
            ‹ {nameOf(state) || "Chart"}
          </button>
          {found && <Priority position={transition.position} />}
        </div>
        <h2>{found ? "Transition" : "New transition"}</h2>
        {found ? (
          <Source file={file} transition={transition} found={found} />
        ) : (
          <p className="dim lead">Say when it fires, with on, if or after.</p>
        )}
        <fieldset disabled={found ? !found.path : target === null}>
          <KeysForm
            path={found?.path ?? [""]}
            keys={keys}
            whole={target ? { to: target } : found && !found.path ? found.whole : {}}
            usual={USUAL}
            firstFocus={found ? undefined : "on"}
            submit={found ? undefined : add}
          />
        </fieldset>
      </section>
      <section>
        <div className="cluster small">
          {target && (
            <button type="button" onClick={fireAtOnce}>
              Fire at once
            </button>
          )}
          {found && !isOwn(found.path) && found.whole.id && (
            <button type="button" onClick={() => override(transition)}>
              Override
            </button>
          )}
          <button type="button" className={found ? "danger" : ""} onClick={removeSelection}>
            {found ? "Delete" : "Cancel"}
          </button>
        </div>
      </section>
    </>
  );
}

function Priority({ position }: { position: number }) {
  return (
    <>
      <span className="end dim">Priority {position + 1}</span>
      <span>
        <IconButton label="Raise priority" onClick={() => reorder(-1)}>
          ↑
        </IconButton>
        <IconButton label="Lower priority" onClick={() => reorder(1)}>
          ↓
        </IconButton>
      </span>
    </>
  );
}

interface SourceProps {
  file: ChartFile;
  transition: TransitionRef;
  found: NonNullable<ReturnType<typeof findTransition>>;
}

function Source({ file, transition: { state, position }, found }: SourceProps) {
  const findings = useFindings(state, position);
  const advice = [
    found.path && "A change here is for all states that use it.",
    found.whole.id ? "Override it to change it only here." : "To override it, first give it an `id` there.",
  ];
  return (
    <>
      {!isOwn(found.path) && <SourceNote file={file} origin={found.origin} advice={advice.filter(Boolean).join(" ")} />}
      <Problems problems={findings ?? []} />
      {isOwn(found.path) && (
        <div className="keys">
          <Row title="source">
            <Input
              label="Source"
              value={state || ANY}
              suggest={oneOf(file.states.map((it) => it.path || ANY))}
              onEnter={(it) => setSource(it === ANY ? "" : it)}
              picks
            />
          </Row>
        </div>
      )}
    </>
  );
}
