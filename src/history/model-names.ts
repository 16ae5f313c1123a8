/** The ways in which agents and gateways spell the name of one model. */

/** A gateway puts its own name, or the maker's, before the model's. Claude Code adds the context's size after it. */
export function stripModelName(model: string): string {
  return model
    .slice(model.lastIndexOf("/") + 1)
    .replace(/^(?:[a-z-]+\.)?anthropic\./, "")
    .replace(/\[\w+\]$/, "")
    .replace(/-v\d:\d$|(?<=^claude-.*\d)-v\d$/, "")
    .replace("@", "-");
}

/** Equal for all spellings of a model, with or without its date. */
export function identifyModel(model: string): string {
  return stripModelName(model.trim().toLowerCase()).replace(/-(?:\d{8}|\d{4}-\d\d-\d\d|latest|preview)$/, "");
}

/** `claude-opus-5-6` is version 5.6 of the family `claude-opus`, and `gpt-6.3-astra` version 6.3 of `gpt-astra`. */
function parseModelName(model: string): Readonly<{ family: string; version: number }> | undefined {
  const parts = identifyModel(model).split(/[-.]|(?<=^[a-z]+|-[kmv])(?=\d)/);
  const isNumber = (part: string) => /^\d{1,2}$/.test(part);
  const [major, minor = 0] = parts.filter(isNumber).map(Number);
  const family = parts.filter((part) => !isNumber(part)).join("-");
  return major === undefined ? undefined : { family, version: major * 100 + minor };
}

/** The latest model of the same family that is no newer than this one, else the oldest. */
export function findRelatedModel(model: string, known: readonly string[]): string | undefined {
  const wanted = parseModelName(model);
  if (!wanted) return undefined;
  const relatives = known
    .flatMap((name) => {
      const parsed = parseModelName(name);
      return parsed?.family === wanted.family ? { name, version: parsed.version } : [];
    })
    .sort((a, b) => a.version - b.version);
  return (relatives.findLast(({ version }) => version <= wanted.version) ?? relatives[0])?.name;
}
