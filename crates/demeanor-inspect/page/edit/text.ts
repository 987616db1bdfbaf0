// Keeps CodeMirror and the file in step. What is typed is written as soon as the chart loads with it.

import { autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, insertNewlineAndIndent } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import {
  Annotation,
  ChangeSet,
  Compartment,
  EditorState,
  StateEffect,
  StateField,
  Transaction,
} from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers, type ViewUpdate } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { choose } from "../canvas/gestures";
import { isSame, keysOf } from "../paths";
import { type Page, page, usePage } from "../store";
import type { Problem } from "../types";
import { request } from "./changes";
import { findTransition, transitionAt } from "./commands";
import { completion } from "./completion";

const SAVES_AFTER_MS = 400;

const fromFile = Annotation.define<boolean>();
const mark = StateEffect.define<{ from: number; to: number } | undefined>();

/** The text of what is chosen. */
const marked = StateField.define({
  create: () => Decoration.none,
  update(old, { changes, effects }) {
    const effect = effects.find((it) => it.is(mark));
    if (!effect) return old.map(changes);
    const { from = 0, to = 0 } = effect.value ?? {};
    return Decoration.set(from < to ? [Decoration.mark({ class: "chosen" }).range(from, to)] : []);
  },
  provide: (field) => EditorView.decorations.from(field),
});

const LOOKS = [
  lineNumbers(),
  yaml(),
  marked,
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.comment, color: "var(--dim)", fontStyle: "italic" },
      { tag: tags.definition(tags.propertyName), color: "var(--accent)" },
      { tag: tags.string, color: "var(--good)" },
      { tag: [tags.punctuation, tags.separator], color: "var(--dim)" },
    ]),
  ),
];

/** Shows a line of another file. Returns what takes it away again. */
export function showSource(parent: HTMLElement, doc: string, number: number): () => void {
  const view = new EditorView({ parent, doc, extensions: [LOOKS, EditorState.readOnly.of(true)] });
  const line = view.state.doc.line(Math.min(number, view.state.doc.lines));
  view.dispatch({ effects: [mark.of(line), EditorView.scrollIntoView(line.from, { y: "center" })] });
  return () => view.destroy();
}

