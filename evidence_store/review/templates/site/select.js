// Copies the selected sentences of a captured page into the form that cites them.
const text = document.querySelector(".captured");
const form = document.querySelector("#cite form");
const pieces = [...text.querySelectorAll("[data-at]")];
let first = pieces.findIndex(piece => piece.id === "passage");
let last = first;

function pick(from, to) {
  [first, last] = [from, to];
  const picked = pieces.slice(Math.min(from, to), Math.max(from, to) + 1);
  for (const piece of text.querySelectorAll(".picked")) piece.classList.remove("picked");
  for (const piece of picked) piece.classList.add("picked");
  const words = piece => [...(piece.cells ?? [piece])].map(c => c.textContent.trim()).join(" | ");
  form.elements.quote.value = picked.map(words).join(" ");
  form.elements.near.value = picked[0].dataset.at;
}

// A selection often ends at the very start of the next sentence, with none of its words.
function hasWords(range, piece) {
  const part = new Range();
  part.selectNodeContents(piece);
  if (piece.contains(range.startContainer)) part.setStart(range.startContainer, range.startOffset);
  if (piece.contains(range.endContainer)) part.setEnd(range.endContainer, range.endOffset);
  return part.toString().trim() !== "";
}

document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  if (selection.isCollapsed) return;
  const range = selection.getRangeAt(0);
  const within = piece => range.intersectsNode(piece) && hasWords(range, piece);
  if (pieces.some(within)) pick(pieces.findIndex(within), pieces.findLastIndex(within));
});

text.addEventListener("keydown", event => {
  if (event.target.matches("summary")) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Enter") form.elements.quote.focus();
  else if (step) {
    const open = piece => !piece.closest("details:not([open])");
    const next = last < 0
      ? pieces.findIndex(piece => open(piece) && piece.getBoundingClientRect().top >= 0)
      : step > 0
        ? pieces.findIndex((piece, n) => n > last && open(piece))
        : pieces.findLastIndex((piece, n) => n < last && open(piece));
    if (next >= 0) {
      pick(event.shiftKey && first >= 0 ? first : next, next);
      pieces[next].scrollIntoView({ block: "center" });
    }
  } else return;
  event.preventDefault();
});

// Words that are typed are not at the place that was selected before.
form.elements.quote.addEventListener("input", () => { form.elements.near.value = ""; });
