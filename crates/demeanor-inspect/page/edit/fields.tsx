// A field for any value, in whichever of its forms it has.

import type { ReactNode } from "react";
import { Input } from "../Input";
import { isKeys } from "../paths";
import type { Keys, Schema, Value } from "../types";
import { completion } from "./completion";
import { type Form, formOf, formsOf, type RecordForm } from "./schema";
import { Tree } from "./Tree";

/** `undefined` takes the value out. While it `isTyping`, it is only checked. */
export type Change = (value: Value | undefined, isTyping?: boolean) => void;

export interface FieldProps {
  /** The key that it stands under, which tells what may be typed. */
  name: string;
  label?: string;
  schema: Schema;
  value: Value | undefined;
  onChange: Change;
  /** Whether it has just been added, and so takes the focus. */
  isNew?: boolean;
}

const EXAMPLES: Record<string, string> = {
  on: "an event",
  if: "a condition",
  after: "a time, such as 2s",
  to: "a state",
  do: "an action",
  enter: "an action",
  exit: "an action",
  clip: "an animation",
  lock: "a time or a condition",
};

export function IconButton({ label, onClick, children }: { label: string; onClick: () => void; children: ReactNode }) {
  return (
    <button type="button" className="icon" aria-label={label} title={label} onClick={onClick}>
      {children}
    </button>
  );
}

interface MenuProps {
  label: string;
  sign: string;
  /** Each one's value, and its words. */
  options: [string, string][];
  onPick: (value: string) => void;
}

export function Menu({ label, sign, options, onPick }: MenuProps) {
  if (options.length === 0) return null;
  return (
    <select
      className={`menu ${sign.length > 1 ? "" : "icon"}`}
      aria-label={label}
      title={label}
      value=""
      onChange={(it) => onPick(it.target.value)}
    >
      <option value="" hidden>
        {sign}
      </option>
      {options.map(([value, words]) => (
        <option key={value} value={value}>
          {words}
        </option>
      ))}
    </select>
  );
}

export function KeyMenu({
  keys,
  except,
  onPick,
}: {
  keys: Record<string, Schema>;
  except: string[];
  onPick: (key: string) => void;
}) {
  const options = Object.entries(keys).filter(([key]) => !except.includes(key));
  const words = (key: string, { description = "" }: Schema) =>
    `${key} – ${description.split(". ")[0].replaceAll("`", "")}`;
  return (
    <Menu label="Add a key" sign="+ More" options={options.map(([key, it]) => [key, words(key, it)])} onPick={onPick} />
  );
}

/** What a value is before anything is typed. A switch is added to be on. */
export function blank(schema: Schema): Value {
  const [form] = formsOf(schema);
  if (form?.kind === "record") return Object.fromEntries(form.required.map((key) => [key, ""]));
  return form?.kind === "flag" ? "true" : form?.kind === "list" ? [blank(form.item)] : "";
}

/** The same value in another form, as far as that can be. */
function converted(value: Value | undefined, form: Form): Value {
  if (form.kind === "list") return [blank(form.item)];
  if (form.kind === "table") return {};
  if (form.kind !== "record") return (isKeys(value) && Object.values(value).find((it) => typeof it === "string")) || "";
  const main = "default" in form.keys ? "default" : Object.keys(form.keys)[0];
  const kept = isKeys(value) || form.required.length > 0 ? "" : (value ?? "");
  return { ...Object.fromEntries(form.required.map((key) => [key, ""])), [main]: kept };
}

const nameOfForm = (form: Form) =>
  form.kind === "record"
    ? `${form.name.replaceAll("-", " ")}, with more keys`
    : form.kind === "list"
      ? "list"
      : form.kind === "table"
        ? "by name"
        : "short form";

