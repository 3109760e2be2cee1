// Addresses, and questions to the HTTP API.

export const ontologyPath = (reference) => `/ontologies/${encodeURIComponent(reference).replaceAll("%40", "@")}`;
export const conceptPath = (reference, id) => `${ontologyPath(reference)}/concepts/${id}`;

export function withQuery(path, parameters) {
  const pairs = Object.entries(parameters).flatMap(([key, values]) =>
    [values].flat().filter((value) => value != null).map((value) => [key, value]),
  );
  return pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path;
}

export async function ask(address, body) {
  const headers = { Accept: "application/json", "Content-Type": "application/json" };
  const response = await fetch(address, { headers, ...(body && { method: "POST", body: JSON.stringify(body) }) }).catch(() => {
    throw new Error("The server does not answer. Start it again with: ontostore serve");
  });
  const answer = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** Answers can overtake one another. Each call gives a test of whether it is still the latest call. */
export function turns() {
  let latest = 0;
  return () => {
    const mine = ++latest;
    return () => mine === latest;
  };
}
