/** The `[theme]` table. */
import { COLOR_NAMES, type Color, type Style, type Theme } from "../model/line.ts";
import { suggestName } from "../model/nearest.ts";
import { THEME } from "../model/theme.ts";
import { UserError } from "../model/user-error.ts";
import type { SettingsTable } from "./table.ts";

const ROLES = new Map<string, Style>(Object.entries(THEME));
const ATTRIBUTES = ["bold", "dim", "italic", "underline", "inverse"] as const;
const WORDS = [...COLOR_NAMES, ...ATTRIBUTES, "default"];
const EXAMPLE = 'as in "bold red", "208" or "#ffffff on blue"';

const isHex = (word: string): word is `#${string}` => /^#[\da-f]{6}$/.test(word);

function parseColor(word: string): Color | undefined {
  if (/^\d+$/.test(word)) return Number(word) <= 255 ? Number(word) : undefined;
  return isHex(word) ? word : COLOR_NAMES.find((name) => name === word);
}

/** `on blue` stays one word. */
function splitWords(text: string): string[] {
  const spelled = text
    .toLowerCase()
    .replace(/bright[-_ ]*/g, "bright-")
    .replace(/\b(bright-black|grey)\b/g, "gray");
  return spelled.match(/(on\s+)?[^\s,]+/g) ?? [];
}

function parseStyle(table: SettingsTable, role: string, text: string): Style {
  const parts = splitWords(text).map((word): Style => {
    const attribute = ATTRIBUTES.find((name) => name === word);
    if (attribute) return { [attribute]: true };
    const name = word.replace(/^on\s+/, "");
    if (name === "default" || name === "none") return {};
    const color = parseColor(name);
    if (color !== undefined) return name === word ? { color } : { background: color };
    const advice = /^[#\d-]|^on$/.test(name) ? "" : suggestName(name, name === word ? WORDS : COLOR_NAMES);
    const general = ` Use a name, 0 to 255 or #rrggbb, ${EXAMPLE}.`;
    throw new UserError(`${table.locate(role)} has '${name}', which is not a colour.${advice || general}`);
  });
  if (parts.filter((part) => "color" in part).length > 1 || parts.filter((part) => "background" in part).length > 1)
    throw table.createError(role, 'has too many colours. Put "on" before the background, as in "white on blue"');
  return Object.assign({}, ...parts);
}

export function parseTheme(table: SettingsTable): Theme {
  const theme: Record<string, Style> = {};
  for (const [role, value] of table.readLeaves()) {
    const [name = ""] = role.split(".");
    const usual = ROLES.get(name);
    if (!usual) {
      const advice = suggestName(name, [...ROLES.keys()]) || " docs/configuration.md lists the roles.";
      throw new UserError(`${table.locate(name)} is not a role.${advice}`);
    }
    if (name !== role || (typeof value !== "string" && typeof value !== "number"))
      throw table.createError(name, `must be text in quotes, ${EXAMPLE}`);
    if (role in theme) throw table.createError(role, "is set twice");
    // The role's own attributes are switched off. Those of the text around it, such as Markdown's bold, stay.
    const cleared = Object.fromEntries(
      ATTRIBUTES.flatMap((attribute) => (usual[attribute] ? [[attribute, false]] : [])),
    );
    theme[role] = { ...cleared, ...parseStyle(table, role, String(value)) };
  }
  return theme;
}
