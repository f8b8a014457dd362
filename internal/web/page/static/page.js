// The pages work without this script. It filters as you type, keeps them fresh, sends forms in place, and copies commands.
// It builds no markup: it only takes over the parts marked data-live from a page that the daemon rendered.

import { update } from "./patch.js";

const typingPause = 150;
const messageLife = 5000;

const filters = document.querySelector("form.filters");
const refreshEvery = Number(filters?.dataset.refreshEvery ?? 5000);
const offline = document.getElementById("offline");
const done = document.getElementById("done");

// location.href may hold a login, which fetch refuses.
const here = () => location.origin + location.pathname + location.search;

let pending;
let refreshedAt = new Date();

async function refresh() {
  pending?.abort();
  const request = (pending = new AbortController());
  try {
    const signal = AbortSignal.any([request.signal, AbortSignal.timeout(3 * refreshEvery)]);
    const response = await fetch(here(), { signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!page.getElementById("offline")) throw new Error("the answer is not from netdrift");
    const pairs = [...document.querySelectorAll("[data-live]")].map((part) => [part, page.getElementById(part.id)]);
    // This is another page now, as when the target has been removed or the session has ended.
    if (pairs.some(([, fresh]) => !fresh)) return location.reload();
    update(pairs);
    refreshedAt = new Date();
    offline.hidden = true;
  } catch {
    if (request.signal.aborted) return;
    offline.querySelector("time").textContent = refreshedAt.toISOString().slice(0, 19).replace("T", " ") + " UTC";
    offline.hidden = false;
  } finally {
    if (pending === request) pending = undefined;
  }
}

function refreshIfIdle() {
  if (!document.hidden && !pending && document.querySelector("[data-live]")) refresh();
}
setInterval(refreshIfIdle, refreshEvery);
document.addEventListener("visibilitychange", refreshIfIdle);

function applyFilters() {
  const filled = [...new FormData(filters)].filter(([, value]) => value !== "");
  history.replaceState(null, "", "?" + new URLSearchParams(filled));
  refresh();
}

let typing;
filters?.addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(applyFilters, typingPause);
});
filters?.addEventListener("submit", (event) => {
  event.preventDefault();
  applyFilters();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && filters && !event.target.matches("input, select")) {
    event.preventDefault();
    filters.elements.q.focus();
  }
});

let fading;
function announce(text) {
  done.textContent = text;
  done.hidden = false;
  clearTimeout(fading);
  fading = setTimeout(() => (done.hidden = true), messageLife);
}

async function send(form) {
  const output = form.querySelector("output");
  try {
    const body = new URLSearchParams(new FormData(form));
    const response = await fetch(new URL(form.getAttribute("action"), here()), { method: "POST", headers: { Accept: "text/plain" }, body });
    const answer = await response.text();
    if (!response.ok) {
      output.textContent = answer;
      return;
    }
    announce(answer);
    output.textContent = "";
    form.reset();
    form.closest("details")?.removeAttribute("open");
    document.activeElement.blur();
  } catch {
    output.textContent = "the daemon does not answer, so this may not have been done";
  }
}

const sending = new WeakSet();
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.matches(".act")) return;
  event.preventDefault();
  if (sending.has(form)) return;
  sending.add(form);
  await send(form);
  sending.delete(form);
  refresh();
});

// A form that is unfolded is ready for its reason.
document.addEventListener("toggle", ({ target }) => target.open && target.querySelector("[name=reason]")?.focus(), { capture: true });

document.addEventListener("click", async ({ target }) => {
  if (!target.matches(".copy button")) return;
  const text = target.previousElementSibling;
  try {
    await navigator.clipboard.writeText(text.textContent);
    announce("Copied.");
  } catch {
    // Browsers allow the clipboard only under TLS or on localhost.
    getSelection().selectAllChildren(text);
    announce("Selected. Copy it with the keyboard.");
  }
});
