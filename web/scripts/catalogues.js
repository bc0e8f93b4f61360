// Fails if a catalogue lacks a text of the pages, keeps one that is gone, or changes a text's {arguments}.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";

const CATALOGUES = "public/locales";
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));
const argumentsOf = (text) => String(text.match(/{\w+}/g)?.sort());

const texts = new Set(readJson("../src/counterfoil/screens.json").flatMap((screen) => [screen.title, ...screen.menu]));

function collect(node) {
  if (ts.isCallExpression(node) && node.expression.escapedText === "t" && ts.isStringLiteral(node.arguments[0])) {
    texts.add(node.arguments[0].text);
  }
  ts.forEachChild(node, collect);
}

for (const name of readdirSync("src", { recursive: true }).filter((name) => /\.tsx?$/.test(name))) {
  collect(ts.createSourceFile(name, readFileSync(join("src", name), "utf8"), ts.ScriptTarget.Latest));
}

for (const name of readdirSync(CATALOGUES)) {
  const { messages } = readJson(join(CATALOGUES, name));
  for (const text of new Set([...texts, ...Object.keys(messages)])) {
    const fault = faultOf(text, messages[text]);
    if (fault) {
      console.error(`${name}: ${fault}: ${text}`);
      process.exitCode = 1;
    }
  }
}

function faultOf(text, translation) {
  if (!texts.has(text)) return "unused";
  if (!translation) return "missing";
  return argumentsOf(text) === argumentsOf(translation) ? null : "other arguments";
}
