/// <reference lib="dom" />
/** Building the page. Strings only ever become text nodes, so no name can become markup. */

export type Child = Node | string | false;

export function byId<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function h(tag: string, attributes: Record<string, string>, ...children: Child[]): Element {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter((child) => child !== false));
  return element;
}

/** Changes only what differs, so that a refresh does not take away focus, a selection or a click. */
export function show(parent: Element, ...children: Child[]): void {
  patch(parent, h("div", {}, ...children));
}

function patch(parent: Element, model: Element): void {
  const wanted = [...model.childNodes];
  wanted.forEach((node, i) => {
    const old = parent.childNodes[i];
    if (!old) parent.append(node);
    else if (old.isEqualNode(node)) return;
    else if (old instanceof Element && old.cloneNode().isEqualNode(node.cloneNode())) {
      patch(old, node as Element);
    } else old.replaceWith(node);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild!.remove();
}

export function quiet(text: string): Element {
  return h("span", { class: "quiet" }, text);
}

/** `text` is one of our own words, and picks the colour. */
export function badge(text: string): Element {
  return h("span", { class: `badge ${text}` }, text);
}

/** A user's text, kept from reordering what is around it. */
export function userText(text: string): Element {
  return h("bdi", {}, text);
}

export function table(headings: string[], rows: Child[][], whenEmpty: string): Element {
  if (rows.length === 0) return h("p", { class: "empty" }, whenEmpty);
  const row = (tag: string, cells: Child[]): Element =>
    h("tr", {}, ...cells.map((cell) => h(tag, {}, cell)));
  const head = h("thead", {}, row("th", headings));
  const body = h("tbody", {}, ...rows.map((cells) => row("td", cells)));
  return h("div", { class: "scroll" }, h("table", {}, head, body));
}

/** A button that asks `question`, and then sends the request. */
export function action(label: string, method: string, path: string, question: string): Element {
  const data = { "data-method": method, "data-path": path, "data-question": question };
  return h("button", data, label);
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
