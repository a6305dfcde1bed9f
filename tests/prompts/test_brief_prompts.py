from tests.prompts.test_prompts import golden  # noqa: F401
from tests.support.proposals import CHECK, DRAFT, NYGARD


def test_help_with_a_brief(shop, provider, golden):  # noqa: F811
    shop.write({"adr.md": NYGARD})
    provider.script("a", DRAFT, CHECK, DRAFT)
    assert shop.run("brief", "How should orders move off MySQL?", "--draft", "--check").status == 0
    assert shop.run("brief", "adr.md", "--draft").status == 0
    for name, request in zip(("brief-draft", "brief-check", "brief-draft-from-adr"), provider.requests, strict=True):
        golden(name, request)
