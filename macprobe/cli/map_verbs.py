"""`macprobe map`, with the verbs that other modules add to the edits."""

from macprobe.cli import following, team
from macprobe.cli.editing import map_group

for command in (following.carry, *team.COMMANDS):
    map_group.add_command(command)
