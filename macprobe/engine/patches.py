"""The patches that builders made, and what the operator does with them."""

from typing import TYPE_CHECKING

from macprobe.errors import BadInput, CheckFailed, Remedy
from macprobe.evidence.patching.showing import file_diffs
from macprobe.evidence.patching.stored import has_patch, read_patch
from macprobe.evidence.patching.tree import WorkingTree
from macprobe.evidence.secrets import is_redacted
from macprobe.method.plan.editor import put_item
from macprobe.records.build import Built
from macprobe.records.patch import FileChange, PatchJudged
from macprobe.records.text import counted
from macprobe.store.places import under
from macprobe.views.model.patch import BuildView, PatchView

if TYPE_CHECKING:
    from macprobe.engine.dive import Dive


class Patches:
    """An item's patch is that of its latest build. Each edit returns what it did, in a few words."""

    def __init__(self, dive: "Dive") -> None:
        self._dive = dive

    def read(self, item: str) -> PatchView:
        """It holds no secret."""
        build = self._build(item)
        changes = self._changes(build.built)
        obstacle = self._obstacle(changes) if build.waits else ""
        files = file_diffs(changes)
        return PatchView(self._dive.plan.item(item), build, files, obstacle, any(is_redacted(it.text) for it in files))

    def apply(self, item: str, *, force: bool = False, build: str | None = None) -> str:
        """To the working tree alone. `force` takes a failed or flagged one; `build` names the one that was read."""
        stored = self._dive.stored
        with self._dive.project.workspace.locked(), stored.locked():
            view = self._waiting(item, build)
            built, changes = view.built, self._changes(view.built)
            if view.doubts and not force:
                raise CheckFailed(f"The patch was not applied. {' '.join(view.doubts)}", Remedy("force_patch"))
            status = "done" if built.accepted and (built.trials or built.audit) else "started"
            with self._tree().applying(changes):
                put_item(stored, self._dive.plan.item(item), status=status, started_by=stored.operator)
            stored.record(PatchJudged(build=built.id, fate="applied"))  # last, so that applying again finishes the rest
        return f"Applied to {counted(len(changes), 'file')}; nothing is staged or committed. {built.item} is {status}."

    def discard(self, item: str, *, build: str | None = None) -> str:
        with self._dive.stored.locked():
            built = self._waiting(item, build).built
            self._dive.stored.record(PatchJudged(build=built.id, fate="discarded"))
        return f"Discarded the patch for {built.item}."

    def _build(self, item: str) -> BuildView:
        key = self._dive.plan.item(item).id
        if not (build := BuildView.of(self._dive.state, key)):
            raise BadInput(f"{key} has not been built.", Remedy("build_item", self._dive.state.id, file=key))
        rivals = self._dive.state.at_once.builds_of(key)  # of two clones' builds, only this one's patch is here
        own = next((each for each in rivals if each.patch and has_patch(self._dive.raw, each.patch)), build.built)
        return BuildView(own, self._dive.state.patch_fates.get(own.id))

    def _waiting(self, item: str, read: str | None) -> BuildView:
        build = self._build(item)
        if read not in (None, build.built.id):
            raise CheckFailed(f"{build.built.item} was built again since you read its patch. Read the new one.")
        if not build.waits:
            cause = f"was {build.fate} already" if build.fate else "is empty"
            raise BadInput(f"The patch for {build.built.item} {cause}.")
        return build

    def _changes(self, built: Built) -> list[FileChange]:
        return read_patch(self._dive.raw, built.patch) if built.patch else []

    def _obstacle(self, changes: list[FileChange]) -> str:
        try:
            self._tree().writes(changes)
        except CheckFailed as refusal:
            return refusal.cause
        return ""

    def _tree(self) -> WorkingTree:
        workspace, freeze = self._dive.project.workspace, self._dive.state.freeze
        return WorkingTree(
            under(workspace.root, freeze.commit.folder if freeze and freeze.commit else "."), workspace.dives
        )
