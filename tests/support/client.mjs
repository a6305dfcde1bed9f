// Reviews the work in hand through the official TypeScript client, and prints what each tool said.
import { createRequire } from "node:module";

const [folder, registration] = process.argv.slice(2);
const require = createRequire(`${folder}/`);
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

const client = new Client({ name: "typescript", version: "1" });
const said = { errors: [] };
client.onerror = (error) => said.errors.push(String(error));
await client.connect(new StdioClientTransport({ ...JSON.parse(registration).mcpServers.macprobe, env: process.env }));

async function call(name, input) {
  const result = await client.callTool({ name, arguments: input });
  return { ...JSON.parse(result.content[0].text), isError: result.isError };
}

said.tools = (await client.listTools()).tools.map((tool) => tool.name);
said.started = said.waited = await call("start_review", { author_family: "openai" });
while (said.waited.status === "running") said.waited = await call("wait", { dive: said.started.dive });
said.read = await call("read", { dive: said.started.dive, row: "all" });
said.refused = await call("read", { dive: "none-such" });
await client.close();
console.log(JSON.stringify(said));
