// The server's secret. The user is asked for it when a request is refused, and this tab then keeps it.
import { element, field, quiet } from "./elements.js";
import { agreed } from "./questions.js";

const KEY = "ontostore secret";

let asking;

export const secret = () => sessionStorage.getItem(KEY);

async function ask() {
  const input = element("input", {
    type: "password",
    autofocus: true,
    required: true,
    pattern: "[!-~]+",
    autocomplete: "off",
  });
  const why = secret() ? "That was not the secret." : "Whoever started this server has set a secret.";
  const isGiven = await agreed("Enter the secret", "Continue", quiet(why), field("Secret", input));
  if (isGiven) sessionStorage.setItem(KEY, input.value);
  return isGiven;
}

/** Whether the user gave one. Requests that are refused together share one question. */
export const askForSecret = () => (asking ??= ask().finally(() => (asking = null)));
