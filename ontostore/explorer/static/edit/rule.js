// The inputs for a taxonomy's rule. A condition is `{column, in}` or `{column, min, below}`.
import { wordOf } from "../concept.js";
import { button, columnChoice, element, fill, option } from "../elements.js";
import { Ticks } from "../ticks.js";

const quoted = (name) => `"${name.replaceAll('"', '""')}"`;

/** The inputs for what a column must hold. `read` gives conditions as the server takes them: none while it is blank. */
function valueInputs({ name, kind, choices, complete, hint }, { in: values = [], min, below }) {
  if (kind === "cross") {
    const choice = element(
      "select",
      { "aria-label": name },
      choices.map((word) => option(word, word, wordOf(values[0]))),
    );
    return { view: ["is", choice], read: () => [`${quoted(name)}=${choice.value}`] };
  }
  if (kind === "number" || kind === "date") {
    const ends = [
      ["at least", ">=", min],
      ["below", "<", below],
    ].map(([words, sign, value]) => ({
      words,
      sign,
      input: element("input", { value, "aria-label": `${name} ${words}`, placeholder: hint }),
    }));
    return {
      view: ends.map(({ words, input }) => element("label", {}, words, input)),
      read: () =>
        ends
          .filter(({ input }) => input.value.trim())
          .map(({ sign, input }) => quoted(name) + sign + input.value.trim()),
    };
  }
  const anyOf = (words) => (words.length ? [`${quoted(name)}=${words.map(quoted).join("|")}`] : []);
  if (kind === "text") {
    const about = { "aria-label": `Words in ${name}`, placeholder: "words, with spaces between them" };
    const input = element("input", { value: values.join(" "), autocomplete: "off", ...about });
    return {
      view: element("label", {}, "has any of", input),
      read: () => anyOf(input.value.match(/[^\s,|]+/g) ?? []),
    };
  }
  const legend = { tags: "has any of", path: "is in any of" }[kind] ?? "is any of";
  const ticks = new Ticks(legend, choices, { other: !complete && "Another value" });
  ticks.value = values;
  return { view: ticks.view, read: () => anyOf(ticks.value) };
}

/** A row for each condition. Every change, a removal too, reaches the form as an `input` event. */
export function ruleInputs(fields, rule) {
  const readers = new Map();
  const names = fields.map(({ name }) => name);
  const list = element("ul", { class: "conditions" });

  function add(condition) {
    const column = columnChoice(names, condition.column, "Choose a column …", {
      "aria-label": "Column",
      input: () => choose({}),
    });
    const values = element("div", { class: "values" });
    const row = element("li", {}, column, values, button("×", remove, { "aria-label": "Remove this condition" }));
    function choose(given) {
      const chosen = fields.find(({ name }) => name === column.value);
      const { view, read } = chosen ? valueInputs(chosen, given) : { read: () => [] };
      fill(values, view);
      readers.set(row, read);
    }
    function remove() {
      readers.delete(row);
      row.remove();
      list.dispatchEvent(new Event("input", { bubbles: true }));
    }
    choose(condition);
    list.append(row);
    return column;
  }

  rule.forEach(add);
  return {
    view: [list, button("Add a condition", () => add({}).focus(), { class: "more" })],
    read: () => [...readers.values()].flatMap((read) => read()),
  };
}
