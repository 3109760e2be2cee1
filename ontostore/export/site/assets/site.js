// The whole tree and the search. Every page reads without them. Names reach a page only as text.

const AT_A_TIME = 100; // rows of the tree, or of the search
const { root, file, way } = document.body.dataset;
const source = globalThis.vocabulary;

// A retired concept has null for its children.
const concepts = source.concepts.map(([folder, label, code, children, names, hidden, fragment]) => ({
  href: root + folder + file,
  label,
  code,
  children,
  names,
  hidden,
  fragment,
}));

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const link = ({ href, label, code }, ...more) =>
  element("a", { href, dir: "auto" }, code && element("span", { className: "code" }, `${code} `), label, ...more);

/** `ahead` is the rest of the way to the page's own concept, if that leads through here. */
function branches(numbers, ahead = []) {
  const list = element("ul");
  function more(start, stop, side) {
    function onclick() {
      const [from, to] =
        side === "before" ? [Math.max(start, stop - AT_A_TIME), stop] : [start, Math.min(stop, start + AT_A_TIME)];
      const added = rows(from, to);
      row.replaceWith(...more(start, from, side), ...added, ...more(to, stop, side));
      added[0].querySelector("a").focus();
    }
    const row = element(
      "li",
      {},
      element("button", { className: "more", onclick }, `${(stop - start).toLocaleString("en")} more`),
    );
    return start < stop ? [row] : [];
  }
  const rows = (start, stop) =>
    numbers.slice(start, stop).map((each) => branch(each, each === ahead[0] && ahead.slice(1)));
  const start = Math.max(0, Math.min(numbers.indexOf(ahead[0]) - AT_A_TIME / 2, numbers.length - AT_A_TIME));
  list.append(
    ...more(0, start, "before"),
    ...rows(start, start + AT_A_TIME),
    ...more(start + AT_A_TIME, numbers.length),
  );
  return list;
}

function branch(number, ahead) {
  const concept = concepts[number];
  const row = element("li", {}, link(concept));
  if (ahead?.length === 0) row.firstChild.setAttribute("aria-current", "page");
  if (concept.children.length === 0) return row;
  let below;
  function unfold(isOpen) {
    if (isOpen) below ??= row.appendChild(branches(concept.children, ahead || []));
    if (below) below.hidden = !isOpen;
    toggle.setAttribute("aria-expanded", isOpen);
  }
  const toggle = element("button", { onclick: () => unfold(!below || below.hidden) });
  toggle.setAttribute("aria-label", `Narrower concepts of ${concept.label}`);
  row.prepend(toggle);
  unfold(Boolean(ahead));
  return row;
}

function showTree() {
  const tree = document.getElementById("tree");
  tree.replaceChildren(branches(source.tops, way ? way.split(" ").map(Number) : []));
  const current = tree.querySelector("[aria-current]")?.getBoundingClientRect();
  if (current && current.bottom > innerHeight * 0.7) tree.scrollTop = current.top - innerHeight / 2;
}

const folded = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase()
    .replaceAll("ß", "ss");

/** The concepts with a name that holds every word: whole names first, then those that start so, then the shortest. */
function search(text) {
  const words = folded(text).split(/\s+/).filter(Boolean);
  const whole = words.join(" ");
  const hits = [];
  for (const concept of words.length ? concepts.slice(source.first) : []) {
    concept.keys ??= [concept.label, ...concept.names, ...concept.hidden].map(folded);
    let best;
    concept.keys.forEach((key, place) => {
      if (!words.every((word) => key.includes(word))) return;
      const fit = key === whole ? 0 : key.startsWith(whole) ? 1 : key.includes(` ${words[0]}`) ? 2 : 3;
      const rank = (concept.children ? 0 : 8) + 2 * fit + (place > 0) + key.length / 1e5;
      if (!best || rank < best.rank) best = { concept, rank, name: concept.names[place - 1] };
    });
    if (best) hits.push(best);
  }
  return hits.sort((one, other) => one.rank - other.rank);
}

function showSearch() {
  const box = document.getElementById("search");
  const found = element("div", { id: "found", hidden: true });
  function oninput() {
    const hits = search(input.value);
    const remark = ({ concept, name }) => [name, !concept.children && "retired"].filter(Boolean).join(" · ");
    const links = hits.slice(0, AT_A_TIME).map((hit) => link(hit.concept, element("small", {}, remark(hit))));
    const rest = hits.length - links.length;
    const last = rest
      ? `${rest.toLocaleString("en")} more. Type another word.`
      : !hits.length && "No concept has such a name.";
    found.replaceChildren(...links, last ? element("p", { className: "quiet", role: "status" }, last) : "");
    found.hidden = !input.value.trim();
  }
  const input = element("input", {
    type: "search",
    placeholder: "Search",
    ariaLabel: "Search",
    oninput,
    onclick: oninput,
  });
  box.append(input, found);
  box.addEventListener("keydown", (event) => {
    const stops = [input, ...found.querySelectorAll("a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step) event.preventDefault();
    if (step) stops[stops.indexOf(event.target) + step]?.focus();
    if (event.key === "Enter" && event.target === input) stops[1]?.click();
    if (event.key !== "Escape") return;
    input.focus();
    found.hidden = true;
  });
  for (const kind of ["click", "focusin"])
    document.addEventListener(kind, ({ target }) => {
      found.hidden ||= !box.contains(target);
    });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === input) return;
    event.preventDefault();
    input.focus();
  });
}

/** An IRI that differs from the first page's only after `#` cannot have a page of its own. */
function followFragment() {
  const wanted = [location.hash.slice(1), decodeURIComponent(location.hash.slice(1))];
  const concept = !root && location.hash && concepts.find(({ fragment }) => fragment && wanted.includes(fragment));
  if (concept) location.replace(concept.href);
}

function nameLanguages() {
  for (const each of document.querySelectorAll("dt.language, .languages a")) {
    const tag = each.textContent;
    each[each.href ? "title" : "textContent"] = new Intl.DisplayNames(each.href ? tag : "en", { type: "language" }).of(
      tag,
    );
  }
}

showTree();
showSearch();
addEventListener("hashchange", followFragment);
followFragment();
nameLanguages();
