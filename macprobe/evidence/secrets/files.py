"""Files that are never evidence, told by their path alone."""

import re
from functools import lru_cache
from pathlib import Path

_SECRET_FILE = re.compile(
    r"""
    (?: (?:.*/)? (?:
        # Templates such as .env.example go too: real values get pasted into them. Source such as .env.ts stays.
          \.(?:env|envrc|flaskenv|secrets?) (?:[._-][^/]*)? (?<!\.py)(?<!\.ts)(?<!\.js) | \.dev\.vars [^/]*
        | (?:dot)?env [._-] (?:local|dev(?:elopment)?|prod(?:uction)?|stag(?:e|ing)|test(?:ing)?|qa|uat
                             |ci|live|docker|secrets?|example|sample|list|vars) (?:\.(?:local|txt))?
        | [\w-]+ \.env \. (?:local|dev(?:elopment)?|prod(?:uction)?|stag(?:e|ing)|test|example|sample|txt)
        | id_(?:rsa|dsa|ecdsa|ed25519) [\w-]* | ssh_host_\w+_key
        | [._]netrc | \.(?:npmrc|yarnrc\.yml|pypirc|pgpass|my\.cnf|htpasswd|git-credentials|dockercfg|boto|s3cfg)
        | \.(?:terraformrc|vault[-_](?:token|pass\w*)(?:\.txt)?|authinfo|\w+_history)
        | kubeconfig (?:[._-][\w-]+)? (?:\.ya?ml)? (?<!\.go)(?<!\.py)(?<!\.ts)(?<!\.js)(?<!\.md)(?<!\.rs)(?<!\.sh)
        | \.?(?:secrets?|credentials) (?:\.[\w-]+)? \.(?:json|ya?ml|toml|ini|properties|txt|csv|xml)
        | (?:client_secret|service[-_]?account) [^/]* \.json | application_default_credentials\.json
        | \.?(?:auth|token|cookies|storage[-_]?state)\.json | cookies\.(?:txt|sqlite)
        | logins\.json | key[34]\.db | login\ data | wp-config\.php | rclone\.conf
        | \.docker/config\.json | \.(?:cargo|gem)/credentials | \.m2/settings\.xml | gh/hosts\.yml
        | (?:\.(?:ssh|gnupg|aws|azure|kube|auth|secrets|envs)|\.config/gcloud) /.+
      )
    | .* (?:
          \.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|keychain|ovpn|kubeconfig|har|tfstate|tfvars)
        | \.tfvars\.json | \.tfstate\.[\d.]*backup | -adminsdk-[\w-]+\.json | accesskeys\.csv
      )
    ) (?:\.(?:bak|old|orig|backup)|~)?
    """,
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)


@lru_cache(maxsize=100_000)  # The freeze asks of every path, and so does each opening of it.
def is_secret_file(path: str) -> bool:
    return _SECRET_FILE.fullmatch(path) is not None


def leads_to_secret_file(path: Path) -> bool:
    """For a path on this machine, which may be a link."""
    return is_secret_file(path.resolve().as_posix().lstrip("/"))
