// Makes the calls with the TypeScript SDK, which holds each reply against its tool's schema.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

const { server, calls } = JSON.parse(process.env.JOB);
const client = new Client({ name: "test", version: "1" });
const requestInit = { headers: server.headers };
await client.connect(
  server.url
    ? new StreamableHTTPClientTransport(new URL(server.url), { requestInit })
    : new StdioClientTransport(server),
);
await client.listTools();
const replies = [];
for (const [name, given] of calls) {
  replies.push((await client.callTool({ name, arguments: given })).content[0].text);
}
await client.close();
console.log(JSON.stringify(replies));
