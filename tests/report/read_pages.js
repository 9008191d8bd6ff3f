// Runs in the browser. It loads each of `pages` at each of `widths`, and prints what a reader would find there.
function read(view) {
  const page = view.document;
  const all = (selector, root = page) => [...root.querySelectorAll(selector)];
  const texts = (selector, root) => all(selector, root).map((element) => element.textContent.trim());
  const rows = (selector) => all(`${selector} tbody tr`).map((row) => texts("th, td", row));
  const centre = (element) => {
    const box = element.getBoundingClientRect();
    return { x: box.left + box.width / 2, y: box.top + box.height / 2, text: element.textContent };
  };
  // Each of `things` has a box. Boxes that only touch do not collide.
  const collisions = (things) => {
    const sorted = things.filter(({ box }) => box.width > 0).sort((a, b) => a.box.top - b.box.top);
    const found = [];
    sorted.forEach(({ box, text }, i) => {
      for (let j = i + 1; j < sorted.length && sorted[j].box.top < box.bottom - 1; ++j) {
        const other = sorted[j].box;
        if (other.left < box.right - 1 && box.left < other.right - 1) found.push(`${text} | ${sorted[j].text}`);
      }
    });
    return found;
  };
  const boxed = (element) => ({ box: element.getBoundingClientRect(), text: element.textContent });
  // Every line of every text on the page, in the charts and around them.
  const lines = () => {
    const found = [];
    const range = page.createRange();
    for (const walk = page.createTreeWalker(page.body, NodeFilter.SHOW_TEXT); walk.nextNode(); ) {
      const text = walk.currentNode.data.trim();
      range.selectNode(walk.currentNode);
      if (text) found.push(...[...range.getClientRects()].map((box) => ({ box, text })));
    }
    return found;
  };
  const sticksOut = (element) => {
    const [inner, outer] = [element, element.closest("section")].map((one) => one.getBoundingClientRect());
    return inner.width > 0 && (inner.left < outer.left || inner.right > outer.right);
  };
  for (const details of all("details")) details.open = true;
  return {
    text: page.body.textContent,
    sections: all("section").map((section) => section.id),
    tags: [...new Set(all("*").map((element) => element.localName))],
    attributes: [...new Set(all("*").flatMap((element) => element.getAttributeNames()))],
    names: all("bdi").map((name) => name.title || name.textContent),
    tiles: Object.fromEntries(all(".tiles > div").map((tile) => texts(":scope > span, b", tile))),
    confusion: rows("#confusion"),
    residuals: rows("#residuals"),
    features: rows("#features"),
    lanes: all("svg.lane").map((lane) => ({
      label: lane.previousElementSibling.firstChild.title || lane.previousElementSibling.textContent,
      ...Object.fromEntries(all("path", lane).map((path) => [path.classList[0], path.getAttribute("d").split("M").length - 1])),
    })),
    nodes: texts(".nodes b"),
    stage_ends: texts("#stages .label"),
    dots: all("#tradeoff circle:not(.chosen)").map(centre),
    operating: texts("circle.operating"),
    calibration: texts("#decisions circle:not(.operating)"),
    captions: texts("figcaption"),
    chosen: all("circle.chosen").map(centre),
    limit: all("line.limit").map(centre),
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    unreadable: [
      ...collisions(lines()),
      ...collisions(all(".nodes div").map(boxed)),
      ...all("text, .nodes div").filter(sticksOut).map((element) => element.textContent),
    ],
  };
}

const frames = Object.entries(pages).flatMap(([name, html]) =>
  widths.map((width) => {
    const frame = Object.assign(document.createElement("iframe"), { srcdoc: html, width });
    document.body.append(frame);
    return { name, width, frame };
  }),
);

window.onload = () => {
  const found = {};
  for (const { name, width, frame } of frames) (found[name] ??= {})[width] = read(frame.contentWindow);
  document.body.textContent = JSON.stringify(found);
};
