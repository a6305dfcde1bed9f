"""A comparison on disk, as JSON and as Markdown."""

from pathlib import Path

from macprobe.records import comparison as wording
from macprobe.records.comparison import Comparison
from macprobe.store.files import write_json
from macprobe.views.markdown import page
from macprobe.views.markdown.writing import write_view


def write_comparison(folder: Path, comparison: Comparison) -> None:
    write_json(folder / "comparison.json", comparison.model_dump(mode="json"))
    write_view(folder, "comparison.md", page("comparison", it=comparison, wording=wording))
