// Making elements. Text always goes in as text, so no document or file name can become markup.

export const byId = (id) => document.getElementById(id);

export const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== null && value !== undefined && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

let timer;

export function say(text, isError = false) {
  const message = byId("message");
  message.textContent = text;
  message.className = isError ? "error" : "";
  clearTimeout(timer);
  timer = setTimeout(() => (message.textContent = ""), isError ? 9000 : 3000);
}
