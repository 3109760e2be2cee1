// What the page calls the server's options and commands, in its forms and in the server's messages.

export const ROLES = {
  category: "categories",
  number: "numbers",
  cross: "yes or no",
  date: "dates",
  tags: "lists of tags",
  path: "paths, as in A > B",
  text: "text",
  id: "the objects’ names",
  label: "the label to predict",
  ignored: "leave it out",
};

const YES_OR_NO = { true: "yes", false: "no" };

/** For each reading option, its name, and its choices or a hint. */
export const LAYOUT = {
  sheet: ["Sheet", "or the key of a table in JSON"],
  header: ["Row of the column names", "1, or 0 for none"],
  delimiter: ["Between cells", { ",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space" }],
  decimal: ["Decimal mark", { ".": "point", ",": "comma" }],
  dates: ["Order in dates", { "day-first": "day first", "month-first": "month first" }],
  missing: ["Words for no value", "such as unknown, n/a"],
  encoding: ["Encoding", "such as cp1252"],
  fill_down: ["A blank repeats the cell above", YES_OR_NO],
  skip_remarks: ["Odd rows are headings or remarks", YES_OR_NO],
  merge_by: ["Column that joins rows into one object", 'its name, or "" for none'],
  quotes: [
    "A quotation mark in a cell",
    { doubled: "is doubled", backslash: "follows a backslash", none: "is plain text" },
  ],
  pairs: ["A row is an object and an attribute", YES_OR_NO],
  format: ["Format", "an extension, such as csv"],
  class: ["In RDF, the class of the rows", "its IRI"],
};

export const INPUTS = {
  name: "Name",
  max_concepts: "Most concepts",
  min_support: "Fewest objects in a concept",
  by: "Split first by",
  relearn: "Also look for new concepts",
  filed_in: "Column with their concepts",
  parent: "Column with their parents",
  levels: "Columns of the levels",
  separator: "Between the levels of a path",
  as: "Concepts to take",
  base_iri: "Start of relative IRIs",
  min_precision: "Least precision",
  yes: "Do it anyway",
};

export const PURPOSES = {
  add: "New objects",
  update: "Corrected rows",
  curate: "Edited concepts",
  import: "Your own hierarchy",
  build: "Find a hierarchy",
};

const ROLE_OF = { id: "id", label: "label", ignore: "ignored" }; // for the options that name a column

const OPTIONS = new Map([
  ...Object.entries(LAYOUT),
  ...Object.entries(INPUTS).map(([key, name]) => [key, [name, { true: "" }]]),
  ["type", ["Read as", ROLES]],
  ...Object.keys(ROLE_OF).map((key) => [key, []]),
]);

// A command stands before any that it starts with.
const COMMANDS = Object.entries({
  "curate retire --undo": "Bring it back",
  "curate add": "Add below",
  "curate file": "File objects",
  "curate move": "Move",
  "curate scheme": "Describe",
  review: "Review",
  log: "History",
  revert: "Go back to this version",
  export: "Download",
  taxonomy: "Taxonomy",
  approximate: "Approximate",
  ...PURPOSES,
});

/** How a message quotes a user's own text, which must be shown as it is, and how it marks code. */
export const QUOTED_OR_CODE = /(?<!\w)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")(?!\w)|`[^`]+`/;

function inputFor(name, value) {
  if (name === "ignore" && value) return `Leave out: ${value}`;
  if (name in ROLE_OF) return `Read ${value ? `${value} ` : ""}as: ${ROLES[ROLE_OF[name]]}`;
  const [title, choices] = OPTIONS.get(name);
  const given = String(value ?? "");
  const named = typeof choices === "object" && Object.hasOwn(choices, given) ? choices[given] : given;
  return [title, named].filter(Boolean).join(": ");
}

function controlFor(code) {
  const words = `${code.replaceAll("`", "").replace(/^ontostore /, "")} `;
  return code.startsWith("`") && COMMANDS.find(([command]) => words.startsWith(`${command} `))?.[1];
}

/** A message with the page's inputs and buttons in the place of the `options` and the commands that it advises. */
export function inPageWords(message, options = []) {
  const inputs = new Map();
  for (const { name, value, text } of options.toSorted((one, two) => two.text.length - one.text.length)) {
    const key = name.replace(/_$/, "");
    if (OPTIONS.has(key)) inputs.set(text, inputFor(key, value));
  }
  const advised = [...inputs.keys()].map((text) => text.replace(/[^\w\s]/g, "\\$&"));
  return message.replace(new RegExp([...advised, QUOTED_OR_CODE.source].join("|"), "g"), (found) => {
    const name = inputs.get(found) ?? controlFor(found);
    return name ? `“${name}”` : found;
  });
}
