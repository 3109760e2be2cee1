// Questions that must be answered before a request goes on.
import { button, element, modal } from "./elements.js";

/** Whether the user went on. */
export const agreed = (title, verb, ...children) =>
  new Promise((answer) => {
    function submit(event) {
      event.preventDefault();
      dialog.close("agreed");
    }
    const actions = element(
      "div",
      { class: "actions" },
      element("button", { class: "primary" }, verb),
      button("Cancel", () => dialog.close()),
    );
    const dialog = modal(title, element("form", { submit }, children, actions));
    dialog.addEventListener("close", () => answer(dialog.returnValue === "agreed"));
  });
