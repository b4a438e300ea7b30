"""A class's grades: for the teacher's screen or spreadsheet, and as files to hand back."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

from upcard_client.lab.grading.grader import Grade, Grader
from upcard_client.lab.grading.report_card import cell_of, costs_by, grade_lines, habit_of, percent
from upcard_client.lab.simulator.entrant import INCOMPLETE, Entrant
from upcard_client.output.csv_output import print_records
from upcard_client.output.errors import Failure
from upcard_client.output.progress import tracked
from upcard_client.output.report import WIDTH, Report
from upcard_client.storage.rule_files import NamedRules

_MAX_HABITS = 5
_COLUMNS = ("strategy", "edge", "cost", "mistakes", "forgiven", "dearest", "error")


class Gradebook:
    """The grades of those who got through an exam, best first, with incomplete charts last."""

    def __init__(self, entrants: Sequence[Entrant], house: NamedRules) -> None:
        self._entrants = entrants
        self._title = house.description
        grader = Grader(house.rules)
        examined = [each for each in entrants if each.notes.decisions and not each.fault]
        grades = {
            each: grader.grade(each.notes.decisions)
            for each in tracked(examined, "Grading", len(examined))
        }
        order = sorted(grades, key=lambda each: (each.notes.incomplete, grades[each].cost))
        self.grades = {each: grades[each] for each in order}

    def results(self) -> list[dict[str, object]]:
        return [
            entrant.names()
            | {
                "edge": grade.edge,
                "cost": grade.cost,
                "by_kind": costs_by(grade, lambda choice: choice.kind),
                "mistakes": [each._asdict() | {"cost": c} for each, c in grade.mistakes.items()],
                "forgiven": entrant.notes.forgiven.total(),
            }
            for entrant, grade in self.grades.items()
        ]

    def print_csv(self, excel: bool) -> None:
        rows = self.results()
        for row, (entrant, grade) in zip(rows, self.grades.items(), strict=True):
            name = entrant.submission.name
            row.update(strategy=name, mistakes=len(grade.mistakes), dearest=_dearest(grade))
        failed = [each for each in self._entrants if each.fault]
        rows += [{"strategy": each.submission.name, "error": each.fault} for each in failed]
        print_records(rows, _COLUMNS, excel, optional=["incomplete"])

    def card_lines(self, page: Report, entrant: Entrant) -> list[str]:
        """One strategy's report. It says nothing of any other."""
        lines = [*page.paragraph(entrant.submission.name, "strong"), *page.paragraph(self._title)]
        if troubles := list(entrant.troubles()):
            lines += ["", page.paint("Mend this first:", "bad"), *page.paragraphs(troubles)]
        if entrant not in self.grades:
            return [*lines, "", "It could not be graded."]
        if entrant.notes.forgiven:
            lines += page.paragraph("After a fault it stood, or said no, as it would at a table.")
        if entrant.notes.incomplete:
            lines += page.paragraph(INCOMPLETE)
        return [*lines, "", *grade_lines(page, self.grades[entrant], entrant.notes.incomplete)]

    def summary_lines(self, page: Report) -> list[str]:
        """A line for each strategy, and the habits that cost the whole class most."""
        rows = [_summary_row(page, entrant, grade) for entrant, grade in self.grades.items()]
        lines = [*page.paragraph(self._title, "strong"), ""]
        lines += page.table(("strategy", "edge", "edge lost", "mostly because it"), rows, (0, 3))
        if any(each.notes.incomplete for each in self.grades):
            lines += ["", *page.paragraph(INCOMPLETE)]
        costs: Counter[str] = Counter()
        bots_with: Counter[str] = Counter()
        for grade in self.grades.values():
            habits = costs_by(grade, habit_of)
            costs.update(habits)
            bots_with.update(habits.keys())
        if costs and len(self.grades) > 1:
            common = [
                (habit, str(bots_with[habit]), percent(cost / len(self.grades)))
                for habit, cost in costs.most_common(_MAX_HABITS)
            ]
            lines += ["", *page.table(("Across the class", "bots", "mean edge lost"), common)]
        return lines

    def write_reports(self, folder: Path) -> int:
        """Write a text file for each strategy that was graded or failed, and say how many."""
        page = Report()
        page.width = WIDTH
        taken: Counter[str] = Counter()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            for entrant in self._entrants:
                if entrant.fault or entrant in self.grades:
                    name = _file_name(entrant)
                    taken[name.casefold()] += 1
                    if (copies := taken[name.casefold()]) > 1:
                        name += f" [{copies}]"
                    card = map(click.unstyle, self.card_lines(page, entrant))
                    text = "".join(f"{line.rstrip()}\n" for line in card)
                    (folder / f"{name} report.txt").write_text(text, "utf-8")
        except OSError as error:
            advice = "Choose another folder for --reports."
            raise Failure(f"Cannot write to {folder}: {error.strerror}. {advice}") from None
        return taken.total()


def _dearest(grade: Grade) -> str:
    choice = next(iter(grade.mistakes), None)
    return f"{cell_of(choice)}: {choice.chose}; better is {choice.best}" if choice else ""


def _summary_row(page: Report, entrant: Entrant, grade: Grade) -> tuple[str, ...]:
    why = next(iter(costs_by(grade, habit_of)), "")
    if entrant.notes.incomplete:
        why = f"is incomplete, and {why}" if why else "is incomplete"
    elif entrant.notes.forgiven:
        why = f"{why} (and has faults)".lstrip()
    return page.paint(entrant.submission.name), f"{grade.edge:+.2%}", percent(grade.cost), why


def _file_name(entrant: Entrant) -> str:
    submission = entrant.submission
    name = submission.student or Path(submission.strategy).stem
    return re.sub(r"[^\w '(),.-]", "_", name).strip(" .")[:60] or "_"
