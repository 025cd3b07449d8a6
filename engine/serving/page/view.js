// Shows a plan and a story. A step is a triple, or for a first sentence an event.

import { $, make, markup } from "./dom.js";

export const wording = (step) => step.event ?? [step.subject, step.verb, step.object].join(" ").trim();

function light(steps, sentence) {
  for (const each of document.querySelectorAll("[data-step]")) each.classList.toggle("lit", steps.includes(+each.dataset.step));
  [...$("text").children].forEach((each, at) => each.classList.toggle("lit", at === sentence));
}

function lights(element, steps, sentence) {
  for (const name of ["mouseenter", "focusin"]) element.addEventListener(name, () => light(steps(), sentence));
  for (const name of ["mouseleave", "focusout"]) element.addEventListener(name, () => light([], null));
}

function edgeItem(edge, block, before = "") {
  const text = `${edge.start} –${edge.relation}→ ${edge.end}`;
  const button = make("button", { ariaLabel: `Block ${text}`, onclick: () => block(edge) }, "Block");
  return make("li", {}, `${before}${text} (${edge.source}, ${+edge.weight.toFixed(2)}) `, button);
}

const browserLink = (href) => make("a", { href, target: "_blank", rel: "noreferrer" }, "Open in Neo4j Browser");

function stepItem(step, at, state, actions) {
  const name = wording(step);
  const button = (label, action, more = {}) =>
    make("button", { id: `${label} ${name}`, ariaLabel: `${label}: ${name}`, onclick: action, ...more }, label);
  const others = state.alternatives.filter((other) => other.step === step.step || step.step === "setting");
  const swap = make(
    "select",
    { ariaLabel: `Swap: ${name}`, hidden: !others.length, onchange: () => actions.swap(at, others[swap.selectedIndex - 1]) },
    ...["Swap…", ...others.map(wording)].map((text) => make("option", {}, text)),
  );
  const tools = [
    button("Pin", () => actions.pin(at), { ariaPressed: String(state.pins.has(name)) }),
    button("Up", () => actions.move(at, at - 1), { disabled: !at }),
    button("Down", () => actions.move(at, at + 1), { disabled: at + 1 === state.steps.length }),
    button("Remove", () => actions.remove(at)),
    swap,
    step.link ? browserLink(step.link) : "",
  ];
  const label = step.event ? `sentence ${at + 2}` : step.edges.length ? step.step : "your own";
  const item = make(
    "li",
    {},
    make("strong", {}, name || "left to the model"),
    make("span", { className: "small" }, ` ${label}${state.isTold && step.sentence === null ? ", not told in these words" : ""}`),
    make("ul", { className: "edges" }, ...step.edges.map((edge) => edgeItem(edge, actions.block))),
    make("div", { className: "line" }, ...tools),
  );
  item.dataset.step = at;
  lights(item, () => [at], step.sentence);
  return item;
}

export function showPlan(state, actions) {
  const { plan } = state, focused = document.activeElement, wasInside = $("steps").contains(focused);
  $("plan").hidden = false;
  $("drawing").replaceChildren(markup(plan.drawing ?? ""));
  $("steps").replaceChildren(...state.steps.map((step, at) => stepItem(step, at, state, actions)));
  $("notes").replaceChildren(...(plan.notes ?? []).map((note) => make("li", {}, note)));
  $("typed").placeholder = state.sentence ? "An event, such as 5=win a prize" : "A fact, such as Ada, tame, dragon";
  const pieces = (plan.schema ?? []).flatMap((piece) => piece.edges.map((edge) => edgeItem(edge, actions.block)));
  $("schema").hidden = !pieces.length;
  $("schema").lastChild.replaceChildren(...pieces, plan.link ? make("li", {}, browserLink(plan.link)) : "");
  if (wasInside) ($(focused.id)?.disabled === false ? $(focused.id) : $("typed")).focus();
}

// `story` may be unfinished, with sentences alone.
export function showStory(story, state) {
  $("story").hidden = false;
  $("title").textContent = story.title ?? "Writing…";
  for (const button of $("sharing").children) button.disabled = !story.title;
  const spans = story.sentences.map((sentence, at) => {
    const span = make("span", { tabIndex: 0, role: "checkbox", ariaChecked: String(state.kept[at] === sentence) });
    span.append(story.marked ? markup(story.marked[at]) : sentence);
    span.onclick = () => {
      if (state.kept[at] === sentence) delete state.kept[at];
      else state.kept[at] = sentence;
      span.ariaChecked = String(at in state.kept);
    };
    span.onkeydown = (event) => [" ", "Enter"].includes(event.key) && (event.preventDefault(), span.click());
    lights(span, () => state.steps.flatMap((step, index) => (step.sentence === at ? [index] : [])), at);
    return span;
  });
  $("text").replaceChildren(...spans.flatMap((span) => [span, " "]));
}
