"""A comparison on disk, as JSON and as Markdown."""

from pathlib import Path

from macprobe.records import comparison as wording
from macprobe.records.comparison import Comparison
from macprobe.store.attributes import write_attributes
from macprobe.store.dive import MARKER
from macprobe.store.files import write_whole
from macprobe.views.markdown import page
from macprobe.views.markdown.writing import write_view


def write_comparison(folder: Path, comparison: Comparison) -> None:
    if (folder / MARKER).is_file():
        write_attributes(folder)  # comparing adds nothing to the journal, so no view is written that would do this
    write_whole(folder / "comparison.json", comparison.model_dump_json() + "\n")  # one line, which git never blends
    write_view(folder, "comparison.md", page("comparison", it=comparison, wording=wording))
