// Runs once for each dialog. It stands outside `element`, whose content Gradio rewrites.
const holder = element.closest(".block");
const dialog = document.createElement("dialog");
dialog.id = `${holder.id}-dialog`;
dialog.className = "sheet";
holder.after(dialog);
let shown = [];

function fill(parts) {
  while (dialog.children.length > parts.length) dialog.lastChild.remove();
  parts.forEach((part, index) => {
    const place = dialog.children[index] ?? dialog.appendChild(document.createElement("div"));
    if (part !== shown[index]) place.innerHTML = part;
  });
  shown = [...parts];
}

function save(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

watch("value", () => {
  const value = props.value;
  if (value?.download) {
    save(value.download, value.text);
    dialog.close();
  } else if (value?.parts) {
    fill(value.parts);
    dialog.ariaLabel = value.title;
    if (value.opens && !dialog.open) dialog.showModal();
    if (value.opens) dialog.querySelector("[aria-current]")?.focus();
    else dialog.querySelector(".side:last-child .reply")?.scrollIntoView({ block: "nearest" });
  }
});

// Selecting text may end outside the dialog, which is no wish to close it.
dialog.addEventListener("mousedown", ({ target, offsetX, offsetY }) => {
  const inside = offsetX >= 0 && offsetX <= dialog.offsetWidth && offsetY >= 0 && offsetY <= dialog.offsetHeight;
  if (target === dialog && !inside) dialog.close();
});
dialog.addEventListener("click", ({ target }) => {
  if (target.closest(".close")) dialog.close();
  const source = target.closest("[data-event]");
  const text = source?.closest(".field")?.querySelector("textarea").value;
  if (source) trigger(source.dataset.event, { value: source.dataset.value, text });
});
dialog.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  if (!event.target.matches("textarea")) return;
  event.preventDefault();
  event.target.closest(".field").querySelector("button").click();
});
dialog.addEventListener("close", () => {
  if (dialog.querySelector(".progress")) trigger("stop");
});
