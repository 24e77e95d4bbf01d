"""What every page must pass, whatever it shows: nothing cut off, and no serious barrier to access."""

from axe_playwright_python.sync_playwright import Axe

WIDTHS = (320, 390, 1280)

# A box that scrolls sideways on purpose may hold anything. Text may be cut only by an ellipsis, and never in
# a control.
_FIND_OVERFLOW = """() => {
  const page = document.documentElement;
  const CONTROLS = "button, .button, .badge, summary, input[type=submit]";
  const name = (node) => `<${node.localName} class="${node.getAttribute("class") ?? ""}">`;
  const parents = (node) => (node && node !== document.body ? [node, ...parents(node.parentElement)] : []);
  const faults = page.scrollWidth > page.clientWidth ? [`the page is ${page.scrollWidth} px wide`] : [];

  function faultOf(text) {
    const range = document.createRange();
    range.selectNodeContents(text);
    const ink = range.getBoundingClientRect();
    const boxes = parents(text.parentElement).map((box) => [box, getComputedStyle(box)]);
    const isUnseen = ([box, style]) =>
      style.opacity === "0" || (style.overflowX !== "visible" && box.clientWidth <= 1);
    if (!ink.width || boxes[0]?.[1].visibility === "hidden" || boxes.some(isUnseen)) return null;
    for (const [box, style] of boxes) {
      const edge = box.getBoundingClientRect();
      const isWider = ink.left < edge.left - 1 || ink.right > edge.right + 1;
      const isTaller = ink.top < edge.top - 4 || ink.bottom > edge.bottom + 4;
      if (box.matches(CONTROLS) && (isWider || isTaller)) return `spills out of ${name(box)}`;
      if (["auto", "scroll"].includes(style.overflowX) || style.textOverflow === "ellipsis") return null;
      if (style.overflowX !== "visible" && isWider) return `is clipped by ${name(box)}`;
      const hasEdges = parseFloat(style.borderLeftWidth) && parseFloat(style.borderRightWidth);
      const isInFlow = boxes.every(([inner, { position }]) => inner.contains(box) || position !== "absolute");
      if (hasEdges && isInFlow && isWider) return `spills out of ${name(box)}`;
    }
    return ink.left < -1 || ink.right > page.clientWidth + 1 ? "is off the screen" : null;
  }

  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const words = texts.currentNode.data.trim();
    const fault = words && texts.currentNode.parentElement.checkVisibility() && faultOf(texts.currentNode);
    if (fault) faults.push(`"${words.slice(0, 40)}" ${fault}`);
  }
  return [...new Set(faults)];
}"""


def overflow(page):
    """Each way in which the page, at its present size, scrolls sideways or loses text."""
    return page.evaluate(_FIND_OVERFLOW)


def barriers(page):
    """The serious and critical findings of axe-core."""
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    return [
        f"{rule['id']}: {node['html'][:160]} {node['failureSummary']}"
        for rule in found
        for node in rule["nodes"][:3]
        if node["impact"] in ("serious", "critical")
    ]


def assert_fits(page, widths=WIDTHS, at_each=lambda width: None):
    """Resizes the page as it stands, and then back. `at_each` can take a screenshot."""
    size, faults = page.viewport_size, {}
    for width in widths:
        page.set_viewport_size(size | {"width": width})
        at_each(width)
        if found := overflow(page):
            faults[width] = found
    page.set_viewport_size(size)
    assert not faults, f"{page.url}: {faults}"


def assert_accessible(page):
    found = barriers(page)
    assert not found, f"{page.url}: {found}"
