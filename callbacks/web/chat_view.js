// Runs once in the chat log's component. Gradio supplies `element`, `trigger` and `watch`.
const log = element.querySelector(".log");
const box = () => document.querySelector("#message textarea");
let following = true;
let turns = 0;
let wasRunning = false;

log.addEventListener("scroll", () => {
  following = log.scrollHeight - log.scrollTop - log.clientHeight < 60;
});

// A click anywhere on an answer selects it, unless it ends the selecting of text.
log.addEventListener("click", ({ target }) => {
  if (target.closest(".steps")) {
    document.querySelector("#panels").scrollIntoView({ block: "nearest" });
  } else if (!target.closest("button") && getSelection().isCollapsed) {
    const steps = target.closest(".turn:not(.selected)")?.querySelector(".steps");
    if (steps) trigger("select", { value: steps.dataset.value });
  }
});

// The message box empties the moment it is sent, and gets its text back if that led nowhere.
// This is done here because only the browser knows whether something new was typed meanwhile.
const sent = [];
const lastQuestion = () => log.querySelector(".turn:last-child .question")?.textContent;
function write(text) {
  box().value = text;
  box().dispatchEvent(new Event("input", { bubbles: true }));
}
window.draft = {
  send(text) {
    sent.push(text);
    write("");
    return text;
  },
  resend() {
    if (box().value.trim() === lastQuestion()) this.send(box().value);
    else sent.push("");
  },
  settle() {
    const text = sent.pop()?.trim();
    const lost = text !== lastQuestion() || log.querySelector(".turn.is-failed:last-child");
    if (text && lost && !box().value) write(text);
  },
};
document.addEventListener("click", ({ target }) => target.closest("#clear") && sent.fill(""));

function regainFocus() {
  // The example or Stop button that had the focus is gone. On a phone, focus would raise the keys.
  const lost = document.activeElement.matches("body, #stop, #send");
  if (lost && matchMedia("(pointer: fine)").matches) box().focus({ preventScroll: true });
}

let askedCity = false;
watch("value", () => {
  const last = log.querySelector(".turn:last-child");
  const running = Boolean(last?.matches(".is-running"));
  const needsCity = Boolean(last?.matches(".needs-city"));
  if (last && (following || log.children.length !== turns)) log.scrollTop = log.scrollHeight;
  if (!last) log.scrollTop = 0;
  if (wasRunning && !running) {
    regainFocus();
    trigger("stop");
  }
  if (needsCity && !askedCity) document.querySelector("#ask-city input")?.focus();
  // Screen readers then read the finished answer once, not every frame.
  log.ariaBusy = running;
  [turns, wasRunning, askedCity] = [log.children.length, running, needsCity];
});

// The columns fill what the header and the status, whose height varies, leave of the window.
const stage = document.querySelector("#stage");
const fit = new ResizeObserver(() => {
  const above = stage.getBoundingClientRect().top + scrollY;
  if (stage.offsetParent) stage.style.setProperty("--above", `${above}px`);
});
for (const part of ["#banner", "#sections"]) fit.observe(document.querySelector(part));
