// A line of text that counts once it is entered, with completion.

import { type KeyboardEvent, useEffect, useId, useRef, useState } from "react";
import { flushSync } from "react-dom";

export interface Suggestion {
  label: string;
  /** The whole text, once it is taken. */
  text: string;
  caret?: number;
}

interface Props {
  label: string;
  value: string;
  /** Enter was pressed, or the focus has left a changed text. */
  onEnter: (text: string) => void;
  /** The text has changed, by typing or by Escape. */
  onType?: (text: string) => void;
  onLeave?: () => void;
  suggest?: (text: string, caret: number) => Suggestion[];
  /** Whether only Enter or a suggestion counts, and leaving drops the text. */
  needsEnter?: boolean;
  /** Whether Enter takes the first suggestion. */
  picks?: boolean;
  takesFocus?: boolean;
  placeholder?: string;
  id?: string;
  className?: string;
}

const MOST_SUGGESTIONS = 8;

export function Input({
  label,
  value,
  onEnter,
  onType,
  onLeave,
  suggest,
  needsEnter,
  picks,
  takesFocus,
  ...rest
}: Props) {
  const [typed, setTyped] = useState<{ text: string; before: string } | null>(null);
  const [suggestions, setSuggestions] = useState<Suggestion[]>([]);
  const [marked, setMarked] = useState(-1);
  const [input, list] = [useRef<HTMLInputElement>(null), useId()];
  // A blur follows Enter and Escape before React has drawn again.
  const isSettled = useRef(true);
  useEffect(() => (takesFocus ? input.current?.focus() : undefined), [takesFocus]);

  const offer = (text: string, caret: number) => {
    setSuggestions(suggest?.(text, caret).slice(0, MOST_SUGGESTIONS) ?? []);
    setMarked(picks && text ? 0 : -1);
  };
  const type = (text: string) => {
    setTyped({ text, before: typed?.before ?? value });
    isSettled.current = false;
    onType?.(text);
  };
  const end = (text: string | null) => {
    isSettled.current = true;
    setTyped(null);
    setSuggestions([]);
    if (text !== null) onEnter(text);
    else if (typed) onType?.(typed.before);
  };
  const take = ({ text, caret }: Suggestion) => {
    if (caret === undefined) return end(text);
    // The caret has to be in its place before the next key.
    flushSync(() => type(text));
    setSuggestions([]);
    input.current?.setSelectionRange(caret, caret);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    // An input method uses these keys itself.
    if (event.nativeEvent.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const chosen = suggestions[event.key === "Tab" && typed && !event.shiftKey ? Math.max(marked, 0) : marked];
    if (step && suggestions.length > 0)
      setMarked((Math.max(marked, step < 0 ? 0 : -1) + step + suggestions.length) % suggestions.length);
    else if (step && suggest) offer(typed?.text ?? "", typed?.text.length ?? 0);
    else if (chosen && (event.key === "Enter" || (event.key === "Tab" && (marked >= 0 || chosen.caret)))) take(chosen);
    else if (event.key === "Enter") end(typed?.text ?? value);
    else if (event.key === "Escape") {
      end(null);
      input.current?.blur();
    } else return;
    event.preventDefault();
  };

  return (
    <span className={`input ${rest.className ?? ""}`}>
      <input
        ref={input}
        id={rest.id}
        aria-label={label}
        {...(suggest && { role: "combobox", "aria-expanded": suggestions.length > 0, "aria-controls": list })}
        aria-activedescendant={suggestions[marked] && `${list}${marked}`}
        autoComplete="off"
        spellCheck={false}
        placeholder={rest.placeholder}
        value={typed?.text ?? value}
        title={value.length > 20 ? value : undefined}
        data-dirty={typed ? "" : undefined}
        onKeyDown={onKeyDown}
        onClick={() => value === "" && !typed && offer("", 0)}
        onChange={({ target }) => {
          type(target.value);
          offer(target.value, target.selectionStart ?? 0);
        }}
        onBlur={() => {
          if (!isSettled.current) end(needsEnter ? null : (typed?.text ?? null));
          setSuggestions([]);
          onLeave?.();
        }}
      />
      {suggestions.length > 0 && (
        <div id={list} role="listbox" className="suggestions">
          {suggestions.map((it, at) => (
            <div
              key={it.label}
              id={`${list}${at}`}
              role="option"
              tabIndex={-1}
              aria-selected={at === marked}
              onMouseDown={(event) => {
                event.preventDefault();
                take(it);
              }}
            >
              {it.label}
            </div>
          ))}
        </div>
      )}
    </span>
  );
}

/** The names that have a text in them, with those first that start with it. */
export function matching(names: string[], text: string): string[] {
  const rank = (name: string) => {
    const [own, wanted] = [name.toLowerCase(), text.toLowerCase()];
    const last = own.slice(own.lastIndexOf("/") + 1);
    return [
      own === wanted || last === wanted,
      own.startsWith(wanted) || last.startsWith(wanted),
      own.includes(wanted),
    ].indexOf(true);
  };
  const ranked = [...new Set(names)].map((name) => ({ name, rank: rank(name) })).filter((it) => it.rank >= 0);
  return ranked.sort((a, b) => a.rank - b.rank).map((it) => it.name);
}

/** Suggests names that stand for the whole text. */
export function oneOf(names: string[]): (text: string) => Suggestion[] {
  return (text) => matching(names, text).map((name) => ({ label: name, text: name }));
}
