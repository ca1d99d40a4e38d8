// Swagger UI, with two changes: a body's fields are listed under its example, and a missing file is asked for.

/** Swagger UI keeps the descriptions in a second tab, each folded away. */
function withFields(Original, {React: {createElement: element, Fragment}}) {
  return (props) => {
    const schema = props.schema?.toJS() ?? {};
    const isProblem = schema.$$ref?.endsWith("/Problem"); // the same for every refusal of every route
    const isJob = schema.$$ref?.endsWith("/Job") && props.specPath.includes("202");
    const Markdown = props.getComponent("Markdown", true);
    const fields = Object.entries(isProblem || isJob ? {} : (schema.properties ?? {})).map(([name, field]) => {
      const term = element("dt", null, element("code", null, name), schema.required?.includes(name) ? "" : " optional");
      return element(
        "div",
        {key: name},
        term,
        element("dd", null, element(Markdown, {source: field.description ?? ""})),
      );
    });
    return element(
      Fragment,
      null,
      element(Original, props),
      fields.length > 0 && element("dl", {className: "fields"}, fields),
    );
  };
}

/** Swagger UI refuses to send a request that lacks its file, but does not say so. */
function askForFile({target}) {
  const field = target.closest(".execute")?.closest(".opblock").querySelector("input[type=file]");
  if (!field) return;
  field.setCustomValidity(field.files.length ? "" : "Choose a file to send first.");
  field.reportValidity();
}

addEventListener("click", askForFile);
SwaggerUIBundle({
  url: new URL("../../openapi.json", import.meta.url).pathname,
  dom_id: "#viewer",
  deepLinking: true,
  plugins: [() => ({wrapComponents: {modelExample: withFields}})],
});
