// The keys of one thing in the file. What is typed is checked at once, and written when the chart would load with it.

import { useEffect, useRef, useState } from "react";
import { inTurn, sleep } from "../api";
import { Input } from "../Input";
import { Problems } from "../notes";
import { isSame, keysAt } from "../paths";
import { page, update, usePage } from "../store";
import type { Edit, Keys, Path, Problem, Schema } from "../types";
import { change } from "./changes";
import { blank, type Change, Field, firstValue, KeyMenu, NameAdder, Row } from "./fields";
import { filled, formsOf, hasBlanks } from "./schema";

const CHECKS_AFTER_MS = 200;

type Submit = (draft: Keys, isTrial: boolean) => Promise<Problem[]> | null;

/** What was left unwritten in each form, until that is shown again. */
const leftDrafts = new Map<string, Keys>();
const UNWRITTEN: Problem = { isError: false, message: "what you typed there is not in the file yet" };

/** Keeps the keys that are changed and not yet written. `submit` gives null if they come to nothing yet. */
function useDraft(name: string, submit: Submit) {
  const [draft, setDraft] = useState<Keys>(leftDrafts.get(name) ?? {});
  const [problems, setProblems] = useState<Problem[]>([]);
  const [added, setAdded] = useState<string | null>(null);
  const now = useRef({ draft, name, submit, turns: inTurn(), timer: 0 }).current;
  Object.assign(now, { name, submit });

  // One write may change where the next one goes, so each waits for the form to have followed.
  const send = (isTrial: boolean) =>
    now.turns(async () => {
      const sent = now.draft;
      const errors = await now.submit(sent, isTrial);
      setProblems(errors ?? []);
      if (isTrial || !errors) return;
      // What has been changed again stays, and so do fields that are still blank. A removal that is refused does not.
      const stays = ([key, it]: [string, Keys[string]]) =>
        !(key in sent) || sent[key] !== it || (errors.length > 0 ? it !== undefined : hasBlanks(it));
      now.draft = Object.fromEntries(Object.entries(now.draft).filter(stays));
      setDraft(now.draft);
      await sleep(0);
    });
  useEffect(() => {
    if (leftDrafts.delete(now.name)) send(true);
    return () =>
      void now.turns(async () => {
        const errors = await now.submit(now.draft, true);
        if (!errors?.length) return;
        leftDrafts.set(now.name, now.draft);
        update({ notice: { problems: [UNWRITTEN, ...errors] } });
      });
  }, []);
  const set =
    (key: string): Change =>
    (value, isTyping) => {
      now.draft = { ...now.draft, [key]: value };
      setDraft(now.draft);
      clearTimeout(now.timer);
      if (isTyping) now.timer = setTimeout(() => send(true), CHECKS_AFTER_MS);
      else send(false);
    };
  const add = (key: string, value: Keys[string]) => {
    setAdded(key);
    set(key)(value);
  };
  return { draft, problems, added, set, add, retry: () => send(false) };
}

/** `emptied` is what a name keeps when its value is blank. A key just goes. */
function editsFor(draft: Keys, path: Path, own: Keys, whole: Keys, emptied?: null): Edit[] {
  return Object.entries(draft).flatMap(([key, typed]): Edit[] => {
    const [value, at] = [
      typed === undefined ? undefined : (filled(typed) ?? (typed === "" ? undefined : emptied)),
      [...path, key],
    ];
    if (value !== undefined)
      return isSame(value, key in own ? own[key] : whole[key]) ? [] : [{ edit: "set", path: at, value }];
    if (key in own) return [{ edit: "remove", path: at }];
    return key in whole ? [{ edit: "take-away", path: at }] : [];
  });
}

function writing(path: Path, whole: Keys, emptied?: null): Submit {
  return (draft, isTrial) => {
    const edits = editsFor(draft, path, keysAt(page().file?.own, path), whole, emptied);
    return edits.length > 0 ? change(edits, { isTrial, isQuiet: true }) : null;
  };
}

