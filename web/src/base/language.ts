/** The page's language. Each text is its own key, in English; the other catalogues are in public/locales. */
import type { Bank } from "../api/types";

let messages: Record<string, string> = {};

export const reader = { language: "en", bankLocale: "en-US", timeZone: "UTC" };

export function t(text: string, values: Record<string, string | number> = {}): string {
  return (messages[text] ?? text).replace(/{(\w+)}/g, (_, name) => String(values[name]));
}

/** Takes the first language that is both wished for and the bank's, or else the bank's first. */
export async function speak(server: string, bank: Bank, wishes: readonly (string | null | undefined)[]) {
  const candidates = [...wishes.map((wish) => wish?.split("-")[0]), bank.languages[0]];
  const language = candidates.find((code) => code && bank.languages.includes(code)) ?? "en";
  const catalogue = language === "en" ? null : await fetchCatalogue(server, language);
  messages = catalogue ?? {};
  reader.language = catalogue ? language : "en";
  reader.bankLocale = bank.locale.replaceAll("_", "-");
  reader.timeZone = bank.timezone;
}

async function fetchCatalogue(server: string, language: string): Promise<typeof messages | null> {
  try {
    return (await (await fetch(`${server}/static/locales/${language}.json`)).json()).messages ?? null;
  } catch {
    return null;
  }
}
