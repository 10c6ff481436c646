// A piece of a formula that cannot be broken, such as a long fraction, shrinks to fit. Below half its size it scrolls.
function fit(part = document) {
  const pieces = [...part.querySelectorAll("math.wide")].filter((piece) => !piece.closest("[hidden], details:not([open]) > :not(summary)"));
  for (const piece of pieces) piece.style.fontSize = "";
  const shares = pieces.map((piece) => {
    const line = piece.closest(".statement:not(.alone > *), div, p, dd, li, td, figcaption, caption, header, h1, h2, h3");
    return (0.96 * line.clientWidth) / piece.getBoundingClientRect().width;
  });
  pieces.forEach((piece, k) => {
    if (shares[k] < 1) piece.style.fontSize = `${1.1 * Math.max(shares[k], 0.5)}em`;
  });
}

let fitted = innerWidth;  // A phone's browser changes the height as one scrolls.
addEventListener("resize", () => fitted !== (fitted = innerWidth) && fit());
addEventListener("toggle", (event) => fit(event.target), true);
fit();
