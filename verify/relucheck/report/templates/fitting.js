// A piece of a formula that cannot be broken, such as a long fraction, shrinks to fit. Below half its size it scrolls.
const fitting = new IntersectionObserver((seen) => {
  for (const { target: piece } of seen.filter((sight) => sight.isIntersecting)) {
    const line = piece.parentElement.closest("div, p, dd, li, td, figcaption, caption");
    piece.style.fontSize = "";
    const share = (line.clientWidth - 12) / piece.getBoundingClientRect().width;
    if (share < 1) piece.style.fontSize = `${1.1 * Math.max(share, 0.5)}em`;
  }
}, { rootMargin: "600px 0px" });

function fit() {
  fitting.disconnect();
  for (const piece of document.querySelectorAll("math.wide")) fitting.observe(piece);
}
addEventListener("resize", fit);
fit();
