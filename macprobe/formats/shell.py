"""What can be told from the text of a shell command, and from what shells and interpreters print about one."""

import posixpath
import re
import shlex
from itertools import groupby, pairwise

_SCRIPT_FLAGS = ("-c", "-e", "-p", "--eval")
_BRANCHING = {"if", "case", "while", "until", "for", "exit", "set", "<<", "(", "{"}
_PRINTS_A_LITERAL = re.compile(r"""\s*(?:print|console\.log|puts)\s*\(?\s*(["'])[^"']*\1\s*\)?;?\s*""")
_FALSE_START = re.compile(
    r"^(?:\S*sh: (?:-c: )?(?:line )?\d+: (?:.+: (?:command )?not found|[Ss]yntax error.*)"
    r"|ModuleNotFoundError: .+|\S*python[\d.]*: (?:can't open file|No module named) .+"
    r"|Error(?: \[ERR_MODULE_NOT_FOUND\])?: Cannot find (?:module|package) .+)$",
    re.MULTILINE,
)
_TRACEBACK = re.compile(
    r"^(?:Traceback \(most recent call last\):|(?:Syntax|Indentation)Error: |Node\.js v\d|panic: )", re.MULTILINE
)
_INTERPRETER = re.compile(r"(?:ba|da|z)?sh|python[\d.]*|node|ruby|perl|source|\.|[();|&\n]+")
_TEST_RUNNERS = {
    "pytest",
    "unittest",
    "tox",
    "nox",
    "make",
    "npm",
    "npx",
    "pnpm",
    "yarn",
    "jest",
    "vitest",
    "go",
    "cargo",
}


def prints_regardless(command: str, text: str) -> bool:
    """Whether the command plainly prints the text itself, whatever the evidence holds."""
    words = _words(command)
    if _BRANCHING.intersection(words):
        return False
    statements = (list(run) for ends, run in groupby(words, lambda word: not word.strip(";\n")) if not ends)
    return any(text in " ".join(statement) and _only_prints(statement) for statement in statements)


def without_echoes(output: str, command: str, text: str) -> str:
    """A traceback or a shell may repeat a line of the command, and with it the text that the line would print."""
    scripts = [script for flag, script in pairwise(_words(command)) if flag in _SCRIPT_FLAGS]
    lines = {line.strip() for source in (command, *scripts) for line in source.splitlines()}
    echoes = [line for line in lines if text in line and line != text]
    if text not in command:
        return output
    return "\n".join(
        line
        for line in output.split("\n")
        if not (any(echo in line for echo in echoes) or line.startswith("+ ") or _FALSE_START.match(line))
    )


def false_start(output: str) -> str | None:
    """The line in which a shell, Python or Node says that it could not find or read what it was to run."""
    found = _FALSE_START.search(output)
    return found[0] if found else None


def crashed(command: str, status: int, output: str) -> bool:
    """grep ends with 1 when it finds nothing, which is no crash."""
    found_nothing = status == 1 and output.strip() in ("", "0") and not {"grep", "rg"}.isdisjoint(_words(command))
    return bool(status and not found_nothing) or bool(_TRACEBACK.search(output))


def scripts_run(command: str) -> set[str]:
    """The words that stand where a program or an interpreter's script does."""
    words = [word for word in ("\n", *_words(command)) if not word.startswith("-")]
    return {
        posixpath.normpath(word)
        for before, word in pairwise(words)
        if _INTERPRETER.fullmatch(posixpath.basename(before))
    }


def runs_tests(command: str) -> bool:
    return not _TEST_RUNNERS.isdisjoint(map(posixpath.basename, _words(command)))


def passing_without(command: str, text: str) -> str:
    """A command that prints what this one does, and fails while that holds the text."""
    return f'out=$( (\n{command}\n) 2>&1 )\nprintf "%s\\n" "$out"\ncase $out in *{shlex.quote(text)}*) false; esac'


def _only_prints(statement: list[str]) -> bool:
    if any(word and not word.strip("|&<>") for word in statement):
        return False
    is_script = len(statement) == 3 and statement[1] in _SCRIPT_FLAGS
    return statement[0] in ("echo", "printf") or (is_script and bool(_PRINTS_A_LITERAL.fullmatch(statement[2])))


def _words(command: str) -> list[str]:
    """Words and operators, or none if they cannot be read: the body of a here-document need not be shell."""
    lexer = shlex.shlex(command, posix=True, punctuation_chars="();<>|&\n")
    lexer.whitespace, lexer.whitespace_split = " \t", True
    try:
        return list(lexer)
    except ValueError:
        return []
