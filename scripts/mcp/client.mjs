// Usage: node client.mjs LODE URL CALLS. Makes each call of CALLS with the official TypeScript client.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const [lode, url, callsFile] = process.argv.slice(2);
const calls = JSON.parse(readFileSync(callsFile, "utf8"));
const headers = { Authorization: `Bearer ${process.env.LODE_MCP_TOKEN}` };
const transports = {
  stdio: new StdioClientTransport({ command: lode, args: ["mcp"], env: process.env }),
  http: new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }),
};

for (const [label, transport] of Object.entries(transports)) {
  const client = new Client({ name: "check", version: "1" });
  await client.connect(transport);
  const { tools } = await client.listTools();
  assert.deepEqual(new Set(tools.map((tool) => tool.name)), new Set(calls.map(([name]) => name)));
  await Promise.all(
    calls.map(async ([name, args, want]) => {
      const { content, isError } = await client.callTool({ name, arguments: args });
      assert(!isError && content[0].text.includes(want), `${name} ${JSON.stringify(args)} lacks ${want}:\n${content[0].text}`);
    }),
  );
  assert((await client.callTool({ name: "show", arguments: { symbol: "absent" } })).isError);
  await client.close();
  console.log(`ok   TypeScript client, ${label}: ${tools.length} tools, ${calls.length} calls`);
}
