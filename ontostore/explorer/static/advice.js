// The page's inputs for the options and recipe keys that the server advises.
import { ROLES } from "./columns.js";
import { LAYOUT } from "./layout.js";

export const INPUTS = {
  name: "Name",
  max_concepts: "Most concepts",
  min_support: "Fewest objects in a concept",
  by: "Split first by",
  relearn: "Also look for new concepts",
};

const SETTINGS = new Map([
  ...LAYOUT.map(([key, name, choices]) => [key, [name, new Map(Array.isArray(choices) ? choices : [])]]),
  ...Object.entries(INPUTS).map(([key, name]) => [key, [name, new Map([["true", ""]])]]),
  ["type", ["Read as", new Map(Object.entries(ROLES))]],
  ...Object.entries({ id: "id", label: "label", ignore: "ignored" }).map(([key, role]) => [
    key,
    [`Read as: ${ROLES[role]}`],
  ]),
]);

function inputFor({ name, value }) {
  const [title, choices] = SETTINGS.get(name);
  const given = String(value ?? "");
  return `“${[title, choices?.get(given) ?? given].filter(Boolean).join(": ")}”`;
}

/** A message, and after it the inputs for those of an answer's `options` that it advises. */
export function withInputs(message, options = []) {
  const inputs = options.filter(({ name, text }) => SETTINGS.has(name) && message.includes(text)).map(inputFor);
  return inputs.length ? `${message} In this form, see ${inputs.join(" or ")}.` : message;
}
