// Measures `lode map`: its size against the budget by two real tokenisers, and
// how much of a README's main API it names, with and without that README.
//
// Usage: node bench/map/map.cjs DIR...   (needs lode on PATH and js-tiktoken on NODE_PATH)
//
// Each DIR is copied. Those named gin, aiohttp and rxjs are also checked for their API.
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { getEncoding } = require("js-tiktoken");

// The definitions that each README's examples call, as the ends of their full names. Model-labelled.
const mainAPI = {
  gin: ["gin.Default", "gin.Context", "gin.H", "RouterGroup.GET", "Context.JSON", "Engine.Run"],
  aiohttp: [
    "ClientSession", "ClientSession.get", "ClientResponse.text", "web_response.Response", "WebSocketResponse",
    "WSMsgType", "Application", "Application.add_routes", "web_routedef.get", "run_app",
  ],
  rxjs: ["range.range", "filter.filter", "map.map", "Observable.pipe", "Observable.subscribe"],
};
const budgets = [250, 500, 1000, 2000, 4000];
const encodings = ["o200k_base", "cl100k_base"].map(getEncoding);

function map(root, ...args) {
  const env = { ...process.env, LODE_MODEL: "none", LODE_INDEX_DIR: path.join(root, ".lode") };
  return execFileSync("lode", ["-C", root, "map", ...args], { env, encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] });
}

function coverage(root, wanted) {
  const names = JSON.parse(map(root, "--json")).flatMap((file) => file.symbols.map((s) => s.mod_name.replaceAll("/", ".")));
  const missing = wanted.filter((end) => !names.some((name) => name.endsWith("." + end)));
  return `${wanted.length - missing.length} of ${wanted.length}` + (missing.length ? ` (not ${missing.join(", ")})` : "");
}

for (const dir of process.argv.slice(2)) {
  const name = path.basename(path.resolve(dir));
  const root = fs.mkdtempSync(path.join(os.tmpdir(), "lode-map-"));
  try {
    fs.cpSync(dir, root, { recursive: true, filter: (file) => ![".git", ".lode"].includes(path.basename(file)) });
    const errors = budgets.flatMap((budget) => {
      const text = map(root, "--budget", String(budget));
      return encodings.map((e) => (100 * e.encode(text).length) / budget - 100);
    });
    console.log(`${name}: ${Math.min(...errors).toFixed(1)}% to ${Math.max(...errors).toFixed(1)}% off the budget`);
    if (mainAPI[name]) {
      console.log(`  main API: ${coverage(root, mainAPI[name])}`);
      fs.writeFileSync(path.join(root, ".lodeignore"), "/README*\n");
      console.log(`  without the README: ${coverage(root, mainAPI[name])}`);
    }
  } finally {
    fs.rmSync(root, { recursive: true });
  }
}
