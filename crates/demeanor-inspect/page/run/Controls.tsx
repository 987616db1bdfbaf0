// Events, parameters and game guards.

import { useEffect, useState } from "react";
import { Input } from "../Input";
import { Section } from "../notes";
import { poke, update, usePage } from "../store";
import type { Chart, Variable } from "../types";

export function Controls({ chart }: { chart: Chart }) {
  return (
    <>
      {chart.events.length > 0 && (
        <Section id="events" title="Events">
          <div className="cluster">
            {chart.events.map((event) => (
              <EventControl key={event.name} {...event} />
            ))}
          </div>
        </Section>
      )}
      {chart.params.length > 0 && (
        <Section id="params" title="Parameters">
          <div>
            {chart.params.map((param, at) => (
              <ParamRow key={param.name} param={param} at={at} />
            ))}
          </div>
        </Section>
      )}
      {chart.guards.length > 0 && (
        <Section id="guards" title="Game guards">
          <div>
            {chart.guards.map((guard, at) => (
              <GuardRow key={guard} guard={guard} at={at} />
            ))}
          </div>
        </Section>
      )}
    </>
  );
}

function EventControl({ name, fields }: Chart["events"][number]) {
  const typed = usePage((it) => it.eventData[name]);
  const data = Object.fromEntries(fields.map((field) => [field.name, typed?.[field.name] ?? field.default]));
  const set = (field: string, value: string) =>
    update(({ eventData }) => ({ eventData: { ...eventData, [name]: { ...data, [field]: value } } }));
  const button = (
    <button type="button" onClick={() => poke({ do: "send", event: name, data })}>
      {name}
    </button>
  );
  if (fields.length === 0) return button;
  return (
    <div className="event">
      {button}
      {fields.map((field) => (
        <span key={field.name} className="field">
          {field.name}
          <Control variable={field} value={data[field.name]} set={(value) => set(field.name, value)} isEager />
        </span>
      ))}
    </div>
  );
}

/** The old value would flash back until the machine has taken the new one. */
function useExpected<T>(value: T): [T, (value: T) => void] {
  const [expected, expect] = useState<{ value: T } | null>(null);
  useEffect(() => {
    const timer = expected ? setTimeout(() => expect(null), 300) : undefined;
    return () => clearTimeout(timer);
  }, [expected]);
  return [expected ? expected.value : value, (value) => expect({ value })];
}

function ParamRow({ param, at }: { param: Variable; at: number }) {
  const [value, expect] = useExpected(usePage((it) => it.view?.frame?.params[at] ?? ""));
  const set = (value: string) => {
    expect(value);
    poke({ do: "set", param: param.name, value });
  };
  return (
    <div className="row tall">
      <span>{param.name}</span>
      <Control variable={param} value={value} set={set} />
    </div>
  );
}

function GuardRow({ guard, at }: { guard: string; at: number }) {
  const [isTrue, expect] = useExpected(usePage((it) => it.view?.frame?.guards[at] ?? false));
  // A game answers its machines' guards itself.
  const isGames = usePage((it) => !it.view?.isPlay && !it.view?.census);
  const set = (answer: boolean) => {
    expect(answer);
    poke({ do: "answer", guard, answer });
  };
  return (
    <label className="row tall">
      <span>{guard.endsWith(")") ? guard : `${guard}()`}</span>
      <input type="checkbox" checked={isTrue} disabled={isGames} onChange={(event) => set(event.target.checked)} />
    </label>
  );
}

interface ControlProps {
  variable: Variable;
  value: string;
  set: (value: string) => void;
  /** Whether each key counts, and not only Enter. */
  isEager?: boolean;
}

/** A number is plain text, so that neither the browser nor its wheel changes it. */
function Control({ variable: { name, type, values }, value, set, isEager }: ControlProps) {
  if (values.length > 0) {
    return (
      <select aria-label={name} value={value} onChange={(event) => set(event.target.value)}>
        {values.map((it) => (
          <option key={it}>{it}</option>
        ))}
      </select>
    );
  }
  if (type === "bool") {
    const toggle = () => set(String(value !== "true"));
    return <input type="checkbox" aria-label={name} checked={value === "true"} onChange={toggle} />;
  }
  const enter = (text: string) => set(text.trim());
  return <Input label={name} className="number" value={value} onEnter={enter} onType={isEager ? enter : undefined} />;
}
