// Problems and news.

import type { ReactNode } from "react";
import { saveAsYaml } from "./edit/changes";
import { isEditor, update, usePage } from "./store";
import type { Problem } from "./types";

/** Sets what stands in backticks as code. */
export function Words({ text }: { text: string }): ReactNode {
  return text.split("`").map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part));
}

export function Note({ kind, lines = [], children }: { kind: string; lines?: string[]; children: ReactNode }) {
  return (
    <div className={`note ${kind}`}>
      <p>{children}</p>
      {lines.map((line, at) => (
        <p key={at} className="dim">
          <Words text={line} />
        </p>
      ))}
    </div>
  );
}

export function Problems({ problems, hasPlaces = false }: { problems: Problem[]; hasPlaces?: boolean }): ReactNode {
  return problems.map(({ isError, file, line, message, help }, at) => (
    <Note key={at} kind={isError ? "error" : "warning"} lines={help ? [help] : []}>
      {hasPlaces && line && <span className="dim">{file ? `${file}, line ${line}: ` : `Line ${line}: `}</span>}
      <Words text={message} />
    </Note>
  ));
}

/** What keeps the file from loading or from being edited, above the canvas. */
export function Alert() {
  const errors = usePage((it) => it.view?.file?.errors) ?? [];
  const failure = usePage((it) => it.view?.failure);
  const file = usePage((it) => (isEditor(it) ? it.file : null));
  const limits = [file?.canConvert ? null : file?.refusal, file?.layoutProblem].filter((it) => it != null);
  if (errors.length + limits.length === 0 && !failure && !file?.canConvert) return null;
  return (
    <div id="alert" role="alert">
      {errors.length > 0 && <strong>The file does not load. The old chart runs on.</strong>}
      <Problems problems={[...errors, ...limits]} hasPlaces />
      {failure && <Problems problems={[{ isError: true, message: failure }]} />}
      {file?.canConvert && (
        <div className="cluster">
          {file.name} can be looked at here. To edit it, make a YAML file of it.
          <button type="button" className="primary" onClick={saveAsYaml}>
            Save as YAML
          </button>
        </div>
      )}
    </div>
  );
}

/** How the latest change went. It floats over the canvas, so that nothing moves. */
export function Notice() {
  const notice = usePage((it) => it.notice);
  if (!notice) return null;
  return (
    <div id="notice" role="alert">
      <div>
        {"news" in notice ? (
          <Note kind="open">
            <Words text={notice.news} />
          </Note>
        ) : (
          <Problems problems={notice.problems.slice(0, 3)} />
        )}
      </div>
      <button type="button" className="icon" aria-label="Dismiss" onClick={() => update({ notice: null })}>
        ✕
      </button>
    </div>
  );
}

export function Section({ id, title, children }: { id?: string; title: string; children: ReactNode }) {
  return (
    <section id={id}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

/** Neighbouring numbers get colours that are far apart. */
export function colour(number: number): string {
  return `oklch(0.68 0.14 ${(260 + number * 137.5) % 360})`;
}

/** React's styles have no type for CSS variables. */
export function variables(values: Record<string, string | number>): React.CSSProperties {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [`--${name}`, value]));
}
