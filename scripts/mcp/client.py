"""Usage: python client.py LODE URL CALLS. Makes each call of CALLS with the official Python client."""

import asyncio
import json
import os
import sys
from pathlib import Path
from typing import Any

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client


async def check(label: str, transport: Any, calls: list[Any]) -> None:
    async with Client(transport) as client:
        tools = (await client.list_tools()).tools
        assert {tool.name for tool in tools} == {name for name, _, _ in calls}
        results = await asyncio.gather(*(client.call_tool(name, args) for name, args, _ in calls))
        for (name, args, want), result in zip(calls, results, strict=True):
            text = result.content[0].text
            assert not result.is_error and want in text, f"{name} {args} lacks {want}:\n{text}"
        assert (await client.call_tool("show", {"symbol": "absent"})).is_error
        print(
            f"ok   Python client, {label}, protocol {client.protocol_version}: {len(tools)} tools, {len(calls)} calls"
        )


async def main(lode: str, url: str, calls: list[Any]) -> None:
    await check("stdio", stdio_client(StdioServerParameters(command=lode, args=["mcp"], env=dict(os.environ))), calls)
    headers = {"Authorization": f"Bearer {os.environ['LODE_MCP_TOKEN']}"}
    async with httpx2.AsyncClient(headers=headers, timeout=60, trust_env=False) as http:
        await check("http", streamable_http_client(url, http_client=http), calls)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], sys.argv[2], json.loads(Path(sys.argv[3]).read_text())))
