"""What a child process inherits. A key can sit in a variable of any name, so each child has an allow-list."""

import os
import re

BASICS = (
    "PATH|HOME|USER|LOGNAME|TMPDIR|TZ|LANG|LANGUAGE|LC_(ALL|CTYPE|COLLATE|MESSAGES|MONETARY|NUMERIC|TIME)"
    "|(DY)?LD_LIBRARY_PATH"
)
NETWORK = (
    "(HTTPS?|ALL|NO)_PROXY|(https?|all|no)_proxy|SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE|NODE_EXTRA_CA_CERTS"
)
PYTHON = "PYTHON(PATH|HOME|UTF8|USERBASE|NOUSERSITE|DONTWRITEBYTECODE|PYCACHEPREFIX)"
XDG_FOLDERS = "XDG_[A-Z]+_(HOME|DIRS?)"


def variables(*patterns: str) -> dict[str, str]:
    """This process's variables whose whole name fits one of the patterns."""
    return {name: value for name, value in os.environ.items() if any(re.fullmatch(each, name) for each in patterns)}
