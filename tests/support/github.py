"""GitHub on loopback, for the real `gh`: one repository with one pull request, whose commits are in a bare clone.

gh speaks plain HTTP to the host github.localhost, and this server is its proxy, so nothing leaves the machine.
"""

import json
import os
import re
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import count
from urllib.parse import parse_qs, urlsplit

HOST, NAME, NUMBER = "github.localhost", "acme/shop", 7
SITE = f"http://{HOST}/{NAME}"
PULL, ISSUE = f"/repos/{NAME}/pulls/{NUMBER}", f"/repos/{NAME}/issues/{NUMBER}"
LOGIN = "github-actions[bot]"
_SECONDARY = {"message": "You have exceeded a secondary rate limit. Please wait a few minutes before you try again."}
_NOT_FOR_TOKEN = 403, {"message": "Resource not accessible by integration"}, {}


def primary_limit(seconds):
    headers = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(int(time.time() + seconds))}
    return 403, {"message": "API rate limit exceeded for installation."}, headers


def secondary_limit(seconds=None):
    return (429, _SECONDARY, {"Retry-After": str(seconds)}) if seconds else (403, _SECONDARY, {})


def invalid(message):
    return 422, {"message": "Validation Failed", "errors": [{"code": "custom", "message": message}]}, {}


class GitHub:
    def __init__(self, bare):
        self.bare, self.branch = bare, "change"
        self.title, self.description, self.state, self.read_only = "Settle faster", None, "open", False
        self.comments, self.line_comments, self.requests = [], [], []
        self.upsets = []
        """Each is (method, end of the address, answer), and answers the next such request instead."""
        self._ids = count(1)
        self._server = HTTPServer(("127.0.0.1", 0), _Handler)
        self._server.github = self

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def environment(self, home):
        proxy = f"http://127.0.0.1:{self._server.server_port}"
        return {
            **dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"], proxy),
            **dict.fromkeys(["NO_PROXY", "no_proxy"], "127.0.0.1"),
            **dict.fromkeys(["GH_TOKEN", "GH_ENTERPRISE_TOKEN"], "made-up-token"),
            **dict.fromkeys(["GH_NO_UPDATE_NOTIFIER", "DO_NOT_TRACK"], "1"),
            "GH_HOST": HOST,
            "GH_REPO": "",
            "GH_CONFIG_DIR": str(home / "gh"),
        }

    def git(self, *arguments):
        return subprocess.check_output(["git", "--git-dir", self.bare, *arguments], text=True).strip()

    @property
    def head(self):
        return self.git("rev-parse", f"refs/pull/{NUMBER}/head")

    @property
    def writes(self):
        return [(method, path) for method, path in self.requests if method != "GET" and path != "/graphql"]

    def add(self, comments, login, body, **fields):
        key = next(self._ids)
        comments.append({"id": key, "user": {"login": login}, "body": body, **fields})
        comments[-1]["html_url"] = f"{SITE}/pull/{NUMBER}#{'discussion_r' if fields else 'issuecomment-'}{key}"
        return comments[-1]

    def answer(self, method, address, fields):
        url = urlsplit(address)
        self.requests.append((method, url.path))
        if upset := next((each for each in self.upsets if each[0] == method and address.endswith(each[1])), None):
            self.upsets.remove(upset)
            return upset[2]
        if url.path == "/graphql":
            return 200, self._graphql(fields["query"], fields.get("variables", {})), {}
        return self._read(url) if method == "GET" else self._write(method, url.path, fields)

    def _graphql(self, query, variables):
        pull = {"id": "PR_1", "number": NUMBER, "url": f"{SITE}/pull/{NUMBER}", "state": self.state.upper()}
        pull |= {"baseRefName": "main", "headRefName": self.branch, "isCrossRepository": False}
        if "viewer" in query:
            return {"data": {"viewer": {"login": LOGIN}}}
        if "headRefName" in variables:
            nodes = [pull] * (variables["headRefName"] == self.branch)
            return {"data": {"repository": {"pullRequests": {"nodes": nodes}, "defaultBranchRef": {"name": "main"}}}}
        if variables.get("pr_number") == NUMBER:
            return {"data": {"repository": {"pullRequest": pull}}}
        return {"errors": [{"type": "NOT_FOUND", "message": "Could not resolve to a PullRequest with that number."}]}

    def _read(self, url):
        if url.path == PULL:
            repo = {"private": False, "html_url": SITE, "clone_url": f"{SITE}.git"}
            ends = {"base": {"sha": self.git("rev-parse", "main"), "repo": repo}, "head": {"sha": self.head}}
            return 200, {"title": self.title, "body": self.description, "state": self.state, **ends}, {}
        for comment in self.line_comments:
            comment["line"] = self._line_now(comment)
        lists = {f"{ISSUE}/comments": self.comments, f"{PULL}/comments": self.line_comments}
        listed = self._files() if url.path == f"{PULL}/files" else lists.get(url.path)
        if listed is None:
            return _NOT_FOR_TOKEN
        asked = {name: int(values[0]) for name, values in parse_qs(url.query).items()}
        size, page = min(asked.get("per_page", 30), 100), asked.get("page", 1)
        following = {"Link": f'<http://api.{HOST}{url.path}?per_page={size}&page={page + 1}>; rel="next"'}
        return 200, listed[(page - 1) * size : page * size], following if page * size < len(listed) else {}

    def _line_now(self, comment):
        """A comment follows its line through pushes, and is outdated once that has changed."""
        if comment["commit_id"] == self.head or comment["side"] == "LEFT":
            return comment["original_line"]
        then, now = (
            self.git("show", f"{at}:{comment['path']}").split("\n") for at in (comment["commit_id"], self.head)
        )
        line = then[comment["original_line"] - 1]
        return now.index(line) + 1 if line in now else None

    def _files(self):
        patches = re.split(r"^diff --git a/.* b/(.*)\n", self.git("diff", f"main...{self.head}"), flags=re.MULTILINE)
        return [
            {"filename": name, **({"patch": patch[patch.index("@@") :].rstrip("\n")} if "@@" in patch else {})}
            for name, patch in zip(patches[1::2], patches[2::2], strict=True)
        ]

    def _in_diff(self, path, side, line):
        patch = next((each.get("patch", "") for each in self._files() if each["filename"] == path), "")
        hunks = re.findall(rf"^@@ [^@]*{'-' if side == 'LEFT' else '[+]'}(\d+)(?:,(\d+))? ", patch, re.MULTILINE)
        return any(int(first) <= line < int(first) + int(size or 1) for first, size in hunks)

    def _write(self, method, path, fields):
        if self.read_only:
            return _NOT_FOR_TOKEN
        if len(fields["body"]) > 65_536:
            return invalid("Body is too long (maximum is 65536 characters)")
        if (method, path) == ("POST", f"{ISSUE}/comments"):
            return 201, self.add(self.comments, LOGIN, fields["body"]), {}
        if (method, path) == ("POST", f"{PULL}/comments"):
            if fields["commit_id"] != self.head or not self._in_diff(fields["path"], fields["side"], fields["line"]):
                return invalid("pull_request_review_thread.line must be part of the diff")
            return 201, self.add(self.line_comments, LOGIN, original_line=fields["line"], **fields), {}
        # As on GitHub, a token that can write may edit anybody's comment.
        for kind, comments in (("issues", self.comments), ("pulls", self.line_comments)):
            for comment in comments:
                if (method, path) == ("PATCH", f"/repos/{NAME}/{kind}/comments/{comment['id']}"):
                    comment["body"] = fields["body"]
                    return 200, comment, {}
        return 404, {"message": "Not Found"}, {}


class _Handler(BaseHTTPRequestHandler):
    def _serve(self):
        if self.path.startswith(f"{SITE}.git/"):
            return self._serve_git()
        status, answer, headers = self.server.github.answer(self.command, self.path, json.loads(self._body() or "{}"))
        return self._send(status, json.dumps(answer).encode(), headers)

    def _serve_git(self):
        is_greeting = self.command == "GET"
        command = [
            "git",
            "upload-pack",
            "--stateless-rpc",
            *["--advertise-refs"] * is_greeting,
            self.server.github.bare,
        ]
        body = subprocess.check_output(command, input=self._body(), env=os.environ | {"GIT_PROTOCOL": "version=2"})
        kind = "advertisement" if is_greeting else "result"
        self._send(200, body, {"Content-Type": f"application/x-git-upload-pack-{kind}"})

    def _send(self, status, body, headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def _body(self):
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(chunks)

    do_GET = do_POST = do_PATCH = _serve  # noqa: N815

    def log_message(self, *_):
        pass
