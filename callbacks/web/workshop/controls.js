// Runs once in each component that holds controls. Gradio supplies `element`, `trigger`, `watch`.
let answerDue = false;
function send(source, more = {}) {
  const form = source.closest("form");
  const fields = JSON.parse(source.dataset.fields ?? "{}");
  for (const input of form?.querySelectorAll("[data-field]") ?? []) {
    fields[input.dataset.field] = input.value;
  }
  if (form) form.ariaBusy = answerDue = true;
  trigger("submit", { action: source.dataset.action, fields: { ...fields, ...more } });
}
const isWaiting = (source) => source.closest("form[aria-busy]");

element.addEventListener("submit", (event) => event.preventDefault());

element.addEventListener("click", ({ target, detail }) => {
  const button = target.closest("button[data-action]");
  // The second half of a double click could land on a button that took the first one's place.
  if (button && detail < 2 && !isWaiting(button)) send(button);

  const question = target.closest("[data-question]")?.dataset.question;
  if (question) {
    document.querySelector("[role=tab][data-tab-id=chat]").click();
    const box = document.querySelector("#message textarea");
    box.value = question;
    box.dispatchEvent(new Event("input", { bubbles: true }));
    setTimeout(() => box.focus(), 100);
  }
});

element.addEventListener("change", ({ target }) => {
  if (target.matches("select[data-action]")) send(target);
  const file = target.files?.[0];
  if (!file) return;
  if (file.size > Number(target.dataset.mostBytes)) {
    return send(target, { file_name: file.name, too_large: "yes" });
  }
  target.form.ariaBusy = true;
  const reader = new FileReader();
  reader.onloadend = () => {
    send(target, { file_name: file.name, content: reader.result?.split("base64,")[1] ?? "" });
  };
  reader.readAsDataURL(file);
});

// Gradio patches the HTML in place, which would leave one form's typing in the next.
let view;
watch("value", () => {
  const next = element.querySelector("[data-view]");
  if (answerDue || next?.dataset.view !== view) element.querySelector("form")?.reset();
  answerDue = false;
  const news = element.querySelector("[role=alert], .outcome");
  if (next && view && next.dataset.view !== view && element.offsetParent) {
    next.scrollIntoView({ block: "nearest" });
    (next.querySelector("input:not([type=hidden]), textarea") ?? next).focus({ preventScroll: true });
  }
  news?.scrollIntoView({ block: "nearest" });
  view = next?.dataset.view;
});
