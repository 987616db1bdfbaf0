// The file's text, beside the canvas.

import { useEffect, useRef, useState } from "react";
import { Problems } from "../notes";
import { update, usePage } from "../store";
import type { Problem } from "../types";
import { showSource, TextEditor } from "./text";

/** It stays on the page while it is hidden, since it may have text that does not load yet. */
export function TextPanel({ isShown }: { isShown: boolean }) {
  const [own, other] = [useRef<HTMLDivElement>(null), useRef<HTMLDivElement>(null)];
  const editor = useRef<TextEditor>(null);
  const [problems, setProblems] = useState<Problem[]>([]);
  const [file, source] = [usePage((it) => it.file), usePage((it) => it.source)];
  const base = source && source.file > 0 ? file?.others[source.file - 1] : undefined;
  const [baseText, line] = [base?.text, source?.line];

  useEffect(() => {
    if (!own.current) return;
    const it = new TextEditor(own.current, setProblems);
    editor.current = it;
    return () => it.destroy();
  }, [own]);
  useEffect(
    () => (baseText && other.current ? showSource(other.current, baseText, line ?? 1) : undefined),
    [baseText, line, other],
  );
  useEffect(() => editor.current?.setShown(isShown), [isShown]);

  return (
    <aside id="text" aria-label="Text" hidden={!isShown}>
      <div className="cluster bar">
        <span className="mono grow">{base?.name ?? file?.name}</span>
        {base && (
          <button type="button" className="link" onClick={() => update({ source: null })}>
            Back to {file?.name}
          </button>
        )}
        {!base && problems.length > 0 && (
          <button type="button" className="link" onClick={() => editor.current?.discard()}>
            Discard
          </button>
        )}
        <span className="dim">{base || !file?.canType ? "read-only" : problems.length > 0 ? "not saved" : ""}</span>
      </div>
      <div ref={own} className="editor" hidden={base !== undefined} />
      <div ref={other} className="editor" hidden={base === undefined} />
      {problems.length > 0 && (
        <div className="unsaved" role="alert">
          <Problems problems={problems.slice(0, 2)} hasPlaces />
        </div>
      )}
    </aside>
  );
}
