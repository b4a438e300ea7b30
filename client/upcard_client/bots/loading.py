"""Makes a bot from a built-in's name, a Python file, a chart or a plan."""

from dataclasses import replace
from pathlib import Path

from upcard_client.bots import error_hints
from upcard_client.bots.bot import FUNCTION_FOR, Bot
from upcard_client.bots.built_in import BUILT_IN, basic, by_plan
from upcard_client.bots.workspace import Workspace, is_found_from, source_of
from upcard_client.output.errors import WrongUsage
from upcard_client.storage.folders import typed_path
from upcard_client.study.coach.chart import Row
from upcard_client.study.plans.cells import PlanError
from upcard_client.study.plans.loading import SUFFIXES, load_plan


class StrategyError(WrongUsage):
    """There is no such strategy, or its file cannot be used."""


def existing_file(name: str) -> Path:
    path = typed_path(name)
    if not path.is_file():
        raise StrategyError(
            f"There is no strategy {name!r}. "
            f"Choose {', '.join(BUILT_IN)}, or the path of a Python file, a chart or a plan."
        )
    return path


def is_data(path: Path) -> bool:
    """Whether a file is to be read as a chart or a plan. One called bot.py.txt is code."""
    return path.suffix.lower() in SUFFIXES and not path.stem.lower().endswith(".py")


def load_bot(name_or_file: str, label: str | None = None) -> Bot:
    """A fresh copy of a strategy, with variables of its own. A Python file is run as code.

    Messages call the file by its `label`, or else by its path.
    """
    if built_in := BUILT_IN.get(name_or_file.lower()):
        return built_in()
    path = existing_file(name_or_file)
    label = label or str(path)
    return _from_data(path, label) if is_data(path) else _from_code(path, label)


def _from_data(path: Path, label: str) -> Bot:
    def labelled(message: str) -> str:
        return message.replace(str(path), label)

    try:
        plan = load_plan(path)
    except PlanError as error:
        raise StrategyError(labelled(str(error))) from None
    return replace(
        by_plan(plan),
        notices=tuple(map(labelled, plan.notices)),
        is_incomplete=lambda rules: any(map(_is_printed_row, plan.chart.missing_rows(rules))),
    )


def _is_printed_row(row: Row) -> bool:
    """False for the rows that printed charts leave out, since everyone plays them alike."""
    return row.kind == "pair" or row.number in (range(8, 18) if row.kind == "hard" else range(20))


def _from_code(path: Path, label: str) -> Bot:
    workspace = _run(path, label)
    namespace, source = vars(workspace.module), source_of(path)
    if not callable(namespace.get("move")):
        complaint = f"{label} must define move(view), which returns a move's name."
        advice = error_hints.how_to_define_move(namespace, source)
        raise StrategyError(f"{complaint} {advice}".rstrip())
    defined = {name: namespace[name] for name in FUNCTION_FOR.values() if name in namespace}
    functions = {name: value for name, value in defined.items() if callable(value)}
    notices = [
        f"{label}: nothing calls {name}(). To have it used, rename it {meant}()."
        for name, meant in error_hints.misnamed(namespace, source)
    ]
    for name, function in defined.items():
        if problem := error_hints.cannot_be_called(name, function):
            if name == "move":
                raise StrategyError(f"{label}: {problem}")
            # Some rules never ask for it, so it is a fault only once they do.
            notices.append(f"{label}: {problem}")
    if workspace.mentions("basic_"):  # basic_move needs the chart, which may take seconds
        functions["prepare"] = basic().prepare
    return Bot(**functions, workspace=workspace, notices=tuple(notices))


def _run(path: Path, label: str, current_folder: Path | None = None) -> Workspace:
    workspace = Workspace(path, label, current_folder)
    try:
        workspace.run()
    except (Exception, SystemExit) as error:
        # A file may have been written to run from where the command is typed.
        if not current_folder and is_found_from(Path.cwd(), error):
            return _run(path, label, Path.cwd())
        raise StrategyError(error_hints.describe_error(error, workspace)) from None
    return workspace
