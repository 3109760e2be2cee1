// The inputs that describe a new object, made from what the version stores. Text is sent just as it was typed.
import { element, field, option, quiet, suggestions } from "./elements.js";
import { found } from "./search.js";
import { Ticks } from "./ticks.js";

function column({ name, kind, choices, hint }) {
  if (kind === "tags") {
    const ticks = new Ticks(name, choices, { other: "Another tag" });
    return { view: ticks.view, read: () => ticks.value, write: (tags) => (ticks.value = [tags ?? []].flat()) };
  }
  const input =
    kind === "cross"
      ? element(
          "select",
          {},
          option("", "—"),
          choices.map((choice) => option(choice, choice)),
        )
      : element(kind === "text" ? "textarea" : "input", {
          placeholder: hint || choices.slice(0, 3).join(", ") + (choices.length > 3 ? ", …" : ""),
          autocomplete: "off",
        });
  return {
    view: field(name, input, ["category", "path"].includes(kind) && suggestions(input, choices)),
    read: () => input.value.trim(),
    write: (value) => (input.value = value ?? ""),
  };
}

/** `read` gives the body of a request to classify, and `write` shows one. */
export function inputsFor({ reference, form: { takes, fields } }) {
  if (takes === "row") {
    const columns = new Map(fields.map((each) => [each.name, column(each)]));
    const values = () => [...columns].map(([name, { read }]) => [name, read()]);
    return {
      view: [
        quiet("Describe a new object, to see where it belongs. Any field may stay empty."),
        [...columns.values()].map(({ view }) => view),
      ],
      read: () => ({ row: Object.fromEntries(values().filter(([, value]) => value.length > 0)) }),
      write({ row }) {
        // A blank form starts with what every stored object has. A field that the user has emptied stays empty.
        const given = new Map(row ? Object.entries(row) : fields.map(({ name, shared }) => [name, shared[0]]));
        for (const [name, { write }] of columns) write(given.get(name));
      },
    };
  }
  const [{ choices, complete, shared }] = fields;
  const [legend, kind] = takes === "has" ? ["It has", "attribute"] : ["It is like", "object"];
  const ticks = new Ticks(legend, choices, {
    other: !complete && `Find another ${kind}`,
    find: (text) => found(reference, { text, kind }),
  });
  return {
    view: [ticks.view, shared.length > 0 && quiet("What every stored object has is ticked from the start.")],
    read: () => ({ [takes]: ticks.value }),
    write: (body) => (ticks.value = [body[takes] ?? shared].flat()),
  };
}
