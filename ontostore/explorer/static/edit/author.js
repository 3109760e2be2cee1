// The name under which this browser's changes are logged. The user is asked before the first change.
import { byId, element, field, fill, quiet } from "../elements.js";
import { agreed } from "../questions.js";

const KEY = "ontostore author";

const author = () => localStorage.getItem(KEY);

export function showAuthor(isEditing) {
  fill(byId("author"), author()).hidden = !(isEditing && author());
}

async function ask() {
  const input = element("input", {
    value: author(),
    autofocus: true,
    required: true,
    pattern: ".*\\S.*",
    maxlength: 200,
    autocomplete: "name",
  });
  const why = quiet("The log keeps this name with each change that you make. This browser remembers it.");
  if (await agreed("Who is making changes?", "Continue", why, field("Your name", input)))
    localStorage.setItem(KEY, input.value.trim());
  showAuthor(true);
}

/** The parameters of a request, with the author if it stores anything. */
export async function signed(parameters) {
  if (parameters.dry_run) return parameters;
  if (!author()) await ask();
  if (!author()) throw Object.assign(new Error("Nothing was stored, since the log needs your name."), { status: 499 });
  // A message that quotes a long label may be more than the log takes.
  return { ...parameters, message: parameters.message?.slice(0, 500), author: author() };
}

byId("author").addEventListener("click", ask);
