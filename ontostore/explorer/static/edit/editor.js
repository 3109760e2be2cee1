// The frame of every form that changes something: what saving would do, the button, and a refusal.
import { button, byId, element, field, fill, modal, oneAtATime, problem } from "../elements.js";
import { INPUTS } from "../names.js";
import { signals } from "../server.js";
import { announce } from "../status.js";
import { draftOf, forget, keep, showDrafts } from "./drafts.js";

const PAUSE = 250; // milliseconds after the last change

/**
 * `preview(signal)` says what the form would do as it stands. `save(parameters)` does it, with the `message` that the
 * user gave and, once they have confirmed a warning, `yes`.
 */
function formOf({ verb, view, preview, save, isLong, reason = "Reason" }, close) {
  const result = element("div", { class: "preview", "aria-live": "polite" });
  const failure = element("div");
  const confirm = element("button", { class: "primary" }, verb);
  const message = element("input", { maxlength: 500, placeholder: "optional, for the history", autocomplete: "off" });
  const nextSignal = signals();
  let timer;
  let isTouched = false;

  function refresh() {
    const signal = nextSignal();
    clearTimeout(timer);
    result.ariaBusy = "true";
    timer = setTimeout(async () => {
      const shown = await preview?.(signal).catch(problem);
      if (!signal.aborted) fill(result, shown).ariaBusy = "false";
    }, PAUSE);
  }

  const send = oneAtATime(async (more) => {
    fill(failure);
    fill(confirm, "Saving …");
    await save({ ...(message.value.trim() && { message: message.value.trim() }), ...more }).catch((error) =>
      fill(failure, problem(error, error.needsYes && button(INPUTS.yes, () => send({ yes: true })))),
    );
    fill(confirm, verb);
  });

  function submit(event) {
    event.preventDefault();
    send();
  }

  function input({ target }) {
    isTouched = true;
    fill(failure);
    if (target !== message) refresh();
  }

  const actions = element("div", { class: "actions" }, confirm, button("Cancel", close));
  const form = element(
    "form",
    { class: isLong ? "editor long" : "editor", submit, input },
    element("div", {}, view, element("div", { class: "reason" }, field(reason, message))),
    element("div", { class: "foot" }, result, element("div", { class: "saving" }, failure, actions)),
  );
  announce();
  refresh();
  return { form, confirm, hasWork: () => isTouched };
}

const ownerOf = ({ overview, page }) => `${overview.name} ${page.concept.id}`;

/** The form that the shown concept has open, if any. */
export const openForm = (shown) => draftOf(ownerOf(shown))?.view;

/**
 * A form that takes the place of the shown concept's page. `save` gives the arguments of `explorer.saved`, or nothing
 * if there was nothing to save.
 */
export function showForm(explorer, { title, first, save, ...parts }) {
  const { overview, page } = explorer.shown;

  function close() {
    forget(draft);
    explorer.showConcept();
  }

  async function saveAndClose(parameters) {
    const outcome = await save(parameters);
    forget(draft);
    // Any sooner, the old page would be back for a moment.
    if (outcome) await explorer.saved(...outcome);
    explorer.showConcept();
  }

  async function resume() {
    await explorer.visit(overview.name, { id: page.concept.id });
    fill(byId("concept"), draft.view); // Its concept may be gone, and the text is still wanted.
    explorer.showPanelTop();
  }

  const { form, confirm, hasWork } = formOf({ ...parts, save: saveAndClose }, close);
  const view = element("div", {}, element("h2", {}, title), form);
  const draft = { owner: ownerOf(explorer.shown), title, view, hasWork, resume, discard: close };
  keep(draft);
  explorer.showConcept();
  (first ?? confirm).focus();
}

/** The same in a dialog, for what is about no one concept. */
export function showDialog(explorer, { title, first, save, ...parts }) {
  if (draftOf(title)?.hasWork()) return draftOf(title).resume();
  let dialog;

  function close() {
    forget(draft);
    dialog.close();
  }

  async function saveAndClose(parameters) {
    const outcome = await save(parameters);
    close();
    if (outcome) await explorer.saved(...outcome);
  }

  function open() {
    dialog = modal(title, form);
    dialog.classList.add("medium");
    dialog.addEventListener("close", showDrafts); // Escape must not lose what was typed.
    showDrafts();
    (first ?? confirm.nextSibling).focus();
  }

  const { form, confirm, hasWork } = formOf({ ...parts, save: saveAndClose }, close);
  const draft = { owner: title, title, view: form, hasWork, resume: open, discard: close };
  keep(draft);
  open();
}
