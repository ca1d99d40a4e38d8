// The form above the board: which game the player wants, and how to fetch its board.

const form = document.getElementById("options");
const fields = form.elements;
let presets;

export function setUpOptions(fromApi, onChange) {
  presets = fromApi;
  for (const [name, {width, height, mines}] of Object.entries(presets.difficulties)) {
    fields.difficulty.add(new Option(`${name[0].toUpperCase()}${name.slice(1)}, ${width}×${height}/${mines}`, name));
  }
  fields.difficulty.add(new Option("Custom", "custom"));
  fields.difficulty.value = innerWidth < 600 ? "beginner" : "intermediate";
  for (const tier of presets.tiers) fields.logic.add(new Option(tier, tier));
  fields.logic.value = "subset";
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("change", onChange);
}

/** The board's size, and either its `fixed` board or the way to `deal` one for a first click. */
export async function chosenGame(api) {
  const mode = fields.mode.value;
  const isDaily = mode.startsWith("daily");
  if (isDaily && fields.difficulty.value === "custom") fields.difficulty.value = "expert";
  const difficulty = fields.difficulty.value;
  fields.difficulty.querySelector("[value=custom]").disabled = isDaily;
  document.getElementById("custom").hidden = difficulty !== "custom";
  document.getElementById("tier").hidden = mode !== "no_guess";

  const size = presets.difficulties[difficulty] ?? customSize();
  if (mode === "daily_no_guess") return {size, fixed: await api.daily({difficulty, mode: "no_guess"})};
  if (mode === "daily_classic") return {size, deal: (cell) => api.daily({difficulty, ...cell})};
  const logic = mode === "no_guess" ? fields.logic.value : null;
  return {size, deal: (cell) => api.createBoard({...size, logic, first_click: cell})};
}

/** Sets the form to a shared board's size, so that the next game is like it. */
export function chooseSize(size) {
  const names = ["width", "height", "mines"];
  const preset = Object.entries(presets.difficulties).find(([, other]) => names.every((name) => other[name] === size[name]));
  fields.difficulty.value = preset?.[0] ?? "custom";
  document.getElementById("custom").hidden = Boolean(preset);
  for (const name of names) fields[name].value = size[name];
}

/** The sides are kept to what can be drawn. Whether the mines fit is for the API to say. */
function customSize() {
  for (const side of ["width", "height"]) {
    fields[side].value = Math.min(presets.limits[side], Math.max(1, Math.round(Number(fields[side].value))));
  }
  return {width: Number(fields.width.value), height: Number(fields.height.value), mines: Number(fields.mines.value)};
}
