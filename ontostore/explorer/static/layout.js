// The inputs that say where a file's table is and how it is written, for when the reader cannot tell.
import { element, field, option } from "./elements.js";

const YES_OR_NO = [
  ["true", "yes"],
  ["false", "no"],
];
// Each key of a recipe, its name, and its choices or a hint.
export const LAYOUT = [
  ["header", "Row of the column names", "1, or 0 for none"],
  ["sheet", "Sheet of a workbook", ""],
  [
    "delimiter",
    "Between cells",
    [
      [",", "comma"],
      [";", "semicolon"],
      ["\t", "tab"],
      ["|", "bar"],
    ],
  ],
  [
    "decimal",
    "Decimal mark",
    [
      [".", "point"],
      [",", "comma"],
    ],
  ],
  [
    "dates",
    "Order in dates",
    [
      ["day-first", "day first"],
      ["month-first", "month first"],
    ],
  ],
  ["missing", "Words for no value", "such as unknown, n/a"],
  ["encoding", "Encoding", "such as cp1252"],
  ["fill_down", "A blank repeats the cell above", YES_OR_NO],
  ["skip_remarks", "Odd rows are headings or remarks", YES_OR_NO],
  ["merge_by", "Column that joins rows into one object", 'its name, or "" for none'],
  [
    "quotes",
    "A quotation mark in a cell",
    [
      ["doubled", "is doubled"],
      ["backslash", "follows a backslash"],
      ["none", "is plain text"],
    ],
  ],
  ["pairs", "A row is an object and an attribute", YES_OR_NO],
];

/** A header that is no number stays text, for the server to refuse. */
function valueOf(key, text) {
  if (key === "missing") return text.split(",").map((word) => word.trim());
  if (key === "header" && /^\s*\d+\s*$/.test(text)) return Number(text);
  if (key === "merge_by" && text === '""') return "";
  return ["fill_down", "pairs", "skip_remarks"].includes(key) ? text === "true" : text;
}

/** `values` holds what has been said, by key. The inputs are all, or those for `keys`. */
export function layoutInputs(changed, keys) {
  const values = {};
  function input([key, name, choices]) {
    const change = ({ target: { value } }) => {
      values[key] = value === "" ? undefined : valueOf(key, value);
      changed(key);
    };
    // Enter must apply the text, and not save the form.
    const keydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      event.target.blur();
    };
    const control = Array.isArray(choices)
      ? element(
          "select",
          { change },
          option("", "find out"),
          choices.map(([value, text]) => option(value, text)),
        )
      : element("input", { change, keydown, placeholder: choices });
    return field(name, control);
  }
  const inputs = LAYOUT.filter(([key]) => keys?.includes(key) ?? true).map(input);
  const summary = element("summary", {}, "The file’s layout");
  return { values, view: element("details", { class: "layout" }, summary, element("div", {}, inputs)) };
}
