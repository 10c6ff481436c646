const form = document.getElementById("filters");
const [search, choice, count] = form.children;
const claims = [...document.querySelectorAll(".claim")];

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  for (const claim of claims) {
    const text = claim.dataset.text.toLowerCase();
    const tagged = !choice.value || claim.dataset.tags.split(" ").includes(choice.value);
    claim.hidden = !tagged || !words.every((word) => text.includes(word));
  }
  for (const part of document.querySelectorAll(".part, .paper")) part.hidden = !part.querySelector(".claim:not([hidden])");
  const shown = claims.filter((claim) => !claim.hidden).length;
  count.value = shown < claims.length ? `${shown} of ${claims.length}` : "";
}

form.hidden = false;
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());

// A link leads to its claim even if the filter hides it.
document.addEventListener("click", (event) => {
  const id = event.target.closest("a")?.getAttribute("href")?.slice(1);
  if (document.getElementById(id)?.hidden) {
    form.reset();
    filter();
  }
});
