// Builds the bundle that the server serves. With --check, fails if the committed one differs.
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { build } from "vite";

const COMMITTED = resolve("../src/counterfoil/static");

async function buildInto(outDir) {
  const script = (entry, name, format) => ({
    logLevel: "warn",
    publicDir: false,
    build: {
      outDir,
      emptyOutDir: false,
      rollupOptions: { input: entry, preserveEntrySignatures: "strict", output: { format, entryFileNames: name } },
      modulePreload: false,
    },
  });
  await build({ logLevel: "warn", build: { outDir, emptyOutDir: true } });
  await build(script("src/widget/main.tsx", "widget.js", "iife"));
  await build(script("src/ui/drawChart.ts", "chart.js", "es"));
  writeFileSync(join(outDir, "licenses.txt"), licenses());
}

function licenses() {
  const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
  const shipped = Object.keys(packages).filter((folder) => folder && !packages[folder].dev);
  const notice = (folder) => {
    const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    return `${folder.replace("node_modules/", "")}\n\n${readFileSync(join(folder, file), "utf8").trim()}\n`;
  };
  return shipped.map(notice).join("\n\n");
}

function contentsOf(folder) {
  const files = readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
  return new Map(files.map((name) => [name, readFileSync(join(folder, name), "base64")]));
}

if (!process.argv.includes("--check")) {
  await buildInto(COMMITTED);
} else {
  const scratch = mkdtempSync(join(tmpdir(), "counterfoil-web-"));
  await buildInto(scratch);
  const [fresh, committed] = [contentsOf(scratch), contentsOf(COMMITTED)];
  rmSync(scratch, { recursive: true });
  const names = new Set([...fresh.keys(), ...committed.keys()]);
  const stale = [...names].filter((name) => fresh.get(name) !== committed.get(name));
  if (stale.length) {
    console.error(`The bundle is stale: ${stale.join(", ")}. Run \`npm run generate --prefix web\`, and commit.`);
    process.exit(1);
  }
}