/** The errors of a draft, with a way to declare a name that it lacks. */
function DraftProblems({ problems, retry }: { problems: Problem[]; retry?: () => void }) {
  if (problems.length === 0) return null;
  const unknown = problems[0].message.match(/^unknown (?:parameter|name)[^`]*`([^`]+)`/)?.[1];
  const declare = (value: string) => async () => {
    if ((await change([{ edit: "set", path: ["params", unknown ?? ""], value }])).length === 0) retry?.();
  };
  return (
    <div className="unsaved" role="alert">
      <Problems problems={problems.slice(0, 2)} />
      {unknown && retry && (
        <div className="cluster">
          <span className="dim">Add it as</span>
          {Object.entries({ float: "0.0", int: "0", bool: "false" }).map(([type, value]) => (
            // The field keeps the focus, so that leaving it does not move this button.
            <button key={type} type="button" onMouseDown={(it) => it.preventDefault()} onClick={declare(value)}>
              {type}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

interface KeysProps {
  path: Path;
  keys: Record<string, Schema>;
  /** With what it inherits. */
  whole: Keys;
  /** The keys that have a field though they have no value. */
  usual: string[];
  /** For what is not in the file yet. */
  submit?: Submit;
  firstFocus?: string;
}

export function KeysForm({ path, keys, whole, usual, submit, firstFocus }: KeysProps) {
  const own = keysAt(
    usePage((it) => it.file?.own),
    path,
  );
  const { draft, problems, added, set, add, retry } = useDraft(
    JSON.stringify([path, own]),
    submit ?? writing(path, whole),
  );
  const values = { ...whole, ...own, ...draft };
  const shown = Object.keys(keys).filter((key) => values[key] !== undefined || usual.includes(key));
  return (
    <div className="keys">
      {shown.map((key) => (
        <Row
          key={key}
          title={key}
          hint={keys[key].description}
          isInherited={!submit && key in whole && !(key in own) && !(key in draft)}
          onRemove={values[key] === undefined ? undefined : () => set(key)(undefined)}
        >
          <Field
            name={key}
            schema={keys[key]}
            value={values[key]}
            onChange={set(key)}
            isNew={key === (added ?? firstFocus)}
          />
        </Row>
      ))}
      <KeyMenu keys={keys} except={shown} onPick={(key) => add(key, blank(keys[key]))} />
      <DraftProblems problems={problems} retry={retry} />
    </div>
  );
}

/** What the chart declares by name. `known` are the names that it has without a declaration. */
export function NamesForm({ table, schema, known = [] }: { table: string; schema: Schema; known?: string[] }) {
  const file = usePage((it) => it.file);
  const [own, whole] = [keysAt(file?.own, [table]), keysAt(file?.whole, [table])];
  const { draft, problems, added, set, add, retry } = useDraft(table, writing([table], whole, null));
  const [form] = formsOf(schema);
  const item = form.kind === "table" ? form.item : {};
  const values: Keys = { ...Object.fromEntries(known.map((name) => [name, null])), ...whole, ...own, ...draft };
  const names = Object.keys(values).filter((name) => values[name] !== undefined);
  const rename = (name: string) => (text: string) =>
    text.trim() !== name && change([{ edit: "rename", path: [table, name], to: text.trim() }]);
  return (
    <div className="keys names">
      {names.map((name) => (
        <Row
          key={name}
          title={name}
          head={<Input label={`Name of ${name}`} value={name} onEnter={rename(name)} />}
          isInherited={name in whole && !(name in own)}
          onRemove={name in own || name in whole || name in draft ? () => set(name)(undefined) : undefined}
        >
          <Field
            name=""
            label={`Value of ${name}`}
            schema={item}
            value={values[name]}
            onChange={set(name)}
            isNew={name === added}
          />
        </Row>
      ))}
      <NameAdder name={table} label={table} taken={names} onAdd={(name) => add(name, firstValue(item))} />
      <DraftProblems problems={problems} retry={Object.keys(draft).length > 0 ? retry : undefined} />
    </div>
  );
}
