"""What a screenshot's label tells: "desktop", "phone", "desktop dark" or "phone dark"."""

from macprobe.records.freeze import Picture


def width_of(picture: Picture) -> str | None:
    """None for a picture that is no screenshot."""
    width = picture.label.removesuffix(" dark")
    return width if width in ("desktop", "phone") else None


def is_dark(picture: Picture) -> bool:
    return picture.label.endswith(" dark")
