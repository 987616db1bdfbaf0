// Events, parameters and game guards.

import { button, find, html, showSection } from "./dom.js";

/** @import {Chart, Frame, Poke, Variable, View} from "./api.js" */

/** @param {Chart} chart @param {View} view @param {Frame} frame @param {Poke} poke */
export function showControls(chart, view, frame, poke) {
  showSection("events", chart.events, () => chart.events.map((event) => eventControl(event.name, event.fields, poke)));
  showSection("params", chart.params, () =>
    chart.params.map((param) => row(param, (value) => poke({ do: "set", param: param.name, value }))),
  );
  showSection("guards", chart.guards, () =>
    chart.guards.map((guard) => {
      const variable = { name: `${guard}()`, type: "bool", default: "false" };
      return row(variable, (answer) => poke({ do: "answer", guard, answer: answer === "true" }));
    }),
  );
  find("#params")
    .querySelectorAll("input")
    .forEach((input, at) => {
      write(input, frame.params[at]);
    });
  find("#guards")
    .querySelectorAll("input")
    .forEach((input, at) => {
      write(input, String(frame.guards[at]));
      // A game answers its machines' guards itself.
      input.disabled = view.problems === null && view.census === null;
    });
}

/** @param {string} event @param {Variable[]} fields @param {Poke} poke */
function eventControl(event, fields, poke) {
  const inputs = fields.map(inputFor);
  const data = () => Object.fromEntries(fields.map((field, at) => [field.name, read(inputs[at])]));
  const send = button(event, () => poke({ do: "send", event, data: data() }));
  const labels = fields.map((field, at) => html("label", {}, field.name, inputs[at]));
  return fields.length === 0 ? send : html("div", { class: "event" }, send, ...labels);
}

/** @param {Variable} variable @param {(value: string) => void} set */
function row(variable, set) {
  const input = inputFor(variable);
  input.oninput = () => {
    input.dataset.editedUntil = String(input.type === "checkbox" ? 0 : Infinity);
  };
  input.onchange = () => {
    // The old value would flash back until the machine has taken the new one.
    input.dataset.editedUntil = String(performance.now() + 300);
    set(read(input));
  };
  input.onblur = () => {
    input.dataset.editedUntil = String(performance.now() + 300);
  };
  return html("label", { class: "row" }, html("span", {}, variable.name), input);
}

/** @param {Variable} variable */
function inputFor(variable) {
  const step = variable.type === "int" ? "1" : "any";
  const input = html("input", variable.type === "bool" ? { type: "checkbox" } : { type: "number", step });
  write(input, variable.default);
  return input;
}

/** @param {HTMLInputElement} input */
function read(input) {
  return input.type === "checkbox" ? String(input.checked) : input.value;
}

/** Leaves alone what is being typed. @param {HTMLInputElement} input @param {string} value */
function write(input, value) {
  if (performance.now() < Number(input.dataset.editedUntil)) return;
  // A number field cannot hold `inf` or `NaN`.
  const isLong = value.includes(".") && value.length > 6;
  const number = Number.isFinite(Number(value)) ? (isLong ? String(Number(Number(value).toPrecision(5))) : value) : "";
  if (input.type === "checkbox") input.checked = value === "true";
  else if (input.value !== number) input.value = number;
  input.placeholder = value;
}
