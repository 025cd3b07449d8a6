// What the page's controls do.

import { ask, write } from "./api.js";
import { $, make } from "./dom.js";
import { showPlan, showStory, wording } from "./view.js";

// `kept` are sentences by index. `restored` is the request of the link that was opened, until its plan is edited.
const state = { plan: {}, steps: [], alternatives: [], pins: new Set(), kept: {} };
let running = new AbortController();

const newSeed = () => Math.floor(Math.random() * 1e6);
const parts = (step) => (typeof step === "string" ? step : [step.subject, step.verb, step.object]);
const say = (text) => ($("status").textContent = text);
const eventsOf = (steps) => Object.fromEntries(state.steps.flatMap((step, at) => (step.event && steps.includes(step) ? [[at + 2, step.event]] : [])));

// Runs one action, in place of any that is under way.
async function act(action) {
  running.abort();
  const own = (running = new AbortController());
  $("error").textContent = "";
  try {
    await action(own.signal);
  } catch (error) {
    if (own.signal.aborted) return;
    say("");
    const cause = error instanceof TypeError ? "the server is not answering: is `talegraph serve` running?" : error.message;
    $("error").textContent = cause[0].toUpperCase() + cause.slice(1);
  } finally {
    if (own === running) $("progress").hidden = $("stop").hidden = true;
  }
}

function adopt(plan, isTold = false) {
  const events = plan.plot?.map((event, at) => ({ event, edges: [], sentence: at + 1 }));
  Object.assign(state, { plan, isTold, steps: events ?? plan.triples, alternatives: plan.alternatives ?? state.alternatives });
  showPlan(state, actions);
}

const planOf = (triples, exact, signal) =>
  ask("plan", { keywords: state.keywords, seed: state.seed, triples: triples.map(parts), exact, explain: true }, signal);

// The server finds an edited plan's edges again. Events are checked when they are told.
async function edit(steps, signal) {
  if (state.sentence) adopt({ ...state.plan, drawing: "", plot: steps.map((step) => step.event) });
  else adopt(await planOf(steps, true, signal));
}

// With `isWhole` the steps are all of the plan; without, the graph and the model fill it in.
async function tell(steps, isWhole, signal) {
  const length = +$("length").value || null;
  const keep = Object.fromEntries(Object.entries(state.kept).filter(([at]) => !length || at < length));
  const common = { seed: state.seed, sentences: length, keep };
  const request = state.sentence
    ? { ...common, sentence: state.sentence, events: eventsOf(steps.filter((step) => !length || state.steps.indexOf(step) + 2 <= length)) }
    : { ...common, keywords: state.keywords, triples: steps.map(parts), exact: isWhole };
  if (!state.sentence && !isWhole) adopt(await planOf(steps, false, signal));
  $("progress").removeAttribute("value");
  $("progress").hidden = $("stop").hidden = false;
  say("Starting…");
  const story = await write(state.sentence ? "continue" : "tell", { ...request, explain: true }, signal, (line) => {
    if (line.queued) say(line.loading ? "Loading the model, which takes minutes the first time…" : "Choosing a plot…");
    if (line.plan) adopt(line.plan), say("Writing…");
    if (line.sentences) {
      showStory(line, state);
      $("progress").value = line.sentences.length / ((length ?? 5) + 1);
    }
  });
  const alternatives = state.sentence ? [] : (await planOf(story.triples, true, signal)).alternatives;
  state.story = story;
  adopt({ ...story, alternatives }, true);
  showStory(story, state);
  const plan = state.sentence ? { plot: story.plot } : { triples: story.triples.map(parts) };
  history.replaceState(null, "", `#${encodeURIComponent(JSON.stringify({ request, ...plan }))}`);
  state.restored = null;
  say(`Done. Seed ${story.seed}, told by ${story.model}.`);
}

function readForm() {
  const words = $("words").value, isSentence = $("ask").mode.value === "sentence";
  if (words !== (isSentence ? state.sentence : state.keywords)) Object.assign(state, { steps: [], alternatives: [], pins: new Set() });
  Object.assign(state, { keywords: isSentence ? null : words, sentence: isSentence ? words : null, kept: {} });
  state.seed = $("seed").value === "" ? newSeed() : +$("seed").value;
}

const pinned = () => state.steps.filter((step) => state.pins.has(wording(step)));
const change = (steps) => act((signal) => ((state.restored = null), edit(steps, signal)));

