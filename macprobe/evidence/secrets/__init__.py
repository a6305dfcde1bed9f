"""What must stay home: files that are secret as a whole, and secret values in any other text."""

from macprobe.evidence.secrets.files import is_secret_file, leads_to_secret_file
from macprobe.evidence.secrets.placeholders import PLACEHOLDER, REDACTED, Placeholders, is_redacted, unnumbered
from macprobe.evidence.secrets.redaction import own_secrets, redact, redact_everywhere, redact_with, secrets_in
from macprobe.evidence.secrets.vendors import load_rules_early

__all__ = [
    "PLACEHOLDER",
    "REDACTED",
    "Placeholders",
    "is_redacted",
    "is_secret_file",
    "leads_to_secret_file",
    "load_rules_early",
    "own_secrets",
    "redact",
    "redact_everywhere",
    "redact_with",
    "secrets_in",
    "unnumbered",
]