export function Field(props: FieldProps) {
  const { name, label = name, schema, value, onChange } = props;
  const forms = formsOf(schema);
  const [form, list] = [formOf(forms, value), forms.find((it) => it.kind === "list")];
  // Where one item may stand for a list, a `+` makes the list.
  const isItem =
    list?.kind === "list" && form.kind !== "list" && formsOf(list.item).some((it) => it.kind === form.kind);
  const isShortList = form.kind === "list" && forms.some((it) => it.kind === formsOf(form.item)[0]?.kind);
  const others = isShortList ? [] : forms.filter((it) => it !== form && !(isItem && it === list));
  return (
    <div className={`value ${form.kind}`}>
      <Body {...props} label={label} form={form} />
      {form.kind === "text" && forms.some((it) => it.kind === "record" && it.name === "variable") && (
        <TypeChoice {...props} />
      )}
      {isItem && value && (
        <IconButton label={`Add to ${label}`} onClick={() => onChange([value, blank(list.item)])}>
          +
        </IconButton>
      )}
      <Menu
        label={`Other forms of ${label}`}
        sign="⋯"
        options={others.map((it, at) => [String(at), nameOfForm(it)])}
        onPick={(at) => onChange(converted(value, others[Number(at)]), true)}
      />
    </div>
  );
}

const typeOf = (text: string) => (/^(true|false)$/.test(text) ? "bool" : /^-?\d+$/.test(text) ? "int" : "float");

/** In the file, a default's spelling gives its type. */
function TypeChoice({ label, value, onChange }: FieldProps) {
  const number = Number(value) || 0;
  const spell = (type: string) =>
    type === "bool" ? "false" : type === "int" ? String(Math.round(number)) : number.toFixed(1);
  return (
    <select
      aria-label={`Type of ${label}`}
      value={typeOf(String(value))}
      onChange={(it) => onChange(spell(it.target.value))}
    >
      {["float", "int", "bool"].map((type) => (
        <option key={type}>{type}</option>
      ))}
    </select>
  );
}

function Body({ form, ...props }: FieldProps & { label: string; form: Form }) {
  const { name, label, schema, value, onChange, isNew } = props;
  switch (form.kind) {
    case "text": {
      const isVariable = formsOf(schema).some((it) => it.kind === "record" && it.name === "variable");
      return <Text {...props} keepsFloat={isVariable} />;
    }
    case "flag":
      return (
        <input
          type="checkbox"
          aria-label={label}
          checked={value === "true"}
          onChange={(it) => onChange(String(it.target.checked))}
        />
      );
    case "choice":
      return (
        <select aria-label={label} value={String(value ?? "")} onChange={(it) => onChange(it.target.value)}>
          {["", ...form.words].map((word) => (
            <option key={word} value={word}>
              {word || "–"}
            </option>
          ))}
        </select>
      );
    case "list":
      return <List {...props} item={form.item} />;
    case "table":
      return <Table {...props} item={form.item} />;
    case "record":
      return <Fields label={label} form={form} keys={isKeys(value) ? value : {}} onChange={onChange} />;
    case "tree":
      return <Tree name={name} value={value} onChange={onChange} isNew={isNew} />;
  }
}

function Text({ name, label = name, value, onChange, isNew, keepsFloat }: FieldProps & { keepsFloat: boolean }) {
  const text = typeof value === "string" ? value : "";
  // Typing `30` over `0.0` tunes a float, and does not make an int of it.
  const wasFloat = keepsFloat && /^-?\d+\.\d*$/.test(text);
  const spell = (typed: string) => (wasFloat && typeOf(typed) === "int" ? `${typed}.0` : typed);
  return (
    <Input
      label={label}
      value={text}
      placeholder={EXAMPLES[name]}
      suggest={completion(name)}
      takesFocus={isNew}
      onType={(typed) => onChange(spell(typed.trim()), true)}
      onEnter={(typed) => onChange(spell(typed.trim()))}
    />
  );
}

function List({ name, label, value, onChange, item }: FieldProps & { item: Schema }) {
  const items = Array.isArray(value) ? value : [];
  const replace =
    (at: number): Change =>
    (it, isTyping) =>
      onChange(it === undefined ? items.toSpliced(at, 1) : items.with(at, it), isTyping);
  return (
    <div className="items">
      {items.map((it, at) => (
        <div key={at} className="item">
          <Field
            name={name}
            label={`${label} ${at + 1}`}
            schema={item}
            value={it}
            onChange={replace(at)}
            isNew={it === ""}
          />
          {at > 0 && (
            <IconButton
              label={`Move ${label} ${at + 1} up`}
              onClick={() => onChange(items.toSpliced(at - 1, 2, it, items[at - 1]))}
            >
              ↑
            </IconButton>
          )}
          <IconButton label={`Remove ${label} ${at + 1}`} onClick={() => replace(at)(undefined)}>
            ✕
          </IconButton>
        </div>
      ))}
      <button
        type="button"
        className="menu"
        aria-label={`Add to ${label}`}
        onClick={() => onChange([...items, blank(item)], true)}
      >
        + Add
      </button>
    </div>
  );
}

