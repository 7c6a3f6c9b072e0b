"""What a value's form gives away, whatever it is called. Every value here is made up."""

import base64

import pytest

from branchseed._native import is_secret

X = "Zq81xNotReal7k2"
BODY = "Tm90QVJlYWxLZXk3cTJ4OXc0"
# Prefixes are added at run time, so that scanners of repositories pass over this file.
SECRET = [
    *(prefix + X + "a1b2c3" for prefix in ("ghp_", "github_pat_", "glpat-", "xoxb-", "AIza")),
    *(prefix + X + "a1b2c3" for prefix in ("sk_live_", "whsec_", "sk-", "hf_", "npm_", "SG.")),
    "AKIA" + "NOTREAL234567890",
    "$2b$" + "12$" + X + X,
    "$argon2id$" + f"v=19$m=65536,t=3,p=4${X}${X}",
    "eyJ" + f"hbGciOiJub25lIn0.eyJhIjoxfQ.{X}",
    "123456789:" + f"AA{X}{X}",
    "https://hooks.slack.com/" + f"services/T0/B0/{X}",
    "-----BEGIN RSA " + f"PRIVATE KEY-----\n{BODY}\n-----END RSA PRIVATE KEY-----",
    f"the request had ghp_{X} in it",
    f"Bearer {X}",
    "Basic " + base64.b64encode(b"ann:pw").decode(),
    "GET / HTTP/1.1\r\nAuthorization: Digest abc\r\n",
    f"Cookie: theme=dark; sid={X}",
    f"Set-Cookie: id={X}; Secure",
    "redis://:pw@cache.invalid/0",
    f"https://{X}@git.invalid/r.git",
    f"https://files.invalid/a?X-Amz-Signature={X}",
    f"https://files.invalid/a?v=1&sig={X}",
    f"/callback?code={X}",
    "/login?next=%2F%3Fpassword%3Dabc",
    "user[password]=abc",
    "Server=db;Uid=ann;Pwd=abc;",
    "export DB_PASS=x1",
    "password: abc",
    "client_secret = 'abc'",
    '{"body": "{\\"api_key\\": \\"abc\\"}"}',
    f'{{"stripe_key": "{X}"}}',
    "<password>abc</password>",
    "mysql --password abc shop",
    "curl -u ann:abc https://shop.invalid",
    f"machine shop.invalid login ann password {X}",
    "4111111111111111",
    "paid with 5555 5555 5555 4444 12/30",
    "3782-822463-10005",
    "GB82 WEST 1234 5698 7654 32",
    "987-65-4321",
    "Write to jo.notreal@no-such-firm.org.",
    f"{X}@example.invalid",
]
ORDINARY = [
    "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08",
    "123e4567-e89b-12d3-a456-426614174000",
    BODY,
    "hf_hub_download_to_folder",
    "sk-learn-and-other-libraries",
    "-----BEGIN PRIVATE KEY-----",
    "Bearer ",
    "Bearer tokens",
    "Basic settings",
    "password=",
    "password=${DB_PASSWORD}",
    "Wrong password given",
    "token = next",
    "if x: pass",
    "STAGE=live",
    "/search?key=name&sort=date",
    f"cache_key={X}",
    "postgres://db.invalid:5432/shop",
    "ssh://git@code.invalid/r.git",
    "docker run -p 8080:80 -u 1000:1000",
    "tests/test_login.py::TestPassword::test_reset",
    "4111111111111112",
    "1700000000000004",
    "0.4111111111111111",
    "2024-01-15",
    "ann@example.com",
    "support@no-such-firm.org",
    "logo@2x.png",
    "left-pad@1.3.0",
]


@pytest.mark.parametrize("text", SECRET, ids=range(len(SECRET)))
def test_a_secret_is_told_by_its_form(text):
    assert is_secret("", text)


@pytest.mark.parametrize("text", ORDINARY)
def test_other_texts_are_not(text):
    assert not is_secret("", text)


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("API_KEY", "abc", True),
        ("DB_PASS", "x1", True),
        ("PGPASSWORD", "hunter2", True),
        ("MYSQL_PWD", "abc", True),
        ("DEPLOY_TOKEN", "abc", True),
        ("DOOR_PIN", "4921", True),
        ("MAPS_KEY", "abcd-1234", True),
        ("ACME", X, True),
        ("ACME", "Winter24!", True),
        ("COLOUR", "#ff000080", False),
        ("DATABASE_URL", "postgres://ann:pw@db/x", True),
        ("STAGE", "live", False),
        ("PATH", "/usr/bin", False),
        ("PWD", "/home/ann", False),
        ("OLDPWD", "/home/ann", False),
        ("TMPDIR", f"/tmp/{X}", False),
        ("TERM", "xterm-256color", False),
        ("REGION", "eu-west-1", False),
        ("SORT_KEY", "created_at_2", False),
        ("SHOW_PASSWORD", "false", False),
        ("JWT_ALGORITHM", "HS256", False),
        ("AUTH_BACKEND", "shop.backends.Ldap", False),
        ("DATABASE_URL", "postgres://db.invalid/x", False),
    ],
)
def test_a_setting_is_judged_by_its_name_too(name, value, expected):
    assert is_secret(name, value) == expected
