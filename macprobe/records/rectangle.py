"""A part of a picture."""

from pydantic import Field

from macprobe.records.base import Record


class Rectangle(Record):
    x: int
    y: int
    width: int = Field(gt=0)
    height: int = Field(gt=0)

    def __str__(self) -> str:
        return f"{self.width}x{self.height} at {self.x},{self.y}"

    @property
    def edges(self) -> tuple[int, int, int, int]:
        """Left, top, right and bottom."""
        return self.x, self.y, self.x + self.width, self.y + self.height

    @property
    def area(self) -> int:
        return self.width * self.height

    def distance(self, other: "Rectangle") -> int:
        return sum(abs(mine - theirs) for mine, theirs in zip(self.edges, other.edges, strict=True))

    def within(self, size: tuple[int, int]) -> "Rectangle | None":
        """The part of it that lies in a picture of this size."""
        left, top, right, bottom = self.edges
        left, top, right, bottom = max(left, 0), max(top, 0), min(right, size[0]), min(bottom, size[1])
        if right <= left or bottom <= top:
            return None
        return Rectangle(x=left, y=top, width=right - left, height=bottom - top)

    def scaled(self, factor: float) -> "Rectangle":
        x, y, width, height = (round(each * factor) for each in (self.x, self.y, self.width, self.height))
        return Rectangle(x=x, y=y, width=max(width, 1), height=max(height, 1))