/** Offers what the form would for the value that the caret is in. */
function complete(context: CompletionContext) {
  const [, key, text] = context.matchBefore(/[\w-]+: \[?[^:,{}[\]#"']*/)?.text.match(/^([\w-]+): \[?(.*)/) ?? [];
  const suggestions = text ? completion(key)(text, text.length) : [];
  if (suggestions.length === 0) return null;
  const options = suggestions.map((it) => ({ label: it.label, apply: it.text }));
  return { from: context.pos - text.length, options, filter: false };
}

/** The one stretch in which two texts differ. */
function difference(old: string, fresh: string): ChangeSet {
  let [start, end] = [0, 0];
  const most = Math.min(old.length, fresh.length);
  while (start < most && old[start] === fresh[start]) start++;
  while (end < most - start && old[old.length - 1 - end] === fresh[fresh.length - 1 - end]) end++;
  return ChangeSet.of(
    { from: start, to: old.length - end, insert: fresh.slice(start, fresh.length - end) },
    old.length,
  );
}

export class TextEditor {
  #view: EditorView;
  #lock = new Compartment();
  /** The file's text and revision that the editor's text goes on from. */
  #saved = { text: "", revision: -1 };
  /** What has been typed since. */
  #typed = ChangeSet.empty(0);
  #isSaving = false;
  #isShown = false;
  #timer = 0;
  #errors: Problem[] = [];
  #stop = new AbortController();

  constructor(
    parent: HTMLElement,
    private report: (problems: Problem[]) => void,
  ) {
    const extensions = [
      LOOKS,
      history(),
      autocompletion({ override: [complete], icons: false, selectOnOpen: false }),
      keymap.of([
        { key: "Enter", run: insertNewlineAndIndent },
        { key: "Mod-s", run: () => !!this.#save() },
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      this.#lock.of([]),
      EditorView.contentAttributes.of({ "aria-label": "The file's text" }),
      EditorView.updateListener.of((it) => this.#onUpdate(it)),
    ];
    this.#view = new EditorView({ parent, extensions });
    const { signal } = this.#stop;
    signal.onabort = usePage.subscribe((now, before) => this.#onPage(now, before));
    addEventListener("beforeunload", (event) => this.#typed.empty || event.preventDefault(), { signal });
  }

  destroy(): void {
    this.#stop.abort();
    this.#view.destroy();
  }

  setShown(isShown: boolean): void {
    this.#isShown = isShown;
    this.#takeUp();
    this.#showChosen(true);
  }

  discard(): void {
    this.#view.dispatch({ changes: difference(this.#view.state.doc.toString(), this.#saved.text) });
    this.#save();
  }

  #onPage(now: Page, before: Page): void {
    if (now.file !== before.file) this.#takeUp();
    if (now.findings !== before.findings || now.view?.file !== before.view?.file) this.#showProblems();
    const isOther =
      now.selected !== before.selected || now.transition !== before.transition || now.source !== before.source;
    if (isOther || now.file !== before.file) this.#showChosen(isOther);
  }

  #onUpdate({ transactions, state }: ViewUpdate): void {
    for (const it of transactions.filter((it) => it.docChanged && !it.annotation(fromFile))) {
      this.#typed = this.#typed.compose(it.changes);
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#save(), SAVES_AFTER_MS);
    }
    if (!transactions.some((it) => it.isUserEvent("select")) || !this.#typed.empty) return;
    const { head } = state.selection.main;
    const path = page().file?.spans.findLast((it) => it.from <= head && head <= it.to)?.path;
    const transition = path && transitionAt(path);
    // Choosing moves the camera and the form, which may not happen in the middle of an update.
    if (transition) queueMicrotask(() => choose(transition.state, transition.position));
    else if (path?.at(-2) === "states" && path[0] === "states")
      queueMicrotask(() => choose(path.filter((_, at) => at % 2).join("/")));
  }

  /** A change from elsewhere is merged with what is being typed, so that neither is lost. */
  #takeUp(): void {
    const { file } = page();
    if (!file || this.#isSaving || file.revision === this.#saved.revision || (!this.#isShown && this.#typed.empty))
      return;
    const theirs = difference(this.#saved.text, file.text);
    const changes = theirs.map(this.#typed);
    [this.#typed, this.#saved] = [this.#typed.map(theirs, true), file];
    const effects = this.#lock.reconfigure(EditorState.readOnly.of(!file.canType));
    this.#view.dispatch({ changes, effects, annotations: [fromFile.of(true), Transaction.addToHistory.of(false)] });
    if (!this.#typed.empty) this.#timer = setTimeout(() => this.#save(), SAVES_AFTER_MS);
    this.#showProblems();
  }

  async #save(): Promise<void> {
    clearTimeout(this.#timer);
    if (this.#isSaving) return;
    const [text, sent] = [this.#view.state.doc.toString(), this.#typed];
    [this.#isSaving, this.#typed] = [true, ChangeSet.empty(text.length)];
    const { revision } = this.#saved;
    const { errors } =
      text === this.#saved.text ? { errors: [] } : await request({ do: "type", text }, { isQuiet: true, revision });
    const hasTypedOn = !this.#typed.empty;
    if (errors.length === 0) this.#saved = { text, revision };
    else this.#typed = sent.compose(this.#typed);
    [this.#isSaving, this.#errors] = [false, errors];
    this.report(errors);
    this.#takeUp();
    this.#showProblems();
    this.#showChosen(false);
    if (hasTypedOn) this.#timer = setTimeout(() => this.#save(), SAVES_AFTER_MS);
  }

  #showProblems(): void {
    const { view, findings } = page();
    const { doc } = this.#view.state;
    const all =
      [this.#errors, view?.file?.errors ?? [], this.#typed.empty ? findings : []].find((it) => it.length > 0) ?? [];
    const diagnostics = all.flatMap(({ file, line, column = 1, width = 0, isError, message, help }) => {
      if (file || !line || line > doc.lines || !this.#isShown) return [];
      const { from, text } = doc.line(line);
      const after = (letters: number) => from + [...text].slice(0, letters).join("").length;
      const severity = isError ? ("error" as const) : ("warning" as const);
      return [
        {
          from: after(column - 1),
          to: after(column - 1 + width),
          severity,
          message: help ? `${message}; ${help}` : message,
        },
      ];
    });
    this.#view.dispatch(setDiagnostics(this.#view.state, diagnostics));
  }

  #showChosen(mayScroll: boolean): void {
    const { file, selected, transition, source } = page();
    if (!this.#isShown || !this.#typed.empty || this.#saved.revision !== file?.revision) return;
    const { doc } = this.#view.state;
    const path = transition ? findTransition(page(), transition)?.path : selected.length > 0 && keysOf(selected[0]);
    const line = source?.file === 0 && source.line ? doc.line(Math.min(source.line, doc.lines)) : undefined;
    const span = line ?? file.spans.find((it) => isSame(it.path, path));
    const scroll =
      span && mayScroll && !this.#view.hasFocus
        ? [EditorView.scrollIntoView(span.from, { yMargin: 120, xMargin: 200 })]
        : [];
    this.#view.dispatch({ effects: [mark.of(span), ...scroll] });
  }
}
