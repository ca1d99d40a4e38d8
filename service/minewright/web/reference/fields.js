// A body's fields, listed under its example. Swagger UI keeps them in a second tab, each folded away.

const WORDS = {string: "text", integer: "whole number", number: "number", boolean: "true or false", null: "null"};
const PLURALS = {string: "texts", integer: "whole numbers", number: "numbers", boolean: "booleans", null: "nulls"};

export function withFields(Original, {React: {createElement: element, Fragment, useState}}) {
  function Fields({schema, Markdown}) {
    const models = modelsIn(schema);
    if (models.length > 1) return models.map((model) => folded(model, Markdown));
    const {properties = {}, required = []} = exact(models[0] ?? {});
    const rows = Object.entries(properties).map(([name, field]) =>
      element(
        "div",
        {key: name},
        element("dt", null, element("code", null, name), required.includes(name) ? "" : " optional"),
        element(
          "dd",
          null,
          element("p", {className: "type"}, typeInWords(exact(field))),
          element(Markdown, {source: field.description ?? ""}),
          modelsIn(exact(field)).map((model) => folded(model, Markdown)),
        ),
      ),
    );
    return rows.length > 0 && element("dl", {className: "fields"}, rows);
  }

  function Nested(props) {
    const [isOpen, setOpen] = useState(false);
    return element(
      "details",
      {className: "nested", onToggle: ({currentTarget}) => setOpen(currentTarget.open)},
      element("summary", null, `Fields of ${props.schema.title}`),
      isOpen && element(Fields, props),
    );
  }

  const folded = (schema, Markdown) => element(Nested, {key: schema.title, schema, Markdown});

  return (props) => {
    const schema = props.schema?.toJS() ?? {};
    const isProblem = schema.$$ref?.endsWith("/Problem"); // the same for every refusal of every route
    const isJob = schema.$$ref?.endsWith("/Job") && props.specPath.includes("202");
    const Markdown = props.getComponent("Markdown", true);
    const fields = !isProblem && !isJob && element(Fields, {schema, Markdown});
    return element(Fragment, null, element(Original, props), fields);
  };
}

/** The schema simplifies some types for generated clients. */
function exact(schema) {
  return schema.properties ? {...schema, ...schema["x-exact"]} : (schema["x-exact"] ?? schema);
}

/** The objects with named fields that a value can be, or can hold. */
function modelsIn(schema) {
  if (schema.properties) return [schema];
  const inner = schema.anyOf ?? schema.oneOf ?? [schema.items, schema.additionalProperties];
  return inner.filter(Boolean).flatMap(modelsIn);
}

function typeInWords(schema, words = WORDS) {
  const {anyOf, type, title, items} = schema;
  if (anyOf) return anyOf.map((each) => typeInWords(each, words)).join(words === WORDS ? ", or " : " or ");
  if (schema.enum) return schema.enum.map((value) => JSON.stringify(value)).join(" | ");
  if (type === "array") {
    const limit = schema.maxItems ? `up to ${figure(schema.maxItems)} ` : "";
    return `${words === WORDS ? "list" : "lists"} of ${limit}${typeInWords(items ?? {}, PLURALS)}`;
  }
  if (type === "object") return `${title ?? ""} ${words === WORDS ? "object" : "objects"}`.trim();
  if (schema.format === "date") return "date, as YYYY-MM-DD";
  return (words[type] ?? "anything") + limits(schema);
}

function limits({minimum, maximum, minLength = 0, maxLength}) {
  if (maxLength) return ` of ${minLength} to ${figure(maxLength)} characters`;
  const from = minimum === undefined ? "" : ` from ${figure(minimum)}`;
  return from + (maximum === undefined ? "" : ` ${from ? "to" : "up to"} ${figure(maximum)}`);
}

function figure(number) {
  return number.toLocaleString("en");
}
