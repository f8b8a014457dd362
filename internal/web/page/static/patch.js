// A refresh changes only the nodes that differ, and knows an element again by its id. So what the reader has focused,
// typed, unfolded, selected or scrolled stays with the finding that it belongs to.

// update brings each live part in line with its fresh copy, and keeps what is being read where it is on the screen.
export function update(pairs) {
  const scrolled = [...document.querySelectorAll("pre, .cli, .members, .selectors, aside ul")].map((box) => [box, box.scrollTop]).filter(([, top]) => top > 0);
  const anchors = anchorsInView().map((element) => [element, element.getBoundingClientRect().top]);
  for (const [live, fresh] of pairs) patch(live, fresh);
  for (const [box, top] of scrolled) box.scrollTop = top;
  const [anchor, top] = anchors.find(([element]) => element.isConnected) ?? [];
  if (anchor) scrollBy(0, anchor.getBoundingClientRect().top - top);
}

// anchorsInView prefers the item in use. At the top of the page there is no other, so that new items come into view.
function anchorsInView() {
  const items = [...document.querySelectorAll("#results :is(article, tr, li)[id]")].filter((item) => {
    const { top, bottom } = item.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  });
  return [...items.filter(isInUse), ...(scrollY > 0 ? items : [])];
}

function isInUse(node) {
  const selection = getSelection();
  return node.contains(document.activeElement) || (!selection.isCollapsed && node.contains(selection.anchorNode));
}

function patch(live, fresh) {
  if (live.isEqualNode(fresh) || live.nodeName === "OUTPUT") return;
  if (!(live instanceof Element)) {
    live.data = fresh.data;
    return;
  }
  for (const name of new Set([...live.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === live.getAttribute(name)) continue;
    if (value === null) live.removeAttribute(name);
    else live.setAttribute(name, value);
  }
  patchChildren(live, fresh);
}

// byKey knows a child without an id by its kind, and by how many of that kind come before it.
function byKey(parent) {
  const counts = new Map();
  return new Map(
    [...parent.childNodes].map((child) => {
      const id = child.getAttribute?.("id");
      if (id) return ["#" + id, child];
      const kind = `${child.nodeName}.${child.className}`;
      counts.set(kind, (counts.get(kind) ?? 0) + 1);
      return [kind + counts.get(kind), child];
    }),
  );
}

function patchChildren(live, fresh) {
  const existing = byKey(live);
  const wanted = byKey(fresh);
  // A finding that is in use stays, marked, so that no other takes its place under the reader's hand.
  const kept = new Set();
  for (const [key, child] of existing) {
    if (wanted.has(key)) continue;
    if (child.matches?.(".finding") && isInUse(child)) {
      child.classList.add("gone");
      kept.add(child);
    } else {
      child.remove();
    }
  }

  let cursor = live.firstChild;
  for (const [key, next] of wanted) {
    const child = existing.get(key) ?? next;
    if (child !== next) patch(child, next);
    // To move a node would end its focus and selection, so the nodes before one that is in use make way instead.
    const staysPut = child.parentNode === live && isInUse(child);
    while (cursor !== child && (staysPut || kept.has(cursor))) {
      const passed = cursor;
      cursor = cursor.nextSibling;
      if (!kept.has(passed)) passed.remove();
    }
    if (cursor === child) cursor = child.nextSibling;
    else live.insertBefore(child, cursor);
  }
}
