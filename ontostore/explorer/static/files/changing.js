// The form that changes the shown ontology by a file: new objects, corrected rows, or edited concepts.
// The file is tried first, and saved only when the user has seen what it changes.
import { changeLists, isUnchanged } from "../changes.js";
import { columnChoice, element, field, fill, notes, quiet } from "../elements.js";
import { INPUTS } from "../names.js";
import { ontologyPath } from "../server.js";
import { Ticks } from "../ticks.js";
import { Columns } from "./columns.js";

const ROUTES = { add: "add", update: "update", curate: "import" };

function relearning(overview, changed) {
  const box = element("input", { type: "checkbox" });
  const dropped = new Ticks(
    "Leave out for good",
    overview.form.takes === "row" ? overview.form.fields.map(({ name }) => name) : [],
  );
  const label = element(
    "label",
    { class: "check" },
    box,
    `${INPUTS.relearn}. Those that have been curated stay as they are.`,
  );
  function change() {
    dropped.view.hidden = !box.checked || overview.form.takes !== "row";
    changed();
  }
  dropped.view.hidden = true;
  return {
    view: element("div", { change }, label, dropped.view),
    read: () => box.checked && { relearn: true, ignore: dropped.value },
  };
}

export function changing({ sender, roles, finish, explorer }, purpose) {
  const { overview } = explorer.shown;
  const path = `${ontologyPath(overview.name)}/${ROUTES[purpose]}`;
  const columns = purpose === "add" && overview.awaits_rows && new Columns({ sender, roles }, check);
  const relearn = purpose === "update" ? relearning(overview, () => check()) : null;
  const [filing, result] = [element("div", { class: "options" }), element("div", { class: "preview" })];
  let recognised;
  let filedIn;
  let confirmed;
  let before; // the version that the preview was of

  const parameters = () => ({
    ...relearn?.read(),
    ...(filedIn?.value && filedIn.value !== overview.filed_in && { filed_in: filedIn.value }),
    ...(columns && { recipe: JSON.stringify(columns.recipe) }),
    ...confirmed,
  });

  async function check(more) {
    confirmed = more;
    fill(result);
    if (columns && !(await columns.read(recognised.columns, filedIn.value || null))) return;
    const answer = await sender.look(path, { ...parameters(), dry_run: true }, "Comparing", check);
    if (!answer) return;
    before = answer.version;
    const isSame = isUnchanged(answer.changes) && !parameters().ignore?.length;
    fill(
      result,
      element("h3", {}, "What would change"),
      notes((columns ? columns.news(answer) : answer).notes),
      isSame ? quiet("Nothing would change.") : changeLists(answer.changes),
    );
    if (!isSame) sender.allow();
  }

  function refresh(latest) {
    const isOther = String(latest.columns) !== String(recognised?.columns);
    recognised = latest;
    if (isOther && purpose !== "curate" && overview.has_rules) {
      const likely = overview.awaits_rows ? recognised.filed_in : null;
      const none = overview.filed_in ? `as before: ${overview.filed_in}` : "none";
      filedIn = columnChoice(recognised.columns, likely, none, { change: () => check() });
      fill(filing, field(INPUTS.filed_in, filedIn));
    }
    return check();
  }

  async function save(more) {
    const answer = await sender.save(path, { ...parameters(), ...more }, "Saving", save);
    if (!answer) return;
    const news = columns ? columns.news(answer) : answer;
    if (answer.version === before) return finish(news, "Saved.");
    const awaitsFiling = purpose === "add" && (overview.awaits_rows || overview.is_filed);
    const place = awaitsFiling ? { tab: "review" } : { id: null, since: String(before), tab: "compare" };
    finish(news, `Saved as version ${answer.version}.`, place);
  }

  const verb = purpose === "add" ? "Add these objects" : "Save these changes";
  return { verb, view: [filing, relearn?.view, columns?.view, result], refresh, save };
}
