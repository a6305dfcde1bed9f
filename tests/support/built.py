"""A planned dive whose item has been built, with no model asked."""

import asyncio

from macprobe.engine import Project
from macprobe.evidence.patching.stored import keep_patch
from macprobe.evidence.raw import redacted_bytes
from macprobe.records.build import Built, Trial
from macprobe.records.journal import Itemised
from macprobe.records.map.appendix import Audit, CheckRun
from macprobe.records.patch import FileChange, Version
from macprobe.records.plan import WorkItem
from tests.support.shop import packet

SECRET = "Zq7xK2mPv9Lw4Rt8"
PAY = f'''import gateway

RETRIES = 3


def refund(order):
    client = gateway.connect(password="{SECRET}")
    for _ in range(RETRIES):
        client.refund(order.total)
'''


def mended(text):
    return text.replace('")\n', '", timeout=5)\n').replace("order.total", "order.total, key=order.id")


def planned(shop):
    shop.commit({"app/pay.py": PAY})
    shop.dive("--until", "freeze")
    shop.file("ann", packet("o2"))
    with Project.open(shop.root, backends=shop.backends) as project:
        dive = project.dive(shop.folder.name)
        asyncio.run(dive.step.map().run())
        dive.plan.write()
        item = WorkItem(
            id="w-1",
            title="Refund each order once",
            because="Added by Integrator.",
            added_by="Integrator",
            paths=["app/pay.py"],
            done_when="This change is in: Refund each order once",
        )
        dive.stored.record(Itemised(item=item))


def build(shop, **fields):
    seen, check = redacted_bytes(PAY.encode(), "app/pay.py"), "python -m pytest tests/test_pay.py"
    changes = [
        FileChange("app/pay.py", Version(seen), Version(mended(seen.decode()).encode())),
        FileChange("NOTES.md", None, Version(b"Refunds carry a key. [bold]\x1b[31m\n")),
    ]
    before = CheckRun(command=check, status=1, output="1 failed in 0.02s")
    after = CheckRun(command=check, status=0, output="1 passed in 0.01s")
    with Project.open(shop.root, backends=shop.backends) as project:
        dive = project.dive(shop.folder.name)
        usual = {
            "id": f"build-{len(dive.state.builds)}",
            "outcome": "passed",
            "patch": keep_patch(dive.raw, changes),
            "trials": [Trial(before=before, after=after, passed=True)],
            "audit": Audit(seat="b", independent=True, upheld=True, reasoning="A retry now repeats the same key."),
        }
        by = {"item": "w-1", "builder": "coder", "model": "coder-1", "base": "0" * 40, "attempts": 1, "seconds": 42}
        dive.stored.record(Built(**by | usual | fields))