const actions = {
  pin(at) {
    const name = wording(state.steps[at]);
    if (!state.pins.delete(name)) state.pins.add(name);
    showPlan(state, actions);
  },
  move: (from, to) => change(state.steps.with(from, state.steps[to]).with(to, state.steps[from])),
  remove: (at) => change(state.sentence ? state.steps.with(at, { event: "" }) : state.steps.toSpliced(at, 1)),
  swap: (at, other) => change(state.steps.with(at, other)),
  block: (edge) =>
    act(async (signal) => {
      state.blocked = await ask("block", { start: edge.start_id, relation: edge.relation, end: edge.end_id }, signal);
      $("undo").hidden = false;
      say(`Blocked ${edge.start} –${edge.relation}→ ${edge.end}. No later plan will use it.`);
      const isOther = (each) => each.edges.every((own) => own.id !== edge.id);
      state.restored = null;
      if (state.sentence) adopt({ ...state.plan, schema: state.plan.schema.filter(isOther) });
      else await edit(state.steps.filter(isOther), signal);
    }),
};

function showMode() {
  $("words").placeholder = $("ask").mode.value === "sentence" ? "The tide went out." : "wedding, ring, beach";
}

// A link fills in the page but starts no story, or any site could set this computer to work.
async function restore(signal) {
  let link;
  try {
    link = JSON.parse(decodeURIComponent(location.hash.slice(1)));
    $("words").value = link.request.sentence ?? link.request.keywords;
  } catch {
    throw new Error("this link is cut short or damaged");
  }
  const { request } = link;
  $("ask").mode.value = request.sentence ? "sentence" : "keywords";
  $("seed").value = request.seed;
  $("length").value = request.sentences ?? "";
  $("story").hidden = true;
  showMode();
  readForm();
  state.kept = { ...request.keep };
  state.plan = {};
  await edit(request.sentence ? link.plot.map((event) => ({ event })) : link.triples.map(([subject, verb, object]) => ({ subject, verb, object })), signal);
  state.restored = request;
  say("The link's plan is ready. Press “Tell this plan” for its story.");
  $("again").focus();
}

async function copy(text, done) {
  if (!navigator.clipboard) return prompt("Copy this:", text); // browsers keep it for https and localhost
  await navigator.clipboard.writeText(text);
  say(done);
}

const storyText = () => `${state.story.title}\n\n${state.story.text}\n`;

$("ask").onchange = showMode;
$("ask").onsubmit = (event) => {
  event.preventDefault();
  readForm();
  $("story").hidden = true;
  $("plan").hidden ||= !state.steps.length;
  act((signal) => tell(pinned(), false, signal));
};
$("add").onsubmit = (event) => {
  event.preventDefault();
  const typed = $("typed").value.trim(), [, number, text] = typed.match(/^(?:(\d+)\s*=)?\s*(.*)$/);
  const free = state.steps.findIndex((step) => !step.event), at = number ? number - 2 : free < 0 ? state.steps.length - 1 : free;
  act(async (signal) => {
    if (state.sentence && !state.steps[at]) throw new Error(`give an event for sentence 2 to ${state.steps.length + 1}`);
    state.restored = null;
    await edit(state.sentence ? state.steps.with(at, { event: text }) : [...state.steps, typed], signal);
    $("typed").value = "";
  });
};
$("again").onclick = () => {
  // A continuation comes out the same only from the events that were fixed the first time.
  const fixed = state.sentence && state.restored?.events;
  if (state.isTold) state.seed = newSeed();
  act((signal) => tell(fixed ? state.steps.filter((_, at) => at + 2 in fixed) : state.steps, true, signal));
};
$("rewrite").onclick = () => ((state.seed = newSeed()), act((signal) => tell(state.steps, true, signal)));
$("replan").onclick = () => ((state.seed = newSeed()), act((signal) => tell(pinned(), false, signal)));
$("stop").onclick = () => act(() => (state.story && !$("story").hidden && showStory(state.story, state), say("Stopped.")));
$("undo").onclick = () =>
  act(async (signal) => {
    await ask("undo", { id: state.blocked.id }, signal);
    $("undo").hidden = true;
    say("The edge is back in the graph.");
  });
$("copy").onclick = () => copy(storyText(), "The story is copied.");
$("link").onclick = () => copy(location.href, "The link is copied.");
$("download").onclick = () => {
  const href = URL.createObjectURL(new Blob([storyText()], { type: "text/plain" }));
  make("a", { href, download: `${state.story.title}.txt` }).click();
  URL.revokeObjectURL(href);
};
window.onhashchange = () => location.hash && act(restore);
window.onhashchange();
