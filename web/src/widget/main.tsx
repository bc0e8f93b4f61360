import { render } from "preact";
import { Api } from "../api/client";
import { applyBrand } from "../base/brand";
import { reader, speak } from "../base/language";
import styles from "../styles/widget.css?inline";
import { keepFocus } from "../ui/keepFocus";
import { Guest } from "./guest";
import { Widget } from "./Widget";

async function start(script: HTMLScriptElement) {
  const server = script.src.replace(/\/widget\.js.*$/, "");
  const options = script.dataset;
  const { items: banks } = await new Api(server).get("/banks").catch(() => {
    throw new Error(`${server} is down, or no bank there lists ${location.origin} in its \`origins\`.`);
  });
  const bank = banks.find(({ slug }) => slug === options.bank || (!options.bank && banks.length === 1));
  if (!bank) throw new Error(`Set data-bank to one of: ${banks.map(({ slug }) => slug).join(", ")}.`);
  await speak(server, bank, [options.language, document.documentElement.lang, ...navigator.languages]);
  if (!document.body) await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));

  const shadow = document.body.appendChild(document.createElement("counterfoil-widget")).attachShadow({ mode: "open" });
  // Unlike a <style> element, this needs nothing of the host's content security policy.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  shadow.adoptedStyleSheets = [sheet];

  const root = shadow.appendChild(document.createElement("div"));
  Object.assign(root, { className: "widget", lang: reader.language });
  root.dataset.theme = options.theme ?? "system";
  applyBrand(root, bank.colour);
  keepFocus(root);
  render(<Widget guest={new Guest(server, bank, options)} />, root);
}

start(document.currentScript as HTMLScriptElement).catch((error) => console.error(`Counterfoil: ${error.message}`));
