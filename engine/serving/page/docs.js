// Lays out the OpenAPI description.

import { $, make } from "./dom.js";

const api = await (await fetch("openapi.json")).json();
const nameOf = (schema) => schema.$ref?.split("/").pop();
const resolved = (part) => api.components.schemas[nameOf(part?.content["application/json"].schema ?? {})];

function typeOf(schema) {
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" or ");
  if (schema.enum) return schema.enum.join(" or ");
  return schema.items ? `list of (${typeOf(schema.items)})` : (nameOf(schema) ?? schema.type);
}

function table(heading, fields, required = []) {
  const row = ([name, field]) =>
    make("tr", {}, ...[name, typeOf(field), `${required.includes(name) ? "Required. " : ""}${field.description ?? ""}`].map((text) => make("td", {}, text)));
  const rows = Object.entries(fields ?? {}).map(row);
  return rows.length ? [make("h3", {}, heading), make("table", { className: "small" }, ...rows)] : [];
}

function route(path, method, operation) {
  const body = resolved(operation.requestBody), query = (operation.parameters ?? []).map((each) => [each.name, each.schema]);
  const examples = Object.entries(body?.properties ?? {}).flatMap(([name, field]) => (field.examples ? [[name, field.examples[0]]] : []));
  const call = `curl ${new URL(`.${path}`, location)} --json '${JSON.stringify(Object.fromEntries(examples))}'`;
  return make(
    "section",
    {},
    make("h2", {}, `${method.toUpperCase()} ${path}`),
    make("p", {}, operation.description),
    examples.length ? make("pre", { tabIndex: 0 }, call) : "",
    ...table("Query", Object.fromEntries(query)),
    ...table("Body", body?.properties, body?.required),
    ...table("Answer", resolved(operation.responses[200])?.properties),
  );
}

const routes = Object.entries(api.paths).flatMap(([path, methods]) => Object.entries(methods).map((each) => route(path, ...each)));
const parts = ["GivenTriple", "Triple", "Edge", "Refusal"].flatMap((name) => table(name, api.components.schemas[name].properties));
$("reference").append(make("p", {}, api.info.description), ...routes, make("section", {}, ...parts));
