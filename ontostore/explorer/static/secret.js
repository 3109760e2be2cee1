// The server's secret. The user is asked for it when a request is refused, and this tab then keeps it.
import { button, element, field, modal, quiet } from "./elements.js";

const KEY = "ontostore secret";

let asking;

export const secret = () => sessionStorage.getItem(KEY);

function ask(answer) {
  const input = element("input", {
    type: "password",
    autofocus: true,
    required: true,
    pattern: "[!-~]+",
    autocomplete: "off",
  });
  const why = secret() ? "That was not the secret." : "Whoever started this server has set a secret.";
  function submit(event) {
    event.preventDefault();
    sessionStorage.setItem(KEY, input.value);
    dialog.close("given");
  }
  const actions = element(
    "div",
    { class: "actions" },
    element("button", { class: "primary" }, "Continue"),
    button("Cancel", () => dialog.close()),
  );
  const dialog = modal("Enter the secret", element("form", { submit }, quiet(why), field("Secret", input), actions));
  dialog.addEventListener("close", () => answer(dialog.returnValue === "given"));
}

/** Whether the user gave one. Requests that are refused together share one question. */
export const askForSecret = () => (asking ??= new Promise(ask).finally(() => (asking = null)));
