"""Where each coding agent keeps its MCP servers and its skills, and in what form."""

import json
import os
import shutil
import subprocess
import tomllib
from pathlib import Path
from typing import Any

import tomli_w

from macprobe.engine.connect.server import NAME, Server
from macprobe.errors import BadFile, BadInput
from macprobe.formats import jsonc
from macprobe.records.text import one_line
from macprobe.seats.agents.presets import presets
from macprobe.seats.wire import Json
from macprobe.store.files import write_whole

ADDING_SECONDS = 60


class Client:
    """One that reads the usual `mcpServers` JSON, from a file that we do not know."""

    SECTION = "mcpServers"

    @property
    def file(self) -> Path | None:
        return None

    @property
    def skill_file(self) -> Path:
        return Path.home() / ".agents/skills" / NAME / "SKILL.md"

    def entry(self, server: Server) -> Json:
        return {"command": server.program, "args": server.arguments}

    def registration(self, server: Server) -> str:
        return json.dumps({self.SECTION: {NAME: self.entry(server)}}, indent=2, ensure_ascii=False) + "\n"

    def registered(self) -> object:
        return self._servers(self._text()).get(NAME)

    def add(self, server: Server) -> None:
        """Only inserts text. A link stays a link, and a private file stays private."""
        text = self._with(self._text(), server)
        try:
            self._parse(text)
        except ValueError:
            raise BadFile(self.file, f"{self.SECTION} cannot be added to as it is written. Do it by hand.") from None
        file = self._known_file().resolve()
        write_whole(file, text, mode=file.stat().st_mode if file.exists() else None)

    def _with(self, text: str, server: Server) -> str:
        return jsonc.with_member(text, self.SECTION, NAME, self.entry(server))

    def _parse(self, text: str) -> Any:
        return jsonc.loads(text)

    def _servers(self, text: str) -> Json:
        try:
            settings = self._parse(text)
        except (ValueError, RecursionError) as error:
            raise BadFile(self.file, f"it cannot be read, so it is left alone ({error}).") from None
        if not (isinstance(settings, dict) and isinstance(servers := settings.get(self.SECTION, {}), dict)):
            raise BadFile(self.file, f"it has no place for servers under {self.SECTION}, so it is left alone.")
        return servers

    def _text(self) -> str:
        file = self._known_file()
        try:
            return file.read_bytes().decode() if file.exists() else ""
        except UnicodeDecodeError:
            raise BadFile(file, "it is not UTF-8, so it is left alone.") from None

    def _known_file(self) -> Path:
        if not self.file:
            known = ", ".join(name for name in CLIENTS if name != "other")
            raise BadInput(f"--install is for {known}. Name one, or leave it out and paste what is printed.")
        return self.file


class ClaudeCode(Client):
    @property
    def file(self) -> Path:
        return _moved_by("CLAUDE_CONFIG_DIR") / ".claude.json"

    @property
    def skill_file(self) -> Path:
        return presets()["claude-code"].users_folder / "skills" / NAME / "SKILL.md"

    def add(self, server: Server) -> None:
        """Its running sessions rewrite that file all the time, so only its own command can add to it safely."""
        if not (program := shutil.which("claude")):
            raise BadInput("claude is not on PATH, and only it can add to its own settings.")
        command = [program, "mcp", "add", "--scope", "user", NAME, "--", server.program, *server.arguments]
        try:
            ran = subprocess.run(
                command, input="", capture_output=True, text=True, errors="replace", timeout=ADDING_SECONDS, check=False
            )
        except subprocess.TimeoutExpired:
            raise BadInput(f"`claude mcp add` gave no answer in {ADDING_SECONDS} s.") from None
        if ran.returncode:
            raise BadInput(f"`claude mcp add` failed: {one_line(ran.stderr or ran.stdout)}")


class Codex(Client):
    """Its own `mcp add` cannot name variables to pass on."""

    SECTION = "mcp_servers"

    @property
    def file(self) -> Path:
        return presets()["codex"].users_folder / "config.toml"

    def entry(self, server: Server) -> Json:
        return super().entry(server) | {"env_vars": server.variables}

    def registration(self, server: Server) -> str:
        return tomli_w.dumps({self.SECTION: {NAME: self.entry(server)}})

    def _with(self, text: str, server: Server) -> str:
        table = "\n" * bool(text) + self.registration(server)
        return text + table.replace("\n", jsonc.line_end(text))

    def _parse(self, text: str) -> Any:
        return tomllib.loads(text.removeprefix("\ufeff"))


class GeminiCli(Client):
    """Its own `mcp add` rewrites the other servers with their variables expanded, which puts keys in the file."""

    @property
    def file(self) -> Path:
        return _moved_by("GEMINI_CLI_HOME") / ".gemini/settings.json"

    @property
    def skill_file(self) -> Path:
        return _moved_by("GEMINI_CLI_HOME") / super().skill_file.relative_to(Path.home())

    def entry(self, server: Server) -> Json:
        return super().entry(server) | {"env": {name: f"${name}" for name in server.variables}}


class Opencode(Client):
    """Its own `mcp add` lays out the other servers anew."""

    SECTION = "mcp"

    @property
    def file(self) -> Path:
        commented = _moved_by("XDG_CONFIG_HOME", ".config") / "opencode/opencode.jsonc"
        return commented if commented.exists() else commented.with_suffix(".json")

    def entry(self, server: Server) -> Json:
        return {"type": "local", "command": [server.program, *server.arguments]}


def _moved_by(variable: str, usual: str = "") -> Path:
    return Path(os.environ.get(variable) or Path.home() / usual)


CLIENTS = {"claude-code": ClaudeCode, "codex": Codex, "gemini-cli": GeminiCli, "opencode": Opencode, "other": Client}
