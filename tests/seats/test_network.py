"""Calls through a SOCKS proxy to a server with a private certificate, both on loopback."""

import asyncio
import os
import re
import socket
import ssl
import subprocess
import sys
from contextlib import closing, suppress

import pytest

from macprobe.environment import NETWORK
from macprobe.seats.gateway import Gateway
from macprobe.seats.network import network_environment, settings_in_play
from macprobe.seats.wire import Fault, Request, Route
from tests.support.provider import Say

HOST = "127.0.0.2"  # Calls to 127.0.0.1 never go through a proxy.


@pytest.fixture(autouse=True)
def plain_network(monkeypatch):
    for name in [name for name in os.environ if re.fullmatch(NETWORK, name)]:
        monkeypatch.delenv(name)


def certified(pem):
    making = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -addext"
    key = pem.with_suffix(".key")
    command = [*making.split(), f"subjectAltName=IP:{HOST}", "-out", pem, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem, key)
    return context


async def pour(reader, writer):
    with closing(writer), suppress(OSError):
        while data := await reader.read(65_536):
            writer.write(data)


async def relay(reader, writer, host, port):
    far_reader, far_writer = await asyncio.open_connection(host, port)
    await asyncio.gather(pour(reader, far_writer), pour(far_reader, writer))


async def listen(serve, host, **options):
    server = await asyncio.start_server(serve, host, 0, **options)
    return server, server.sockets[0].getsockname()[1]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
async def test_calls_take_a_socks_proxy_and_a_private_certificate(provider, tmp_path, monkeypatch):
    carried = []

    async def secure(reader, writer):
        await relay(reader, writer, "127.0.0.1", int(provider.url.rpartition(":")[2]))

    async def socks(reader, writer):
        await reader.readexactly((await reader.readexactly(2))[1])
        writer.write(b"\5\0")
        wanted = await reader.readexactly(10)
        carried.append(socket.inet_ntoa(wanted[4:8]))
        writer.write(b"\5\0\0\1" + bytes(6))
        await relay(reader, writer, HOST, int.from_bytes(wanted[8:]))

    async def ask(model, base):
        request = Request(model=model, messages=[{"role": "user", "content": "Well?"}], max_tokens=64)
        return (await gateway.complete(request, Route(api_base=base, api_key="key-12345"), lambda _: None)).text

    trusted, port = await listen(secure, HOST, ssl=certified(tmp_path / "ours.pem"))
    stranger, strangers_port = await listen(secure, HOST, ssl=certified(tmp_path / "theirs.pem"))
    proxy, proxys_port = await listen(socks, "127.0.0.1")
    monkeypatch.setenv("all_proxy", f"socks5://127.0.0.1:{proxys_port}")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "ours.pem"))
    provider.script("m", Say("Through."))
    with closing(trusted), closing(stranger), closing(proxy), closing(Gateway()) as gateway:
        assert await ask("openai/m", f"{provider.url}/v1") == "Through."
        assert not carried
        for prefix, path in (("openai", "/v1"), ("anthropic", ""), ("gemini", "/v1beta")):
            assert await ask(f"{prefix}/m", f"https://{HOST}:{port}{path}") == "Through."
        assert carried == [HOST] * 3
        with pytest.raises(Fault, match=r"CERTIFICATE_VERIFY_FAILED.* check REQUESTS_CA_BUNDLE, all_proxy in"):
            await ask("openai/m", f"https://{HOST}:{strangers_port}/v1")


def test_a_desktops_socks_address_is_read_and_its_password_never_said(monkeypatch):
    assert settings_in_play() == ""
    monkeypatch.setenv("ALL_PROXY", "socks://ada:hunter2@127.0.0.1:7890/")
    assert network_environment()["ALL_PROXY"] == "socks5://ada:hunter2@127.0.0.1:7890/"
    assert settings_in_play() == " Also check ALL_PROXY in the environment."
