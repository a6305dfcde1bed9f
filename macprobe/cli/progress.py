"""A running stage's events, on stderr: live bars on a terminal, and plain lines in a log."""

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TaskID, TextColumn, TimeElapsedColumn
from rich.table import Column
from rich.text import Text

from macprobe.errors import worded
from macprobe.records import events
from macprobe.records.text import clip, plain


class ProgressDisplay(Progress):
    def __init__(self, console: Console) -> None:
        doing = TextColumn(
            "{task.fields[doing]}", markup=False, style="muted", table_column=Column(no_wrap=True, ratio=1)
        )
        columns = SpinnerColumn(), TextColumn("{task.description}", markup=False), BarColumn(20), TimeElapsedColumn()
        super().__init__(*columns, doing, console=console, transient=True, expand=True, disable=not console.is_terminal)
        self._jobs: dict[str, TaskID] = {}
        self._last_words: dict[str, str] = {}

    def on_event(self, event: events.Event) -> None:
        match event:
            case events.Started(label=label):
                self._jobs[event.job] = self.add_task(label, total=None, doing="")
                if not event.instant:
                    self._log(event.job, label, "started")
            case events.Progress(label=label, done=done, total=total):
                self.update(self._jobs[event.job], completed=done, total=total or None, doing=label)
                self._log(event.job, label, f"{100 * done // total // 25 * 25}%" if total else "")
            case events.Noted(note=note):
                self.update(self._jobs[event.job], doing=clip(plain(note), 200))
                self._log(event.job, note, "")
            case events.Said():
                self.update(self._jobs[event.job], doing="answering")
            case events.Finished(result=result, failed=failed, remedy=remedy):
                self.remove_task(self._jobs.pop(event.job))
                sign = ("✗ ", "bad") if failed else ("✓ ", "good")
                self.console.print(
                    Text.assemble(sign, (f"{event.job}: ", "bold"), plain(worded(result, remedy))), soft_wrap=True
                )

    def _log(self, job: str, words: str, detail: str) -> None:
        line = plain(f"  {job}: {words} {detail}".rstrip())
        if self.disable and self._last_words.get(job) != line:
            self._last_words[job] = line
            self.console.print(Text(line), soft_wrap=True)
