import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from macprobe.evidence import secrets
from macprobe.evidence.secrets import is_secret_file, unnumbered

# Put together here so that no scanner takes this file for a leak.
NOISE = "a1B2c3D4" * 8
WORD = "hunter" + "2"
BEGIN, END = (f"-----{edge} RSA PRIVATE" + " KEY-----" for edge in ("BEGIN", "END"))


def redact(text):
    return unnumbered(secrets.redact(text))


@pytest.mark.parametrize(
    "path",
    """.env api/.env.production .env.example prod.env .ENV .envrc .env.bak deploy/id_ed25519 tls/site.key site.pem
    release.jks a.p12 .netrc web/.npmrc .pypirc .aws/credentials .kube/config kubeconfig kubeconfig-prod.yaml
    infra/terraform.tfstate terraform.tfstate.backup prod.auto.tfvars service-account-ci.json config/secrets.yml
    playwright/.auth/user.json storageState.json cookies.txt .docker/config.json .git-credentials""".split(),  # noqa: SIM905
)
def test_secret_files(path):
    assert is_secret_file(path)


@pytest.mark.parametrize(
    "path",
    """secrets.py app/secrets/store.go credentials.ts docs/secrets.md env.py .environment.md src/.env.ts id_rsa.pub
    kubeconfig.go tokenizer.json monkey keys.py main.tf config.json .env/lib/site.py""".split(),  # noqa: SIM905
)
def test_ordinary_files(path):
    assert not is_secret_file(path)


PREFIXES = ["sk-ant-api03-", "sk-proj-", "sk-", "hf_", "AIza", "xai-", "gsk_", "ghp_", "github_pat_", "glpat-"]
PREFIXES += ["xoxb-1-", "sk_live_", "npm_", "pypi-AgE"]
TOKENS = [prefix + NOISE for prefix in PREFIXES] + ["AKIA" + NOISE[:16].upper(), f"eyJ{NOISE}.eyJ{NOISE}.{NOISE}"]


@pytest.mark.parametrize("token", TOKENS, ids=lambda token: token[:8])
@pytest.mark.parametrize("place", ["use {} here.", '["{}"]', "-{}", "first\\n{}"])
def test_a_vendor_token_goes_wherever_it_stands(token, place):
    assert redact(place.format(token)) == place.format("[redacted]")


NAMED = [
    "DB_PASSWORD=§",
    "export SMTP_PASS=§ # mail",
    "docker run -e MYSQL_ROOT_PASSWORD=§ mysql",
    "mysql --password=§ shop",
    "db:\r\n  password: §\r\n  port: 1",
    "password = §",
    "spring.datasource.password=§",
    '{"user": "a", "clientSecret": "§"}',
    '"{\\"password\\": \\"§\\"}"',
    "api_key = '§'",
    'SECRET_KEY: str = "§"',
    'connect(user="a", password="§")',
    'settings["password"] = "§"',
    'apiKey := "§"',
    "'password' => '§',",
    'if password == "§":',
    'os.getenv("DB_PASSWORD", "§")',
    "<password>§</password>",
    "- name: DB_PASSWORD\n  value: §",
    "Server=db;Password=§;Database=shop",
    "host=db password=§ dbname=shop",
    "postgres://shop:§@db:5432/shop",
    "redis://:§@cache",
    "https://a.test/?page=2&access_token=§&x=1",
    "Cookie: sid=§; other=§",
    "Set-Cookie: sid=§; Path=/; HttpOnly",
    '{"name": "sid", "value": "§", "domain": "a.test"}',
    "db:\n  password: |\n    §\n  host: db.internal",
    "- api_key: >-\r\n    §\r\n\r\n    §\r\n- other: value",
    "- name: DB_PASSWORD\n  value: |\n    §\n- name: PORT",
    "migrate --password § --verbose",
    "migrate --db-password \\\n  '§'",
    'run(["migrate", "--api-key", "§"])',
    "mysql -u root -p§ shop",
    "sshpass -p § ssh -p 2222 host",
    "curl -s -u ada:§ https://a.test",
    "const secret = process.env.JWT_SECRET || '§';",
    "const key = process.env.API_KEY ??\n  '§';",
    'value = os.getenv("DB_PASSWORD") or "§"',
    'env("EMAIL_HOST_PASSWORD", default="§")',
    'password: SecretStr = SecretStr("§")',
    'JWT_SECRET = (\n    "§"\n)',
    'const apiKey string = "§"',
    'static final String API_KEY =\n    "§";',
    "ENV API_TOKEN §",
    'variable "db_password" {\n  type = string\n  default = "§"\n}',
    '<add key="ApiKey" value="§" />',
    '{"name":"DB_PASSWORD","value":"§"}',
    '{\n  "name": "DB_PASSWORD",\n  "value": "§"\n}',
    "CREATE USER app WITH PASSWORD '§';",
    "create user 'a'@'%' identified by '§';",
    "port 6379\nrequirepass §\nmasterauth §",
]


