"""The user's proxy and certificate settings, in the terms that litellm and its HTTP clients read."""

import re

from macprobe.environment import NETWORK, variables

_PROXIES = "(HTTPS?|ALL)_PROXY|(https?|all)_proxy"
_BUNDLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")


def network_environment() -> dict[str, str]:
    given = variables(NETWORK)
    # GNOME and Clash write socks://, which httpx refuses.
    proxies = {name: re.sub("^socks://", "socks5://", url) for name, url in variables(_PROXIES).items()}
    # A proxy would carry calls meant for this machine off it.
    listed = given.get("no_proxy") or given.get("NO_PROXY")
    direct = "*" if listed == "*" else ",".join(filter(None, [listed, "localhost", "127.0.0.1", "::1"]))
    settings = given | proxies | {"no_proxy": direct, "NO_PROXY": direct}
    if bundle := next(filter(None, map(given.get, _BUNDLES)), None):
        settings["SSL_CERT_FILE"] = bundle  # The only one that litellm reads.
    if any(url.startswith("socks") for url in proxies.values()):
        settings["DISABLE_AIOHTTP_TRANSPORT"] = "True"  # aiohttp would speak HTTP to it.
    return settings


def settings_in_play() -> str:
    """An ending for an error that they may have caused. Names only, because a proxy's URL can hold a password."""
    given = {name: value for name, value in variables(_PROXIES, *_BUNDLES).items() if value}
    if given.get("SSL_CERT_FILE") in map(given.get, _BUNDLES[1:]):
        given.pop("SSL_CERT_FILE", None)  # Ours, not the user's.
    return f" Also check {', '.join(sorted(given))} in the environment." if given else ""
