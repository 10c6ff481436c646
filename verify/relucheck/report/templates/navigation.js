// The address holds the search, the filter and the target. The history entry holds the place that was being read.
const form = document.getElementById("filters");
const { q: search, show: choice, count } = form.elements;
const front = document.getElementById("front");
const best = document.getElementById("best");
const KINDS = { theorem: "thm", proposition: "prop", corollary: "cor", corollaries: "cor", definition: "def", lem: "lemma" };
const REFERENCE = /^(thm|prop|cor|lemma|def) [a-z]?[\d.]*( |$)/;

function words(text) {
  const found = text.toLowerCase().replace(/\.(?!\d)|\b(thm|prop|cor|lem)\./g, "$1 ").split(/[\s\-/_(),;:`~“”]+/).filter(Boolean);
  const kind = (word) => [word, word.replace(/s$/, "")].filter((form) => Object.hasOwn(KINDS, form)).map((form) => KINDS[form]);
  return found.map((word) => kind(word)[0] ?? word);
}

// A step is shown or hidden together with its display.
const entries = [...document.querySelectorAll("[data-tags]")].map((element) => ({ element, box: element.closest("article") }));
const boxes = [...new Set(entries.map((entry) => entry.box))];
const moved = new Map();

// 0 if it does not match; 1 if it mentions the words; more if they are its name.
function score(entry, asked) {
  const { tags, name, text } = entry.element.dataset;
  if (choice.value && !tags.split(" ").includes(choice.value)) return 0;
  if (!asked.length) return 1;
  entry.name ??= ` ${words(name).join(" ")} `;
  entry.text ??= `${entry.name}${words(text).join(" ")} `;
  const phrase = ` ${asked.join(" ")} `;
  if (entry.name === phrase) return tags.startsWith("result") ? 5 : 4;
  if (entry.name.includes(phrase)) return entry.name.startsWith(phrase) ? 3 : 2;
  if (/\.(tex|md):\d+$/.test(search.value.trim())) return +entry.text.includes(phrase);
  const edge = REFERENCE.test(phrase.trim()) ? " " : "";
  return +asked.every((word) => entry.text.includes(edge + word + edge));
}

let applied = "\n";
function filter() {
  if (applied === (applied = `${choice.value}\n${search.value}`)) return;
  const asked = words(search.value);
  const active = Boolean(asked.length || choice.value);
  const scores = new Map();
  let shown = 0;
  for (const entry of entries) {
    const found = score(entry, asked);
    shown += found > 0;
    entry.element.classList.toggle("aside", !found);
    scores.set(entry.box, Math.max(found, scores.get(entry.box) ?? 0));
  }
  for (const [box, place] of moved) place.replaceWith(box);
  moved.clear();
  for (const box of boxes) box.hidden = !scores.get(box);
  for (const box of boxes.filter((box) => scores.get(box) > 1).sort((a, b) => scores.get(b) - scores.get(a))) {
    moved.set(box, document.createComment(""));
    box.replaceWith(moved.get(box));
    best.append(box);
  }
  for (const part of document.querySelectorAll(".part, .paper")) part.hidden = !part.querySelector("article:not([hidden])");
  front.hidden = active;
  document.getElementById("nothing").hidden = shown > 0;
  count.value = active ? `${shown} found` : "";
}

function target(hash) {
  try {
    return document.getElementById(decodeURIComponent(hash.slice(1)));
  } catch {
    return null;
  }
}

function remember() {
  const parts = [...document.querySelectorAll("#front, article:not([hidden])")];
  const first = parts.find((part) => !part.hidden && part.getBoundingClientRect().bottom > form.offsetHeight);
  history.replaceState(first ? { id: first.id, top: first.getBoundingClientRect().top } : null, "");
}

function hold(element, top) {
  scrollBy(0, element.getBoundingClientRect().top - top);
}

function arrive(followed) {
  const address = new URL(location);
  search.value = address.searchParams.get("q") ?? "";
  choice.value = address.searchParams.get("show") ?? "";
  choice.selectedIndex = Math.max(choice.selectedIndex, 0);
  filter();
  const goal = target(address.hash);
  if (goal?.closest("[hidden]")) {  // A link leads to its target even if the filter hides it.
    address.search = "";
    history.replaceState(history.state, "", address);
    return arrive(followed);
  }
  document.querySelector(".target")?.classList.remove("target");
  goal?.classList.add("target");
  const read = history.state && document.getElementById(history.state.id);
  if (read) hold(read, history.state.top);
  else if (goal) hold(goal, form.offsetHeight + (goal.matches(".step") ? 90 : 12));
  else scrollTo(0, 0);
  if (followed && goal) {
    goal.tabIndex = -1;
    goal.focus({ preventScroll: true });
  }
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  const address = new URL(location);
  const fresh = !address.search || address.hash;
  address.search = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  address.hash = "";
  if (fresh) remember();
  history[fresh ? "pushState" : "replaceState"](null, "", address);
  arrive();
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a")?.getAttribute("href");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  remember();
  if (!/^[#?]/.test(link)) return;
  event.preventDefault();
  history.pushState(null, "", link);
  arrive(true);
});

let resting;
addEventListener("scroll", () => {
  clearTimeout(resting);
  resting = setTimeout(remember, 150);
});
addEventListener("popstate", () => arrive());
history.scrollRestoration = "manual";
form.hidden = false;
arrive();
addEventListener("load", () => arrive());  // The plots have their height only now.
