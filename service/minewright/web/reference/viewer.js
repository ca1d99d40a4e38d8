// Swagger UI, changed so that a body's fields are listed, events show as they come, and a missing file is asked for.

import {watchEvents, withEvents} from "./events.js";
import {withFields} from "./fields.js";

/** Swagger UI refuses to send a request that lacks its file, but does not say so. */
function askForFile({target}) {
  const field = target.closest(".execute")?.closest(".opblock").querySelector("input[type=file]");
  if (!field) return;
  field.setCustomValidity(field.files.length ? "" : "Choose a file to send first.");
  field.reportValidity();
}

/** Swagger UI's own way to follow references takes seconds for each route. Ours are all local, and none is a cycle. */
async function resolveSubtree(schema, path) {
  const at = (keys) => keys.reduce((part, key) => part?.[key], schema);
  const inline = (part) => {
    if (Array.isArray(part)) return part.map(inline);
    if (part === null || typeof part !== "object") return part;
    const {$ref, ...own} = part;
    const inlined = Object.fromEntries(Object.entries(own).map(([key, value]) => [key, inline(value)]));
    return $ref ? {...inline(at($ref.split("/").slice(1))), ...inlined, $$ref: $ref} : inlined;
  };
  return {spec: inline(at(path)), errors: []};
}

addEventListener("click", askForFile);
SwaggerUIBundle({
  url: new URL("../../openapi.json", import.meta.url).pathname,
  dom_id: "#viewer",
  deepLinking: true,
  defaultModelsExpandDepth: 0, // unfolding every schema would slow each visit
  requestInterceptor: watchEvents,
  plugins: [() => ({fn: {resolveSubtree}, wrapComponents: {modelExample: withFields, responseBody: withEvents}})],
});