@pytest.mark.parametrize("place", NAMED)
@pytest.mark.parametrize("value", [WORD, "swordfish", NOISE, "p4$s-w0rd!x"], ids=["word", "letters", "noise", "signs"])
def test_a_named_secret_goes_and_nothing_else(place, value):
    assert redact(place.replace("§", value)) == place.replace("§", "[redacted]")


@pytest.mark.parametrize("mark", "+- ")
def test_a_diff_loses_what_the_file_would(mark):
    for place in NAMED:
        diff = "".join(mark + line for line in place.splitlines(keepends=True))
        for value in (WORD, "swordfish", NOISE, "p4$s-w0rd!x"):
            assert redact(diff.replace("§", value)) == diff.replace("§", "[redacted]")


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_kubernetes_secret_loses_its_data_and_a_config_map_does_not(end):
    data = ["data:", "  # The vendor's", '  licence: "§"', "  pem: |", "    §", "  url: {{ .Values.url }}"]
    manifests = end.join([*data, "kind: Secret", "type: Opaque", "---", "kind: ConfigMap", "data:", "  mode: fast"])
    assert redact(manifests.replace("§", "c3dvcmRmaXNo")) == manifests.replace("§", "[redacted]")


def test_a_hunk_from_the_middle_of_a_key():
    hunk = f"@@ -9,4 +9,4 @@ §\n §\n-§\n+§\n ¶\n {END}\n+{'0a' * 32}\n"
    assert redact(hunk.replace("§", NOISE).replace("¶", "Qw==")) == re.sub("[§¶]", "[redacted]", hunk)


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("token: §", NOISE),
        ("MAPS_KEY=§", NOISE),
        ("//registry.test/:_authToken=§", NOISE),
        ("curl -H 'Authorization: Bearer §' x", WORD),
        ('{"Authorization": "Basic §"}', "YTpi" + "YQ=="),
        ("X-Api-Key: §", NOISE),
        ("https://a.test/map?key=§", NOISE),
        ("https://§@git.test/a.git", NOISE),
        ("amqp://a:§@queue/", "p@" + "ss"),
        ("DB_PASSWORD=§", "a(b)c;d,e"),
        ("SECRET_KEY = '§'", ")4k%(z$(7q" + "^m2!x_9=w#e1"),
        ("PASSWORD_RESET_SECRET=§", NOISE),
        ('source.setPassword("§");', "Winter" + "2024!"),
        ('properties.put("password", "§");', "Winter" + "2024!"),
        ('request.SetBasicAuth("ada", "§")', "Winter" + "2024!"),
        ('get(url, auth=("ada", "§"))', "Winter" + "2024!"),
        ('API_KEYS = ["§",\n    "§"]', NOISE),
        ("API key: §", NOISE),
        ("**Password:** `§`", NOISE),
        ("| Client secret | § |", NOISE),
        ('passphrase = "§"', "correct horse battery"),
        ('password = "§"', 'a\\"b' + "cd"),
    ],
)
def test_other_secrets(place, value):
    assert redact(place.replace("§", value)) == place.replace("§", "[redacted]")


@pytest.mark.parametrize("gap", ["\n", "\r\n", "\\n", "\n    ", '\\n"\n  "', "\n+", "\n# ", " "])
def test_a_private_key_loses_its_body_and_keeps_its_lines(gap):
    assert redact(gap.join([BEGIN, NOISE, NOISE, "Qw==", END])) == gap.join([BEGIN, *["[redacted]"] * 3, END])


def test_a_private_key_that_was_cut_short():
    assert redact(f"{BEGIN}\n{NOISE}\nmore text") == f"{BEGIN}\n[redacted]\nmore text"


