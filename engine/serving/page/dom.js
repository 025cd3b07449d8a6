// Building the page. Text goes in as text; only `markup` takes HTML, which the server has escaped.

export const $ = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const markup = (html) => make("template", { innerHTML: html }).content;
