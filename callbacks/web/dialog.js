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

const isWorking = () => Boolean(dialog.querySelector(".progress"));
const stamps = [];

function show({ title, parts, stamp }) {
  const isNew = !stamps.includes(stamp);
  if (isNew) stamps.push(stamp);
  if (stamp !== stamps.at(-1)) return;
  fill(parts);
  dialog.ariaLabel = title;
  if (isNew && !dialog.open) dialog.showModal();
  if (!dialog.contains(document.activeElement)) dialog.querySelector("[aria-current]")?.focus();
  if (!isNew) dialog.querySelector(".side:last-child .reply")?.scrollIntoView({ block: "nearest" });
  if (!dialog.open && isWorking()) trigger("stop");
}

watch("value", () => {
  if (props.value?.parts) show(props.value);
  if (props.value?.download) {
    save(props.value.download, props.value.text);
    dialog.close();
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
  if (source && !(isWorking() && source.matches(".again"))) {
    trigger(source.dataset.event, { value: source.dataset.value, text });
  }
});
dialog.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  if (!event.target.matches("textarea")) return;
  event.preventDefault();
  event.target.closest(".field").querySelector("button").click();
});
dialog.addEventListener("close", () => {
  if (isWorking()) trigger("stop");
});