CODE = [
    'password = request.form["password"]',
    "- withhold: secrets.md, plans/2024-q1-layoffs\n- url: https://a.test/watch?list=" + NOISE[:24],
    "It gives the innermost key 'a[b][c][d][e][f][g][h' instead.",
    "See Issue#5900 and Electron@3 for more.",
    "def connect(\n    host, user, password,\n    port, timeout, retries,\n):",
    'commit = "' + "0a1b" * 8 + '"',
    "    token: str",
    "    password: SecretStr",
    "  password: string;",
    "    password: str | None = None",
    "max_tokens=4096",
    'password = getpass("Password: ") or ""',
    'secret = read_secret("database")',
    'HIDDEN_KEYS = ["password", "api_key"]',
    'fields = ("password", "address2", "city")',
    '<input type="password" value="{{ old }}">',
    'encoding = options.key || "utf-8"',
    "ENV API_TOKEN $API_TOKEN",
    """run("ALTER USER a WITH PASSWORD '%s'")""",
    "user_pass = '%s:%s' % (user, word)",
    "f({accessToken:t?.token??null,apiKey:b?l:null})",
    'type = hidden ? "password" : "search"',
    '{"password": "请输入密码"}',
    "Settings(SECRET_KEY=key, DB_PASSWORD=load())",
    '{"password": "string"}',
    'api_key_env = "MY_KEY"',
    "connect(password=password, api_key=self.key, token=token2)",
    "    self.password = value",
    "const secret = process.env.SECRET;",
    'SECRET_KEY = os.environ["SECRET_KEY"]',
    "DB_PASSWORD=${DB_PASSWORD}",
    "token: ${{ secrets.GITHUB_TOKEN }}",
    'input("Password: ") + other("x")',
    '{"password": "Enter your password", "key": "sha256", "eos_token": "</s>"}',
    'headers = {"Authorization": f"Bearer {token}"}',
    'url = f"postgres://{user}:{password}@{host}/?token={token}"',
    'parser.add_argument("--password", "-p", help="Use the --password option, or --token instead")',
    '@click.option("--api-key", "credential")',
    "  --password TEXT  The password",
    'login --password "$PASSWORD" --password-stdin registry --no-password shop --key name',
    'command = "login --password " + quote(word) + " now"',
    "mysql -u root -p shop && docker run -u app:staff -p 8080:80 image",
    "password: >\n  The password of the account.\nkey: |\n  pip-${{ hashFiles('a') }}\nrun: |\n  make",
    "http://localhost:3000/@ana?key=name",
    '<a class="sk-toggleable-label-arrow-down">',
    f'if line == "{BEGIN}":\n    keep(line)\nelif line == "{END}":',
]


@pytest.mark.parametrize("code", CODE)
def test_ordinary_code_is_left_alone(code):
    assert redact(code) == code


def test_the_process_own_secrets_go_without_any_other_sign(monkeypatch):
    monkeypatch.setenv("ODD_VENDOR_KEY", "Plum+Tree(47)")
    monkeypatch.setenv("DB_PASSWORD", "postgres")
    monkeypatch.setenv("FAVOURITE", "Apple+Tree(47)")
    assert redact("Plum+Tree(47) postgres Apple+Tree(47)") == "[redacted] postgres Apple+Tree(47)"


def test_a_secret_at_the_end_of_an_enormous_line():
    filler = "token=eyJ-sk-://a:" * 20_000
    assert redact(f"{filler} DB_PASSWORD={WORD}").endswith(" DB_PASSWORD=[redacted]")


PIECES = [*(place.replace("§", WORD) for place in NAMED), *CODE, *TOKENS[:3], BEGIN, END, NOISE, "token=", '"', "["]


@settings(max_examples=300)
@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(["\n", "\r\n", " ", ", "])), max_size=6))
def test_lines_are_kept_and_a_second_pass_changes_nothing(pieces):
    text = "".join(piece + gap for piece, gap in pieces)
    once = redact(text)
    assert (once.count("\n"), once.count("\r")) == (text.count("\n"), text.count("\r"))
    assert redact(once) == once


def test_only_the_placeholder_login_stays_in_a_url():
    assert redact("http://user:pass@shop/") == "http://user:pass@shop/"
    for login in ("admin:password", "user:pass1", "user:pass@word"):
        assert ":[redacted]@shop/" in redact(f"http://{login}@shop/")
