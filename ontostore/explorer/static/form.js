// The inputs that describe a new object, made from what the version stores.
import { element, fill, quiet } from "./elements.js";
import { searchPath } from "./search.js";
import { ask, turns } from "./server.js";

const tick = (name, checked = false) =>
  element("label", { class: "tick" }, element("input", { type: "checkbox", value: name, checked }), name);

function ticks(legend, choices) {
  const boxes = element("div", { class: "ticks" }, choices.map((name) => tick(name)));
  return {
    boxes,
    view: element("fieldset", {}, element("legend", {}, legend), boxes),
    read: () => [...boxes.querySelectorAll(":checked")].map((box) => box.value),
  };
}

/** Where the choices are too many to list, a search adds more of them. */
function adder(reference, kind, boxes) {
  const offers = element("div", { class: "ticks" });
  const takeTurn = turns();
  async function offer({ target: { value } }) {
    const isLatest = takeTurn();
    const hits = value.trim() ? await ask(`${searchPath(reference, value)}&kind=${kind}`) : [];
    if (isLatest()) fill(offers, hits.map(({ name }) => element("button", { type: "button", click: () => add(name) }, name)));
  }
  function add(name) {
    const listed = [...boxes.querySelectorAll("input")].find((box) => box.value === name);
    if (listed) listed.checked = true;
    else boxes.prepend(tick(name, true));
  }
  const label = `Find another ${kind}`;
  return [element("input", { type: "search", placeholder: label, "aria-label": label, input: offer }), offers];
}

function column({ name, kind, choices, complete, hint }, index) {
  if (kind === "tags" && complete) {
    const { view, read } = ticks(name, choices);
    return { view, read: () => (read().length ? read() : null) };
  }
  const id = `column-${index}`;
  const options = choices.map((choice) => element("option", { value: choice }, choice));
  let input;
  if (kind === "number") input = element("input", { id, type: "number", step: "any", placeholder: hint });
  else if (kind === "date") input = element("input", { id, type: "date", title: hint });
  else if (complete) input = element("select", { id }, element("option", { value: "" }, "—"), options);
  else input = element("input", { id, list: `${id}-choices` });
  const suggestions = input.hasAttribute("list") && element("datalist", { id: `${id}-choices` }, options);
  return {
    view: element("div", { class: "field" }, element("label", { for: id }, name), input, suggestions),
    read: () => (input.value === "" ? null : kind === "number" ? input.valueAsNumber : input.value),
  };
}

/** The inputs, and a function that reads them as the body of a request to classify. */
export function inputsFor({ reference, form: { takes, fields } }) {
  if (takes === "row") {
    const columns = fields.map(column);
    const values = () => columns.map(({ read }, index) => [fields[index].name, read()]);
    return {
      view: [quiet("Fill in what you know. Any field may stay empty."), columns.map(({ view }) => view)],
      read: () => ({ row: Object.fromEntries(values().filter(([, value]) => value !== null)) }),
    };
  }
  const [{ choices, complete }] = fields;
  const [legend, kind] = takes === "has" ? ["It has", "attribute"] : ["It is like", "object"];
  const { boxes, view, read } = ticks(legend, choices);
  return { view: [view, !complete && adder(reference, kind, boxes)], read: () => ({ [takes]: read() }) };
}
