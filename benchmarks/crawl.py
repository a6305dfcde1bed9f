"""How much faster the default number of tabs crawls a loopback site than one tab does.

Each page is an article with a table, rendered by the server and answered at once, so no delay flatters the tabs.
Times run from starting the browser to closing it. Each round crawls both ways, and the order alternates.
"""

import asyncio
import os
import statistics
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from macprobe.evidence.site import Limits, crawl

TARGET = 1.6


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def article(number: int, pages: int) -> str:
    links = " ".join(f"<a href=/{other}.html>Report {other}</a>" for other in range(pages))
    links = f"<nav>{links}</nav>"
    rows = "".join(f"<tr><td>Order {number}-{row}<td>{row * 17} items" for row in range(10))
    prose = f"<p>Report {number} lists the orders that were settled overnight, and those that were held back." * 5
    return f"<!doctype html><title>Report {number}</title><nav>{links}</nav><h1>Orders</h1>{prose}<table>{rows}</table>"


@contextmanager
def site_of(pages: int) -> Iterator[str]:
    with TemporaryDirectory() as folder:
        for number in range(pages):
            Path(folder, f"{number}.html").write_text(article(number, pages))
        with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            yield f"http://127.0.0.1:{server.server_port}/0.html"
            server.shutdown()


def seconds_to_crawl(url: str, pages: int, tabs: int) -> float:
    started = time.perf_counter()
    found = asyncio.run(crawl([url], Limits(pages=pages, tabs=tabs), browser=None, progress=lambda *_: None))
    whole = sum(not page.failure and len(page.screenshots) == 2 for page in found.pages)
    if whole != pages:
        raise click.ClickException(f"Only {whole} of {pages} pages were captured whole with {tabs} tabs.")
    return time.perf_counter() - started


def one_round(url: str, pages: int, number: int) -> float:
    tabs, load = Limits().tabs, os.getloadavg()[0]
    took = {count: seconds_to_crawl(url, pages, count) for count in ((1, tabs) if number % 2 else (tabs, 1))}
    ratio = took[1] / took[tabs]
    click.echo(f"1 tab {took[1]:.1f} s, {tabs} tabs {took[tabs]:.1f} s: {ratio:.2f}x (load before: {load:.1f})")
    return ratio


@click.command(help=__doc__)
@click.option("--pages", type=click.IntRange(1), default=50, show_default=True)
@click.option("--rounds", type=click.IntRange(1), default=3, show_default=True)
def main(pages: int, rounds: int) -> None:
    with site_of(pages) as url:
        ratio = statistics.median(one_round(url, pages, number) for number in range(rounds))
    click.echo(f"Median {ratio:.2f}x for {pages} pages on {os.cpu_count()} cores. The target is {TARGET}x.")


if __name__ == "__main__":
    main()
