"""A strategy that has been entered."""

from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Submission:
    """One strategy that has been entered, or one student who has nothing to play."""

    strategy: str
    """A built-in's name or a path, as it was typed; in a class, the student's name or the file."""
    source: str = ""
    """What to load: a built-in's name, or a path."""
    student: str | None = None
    file: str | None = None
    """The file's path within the student's work."""
    problem: str | None = None
    """Why there is nothing to play."""
    marks: tuple[str, str] = field(default=("", ""), compare=False)
    """What may tell it from another of the same name, such as a site's number and time."""

    @property
    def name(self) -> str:
        return self.student or self.strategy

    @property
    def label(self) -> str:
        """What a message calls its file."""
        return f"{self.student}: {self.file}" if self.student else self.strategy

    @property
    def fault(self) -> str | None:
        return self.problem and f"{self.name}: {self.problem}"

    def renamed(self, name: str) -> "Submission":
        strategy = name if self.strategy == self.name else self.strategy
        return replace(self, strategy=strategy, student=self.student and name)
