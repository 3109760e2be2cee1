// The address, which says everything that is shown.
import { at, conceptPath, ontologyPath, withQuery } from "./server.js";

// `classify` is the JSON of a new object, `having` a value whose objects are listed, `view` is tree or diagram, and `tab` is a panel's id.
const PARAMETERS = ["since", "classify", "having", "nearby", "stable", "view", "tab"];

export function place() {
  const [, reference, , id] = location.pathname.slice(at("").length).split("/").map(decodeURIComponent);
  const query = new URLSearchParams(location.search);
  return { reference, id, ...Object.fromEntries(PARAMETERS.map((name) => [name, query.get(name)])) };
}

export function addressOf({ reference, id, ...parameters }) {
  if (!reference) return at("");
  return withQuery(id ? conceptPath(reference, id) : ontologyPath(reference), parameters);
}
