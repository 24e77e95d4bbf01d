// Makes an element's content equal to another's, and touches only what differs.
// What is kept keeps its focus, selection and scroll position.

// A control is kept only for the same purpose, or the next key press could do something else.
const IDENTITY = ["id", "data-match", "data-player", "data-post", "href", "name", "value"];

function identityOf(node) {
  if (node.nodeType !== Node.ELEMENT_NODE) return node.nodeName;
  return JSON.stringify([node.nodeName, ...IDENTITY.map((name) => node.getAttribute(name))]);
}

function patchNode(node, fresh) {
  if (node.isEqualNode(fresh)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.data = fresh.data;
    return;
  }
  for (const name of node.getAttributeNames()) if (!fresh.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  patch(node, fresh);
}

export function patch(parent, freshParent) {
  const spare = new Map();
  for (const node of parent.childNodes) {
    const identity = identityOf(node);
    if (!spare.has(identity)) spare.set(identity, []);
    spare.get(identity).push(node);
  }
  const wanted = [...freshParent.childNodes].map((fresh) => {
    const kept = spare.get(identityOf(fresh))?.shift();
    if (kept) patchNode(kept, fresh);
    return kept ?? fresh;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  arrange(parent, wanted);
}

// Elements first, so that none is moved only to get past the white space between them.
function arrange(parent, wanted) {
  let next = parent.firstElementChild;
  for (const node of wanted.filter(({ nodeType }) => nodeType === Node.ELEMENT_NODE)) {
    if (node === next) next = node.nextElementSibling;
    else parent.insertBefore(node, next);
  }
  next = parent.firstChild;
  for (const node of wanted) {
    // Text that is in an element's way belongs further on, and is put back there.
    while (node.nodeType === Node.ELEMENT_NODE && next !== node) {
      next = next.nextSibling;
      next.previousSibling.remove();
    }
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}
