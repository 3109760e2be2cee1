// Addresses, and requests to the HTTP API.
import { inPageWords } from "./names.js";
import { askForSecret, secret } from "./secret.js";

export const NO_ANSWER = "The server does not answer. Is ontostore serve still running?";

/** A path of this server. Behind a proxy, they all start with the proxy's own. */
export const at = (path) => new URL("..", import.meta.url).pathname + path;
export const ontologyPath = (reference) => at(`ontologies/${encodeURIComponent(reference).replaceAll("%40", "@")}`);
export const conceptPath = (reference, id) => `${ontologyPath(reference)}/concepts/${encodeURIComponent(id)}`;

export function withQuery(path, parameters) {
  const pairs = Object.entries(parameters).flatMap(([key, values]) =>
    [values]
      .flat()
      .filter((value) => value != null)
      .map((value) => [key, value]),
  );
  return pairs.length ? `${path}${path.includes("?") ? "&" : "?"}${new URLSearchParams(pairs)}` : path;
}

/** Where `needsYes`, the request may be repeated with `yes`. */
const refusal = (status, { error, confirm, options }) =>
  Object.assign(new Error(inPageWords(confirm ?? error, options)), { status, needsYes: Boolean(confirm) });

/** It carries the server's secret, and is sent again once the user has given another. */
export async function request(address, options = {}) {
  const sent = secret();
  const headers = { Accept: "application/json", ...options.headers, ...(sent && { Authorization: `Bearer ${sent}` }) };
  const response = await fetch(address, { ...options, headers }).catch((error) => {
    throw error.name === "AbortError" ? error : Object.assign(new Error(NO_ANSWER), { status: 503 });
  });
  if (response.status === 401) {
    if (secret() !== sent || (await askForSecret())) return request(address, options);
    throw refusal(401, { error: "This needs the server's secret." });
  }
  if (response.ok) return response;
  throw refusal(
    response.status,
    await response.json().catch(() => ({ error: `The server answered ${response.status}.` })),
  );
}

export async function ask(address, body) {
  return (await request(address, body && { method: "POST", body })).json();
}

/** The answer to long work. Each line of progress before it is given to `onProgress`. */
export async function awaitWork(address, options, onProgress) {
  const response = await request(address, { ...options, headers: { Accept: "application/x-ndjson" } });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    for (const line of lines.map((text) => JSON.parse(text))) {
      if (line.status === 200) return line.answer;
      if (line.status) throw refusal(line.status, line.answer);
      onProgress(line);
    }
  }
  throw new Error("The server stopped before it had finished.");
}

/** Answers can overtake one another. Each call gives a test of whether it is still the latest call. */
export function turns() {
  let latest = 0;
  return () => {
    const mine = ++latest;
    return () => mine === latest;
  };
}

/** Each call abandons the request of the call before it, and gives the signal for a new one. */
export function signals() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}