/** What a new name starts with. A state, an event and a clip need nothing. */
export function firstValue(item: Schema): Value {
  const forms = formsOf(item);
  if (forms.some((it) => it.kind === "record" && it.name === "variable")) return "0.0";
  return forms[0]?.kind === "record" ? null : "";
}

export function NameAdder({
  name,
  label,
  taken,
  onAdd,
}: {
  name: string;
  label: string;
  taken: string[];
  onAdd: (name: string) => void;
}) {
  const suggest = ["rate", "clips"].includes(name) ? completion(name) : undefined;
  return (
    <Input
      label={`Add to ${label}`}
      className="adder"
      placeholder={name === "points" ? "+ New value, such as 5" : "+ New name"}
      value=""
      suggest={suggest && ((text, caret) => suggest(text, caret).filter((it) => !taken.includes(it.text)))}
      onEnter={(text) => text.trim() && !taken.includes(text.trim()) && onAdd(text.trim())}
    />
  );
}

function Table({ name, label = name, value, onChange, item }: FieldProps & { item: Schema }) {
  const keys = isKeys(value) ? value : {};
  return (
    <div className="keys">
      {Object.entries(keys).map(([key, it]) => (
        <Row key={key} title={key} onRemove={() => onChange({ ...keys, [key]: undefined })} hidden={it === undefined}>
          <Field
            name={name === "points" ? name : ""}
            label={`${label} ${key}`}
            schema={item}
            value={it}
            isNew={it === ""}
            onChange={(value, isTyping) => onChange({ ...keys, [key]: value }, isTyping)}
          />
        </Row>
      ))}
      <NameAdder
        name={name}
        label={label}
        taken={Object.keys(keys)}
        onAdd={(key) => onChange({ ...keys, [key]: firstValue(item) })}
      />
    </div>
  );
}

function Fields({ label, form, keys, onChange }: { label: string; form: RecordForm; keys: Keys; onChange: Change }) {
  const shown = Object.keys(form.keys).filter((key) => keys[key] !== undefined || form.required.includes(key));
  const set =
    (key: string): Change =>
    (value, isTyping) =>
      onChange({ ...keys, [key]: value }, isTyping);
  const add = (key: string) => {
    const { name, ...others } = keys;
    // A clip that becomes a blend is its first point.
    if (key === "blend") onChange({ ...others, blend: "", points: { 0: name ?? "" } }, true);
    else set(key)(blank(form.keys[key]));
  };
  return (
    <div className="keys">
      {shown.map((key) => (
        <Row key={key} title={key} hint={form.keys[key].description} onRemove={() => set(key)(undefined)}>
          <Field
            name={key}
            label={`${label} ${key}`}
            schema={form.keys[key]}
            value={keys[key]}
            isNew={keys[key] === ""}
            onChange={set(key)}
          />
        </Row>
      ))}
      <KeyMenu keys={form.keys} except={shown} onPick={add} />
    </div>
  );
}

interface RowProps {
  title: string;
  /** In place of the title. */
  head?: ReactNode;
  hint?: string;
  isInherited?: boolean;
  hidden?: boolean;
  onRemove?: () => void;
  children: ReactNode;
}

export function Row({ title, head, hint, isInherited, hidden, onRemove, children }: RowProps) {
  if (hidden) return null;
  const note = isInherited ? " It is inherited. Changing it overrides it." : "";
  return (
    <div className={`key ${isInherited ? "inherited" : ""}`}>
      <span className="title" title={`${hint?.replaceAll("`", "") ?? ""}${note}`.trim() || undefined}>
        {head ?? title}
      </span>
      {children}
      {onRemove ? (
        <IconButton label={`Remove ${title}`} onClick={onRemove}>
          ✕
        </IconButton>
      ) : (
        <span className="icon" />
      )}
    </div>
  );
}
