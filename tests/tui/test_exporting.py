"""Exporting from the plan screen."""

from tests.cli.test_exports import github  # noqa: F401
from tests.support.console import console


async def test_a_report_and_issues_leave_the_console_only_on_a_yes(shop, github):  # noqa: F811
    await shop.dive_aside("--until", "plan")
    report = shop.root / f"{shop.folder.name}.html"
    report.write_text("mine")
    async with console(shop, (80, 24), dive=shop.workspace.open_dive(shop.folder.name)) as user:
        await user.sees("Done when")
        for answer in "ny":
            assert report.read_text() == "mine"
            await user.press("x")
            await user.sees("Summary, to paste", "HTML report")
            await user.type("HTML", "enter")
            await user.sees("Write it where?")
            await user.press("enter")
            await user.sees("Overwrite?")
            await user.press(answer)
        await user.until(lambda: "Only the binlog" in report.read_text())

        for answer in "ny":
            await user.press("x")
            await user.type("GitHub", "enter")
            await user.sees("Which repository?")
            await user.press("enter")
            await user.sees("Preview of the issues", "(new)")
            await user.press("enter")
            await user.sees("acme/shop", "(public)")
            assert github.issues == []
            await user.press(answer)
        await user.sees("Filed")
    assert len(github.issues) == len(shop.state.work)
