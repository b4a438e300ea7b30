"""Every import, parameter, command and flag that a release's manual showed is still there."""

import pytest

from tests.release import interface

MAY_DIFFER = {"upcard_client:Connection", "upcard_client.testing:Server"}
"""Only `connect` and `serve` make these."""


def breaks(old, new):
    """Each way in which a program that was written for `old` would fail with `new`."""
    if "value" in old and new.get("value") != old["value"]:
        yield f"was {old['value']!r}"
    if "parameters" not in old:
        return
    if new.get("awaited") != old["awaited"]:
        yield "is not called as it was"
    now = {each["name"]: each | {"place": at} for at, each in enumerate(new.get("parameters", ()))}
    for place, was in enumerate(old["parameters"]):
        kept = now.pop(was["name"], None)
        if kept is None:
            yield f"lost {was['name']}"
        elif was["kind"] != "KEYWORD_ONLY" and (kept["kind"], kept["place"]) != (
            was["kind"],
            place,
        ):
            yield f"moved {was['name']}"
        elif was["default"] not in (None, kept["default"]):
            yield f"changed the default of {was['name']}"
    for added in now.values():
        if added["default"] is None and not added["kind"].startswith("VAR_"):
            yield f"now requires {added['name']}"


def test_imports_keep_their_names_values_and_parameters(release):
    promised = release.said["interface"]
    assert {"upcard_client:Connection.answer", "upcard_client:View.true_count"} < set(
        promised["imports"]
    )
    faults = []
    for name, old in promised["imports"].items():
        try:
            new = interface.describe(interface.resolve(name))
        except (ImportError, AttributeError):
            faults.append(f"{name} is gone")
        else:
            faults += [f"{name} {how}" for how in breaks(old, new) if name not in MAY_DIFFER]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize(
    ("today", "found"),
    [
        (lambda a, b=1, c=2, *, d=3: None, []),
        (lambda a: None, ["lost b"]),
        (lambda a, b=2: None, ["changed the default of b"]),
        (lambda a, c=2, b=1: None, ["moved b"]),
        (lambda a, *, b=1: None, ["moved b"]),
        (lambda a, b=1, *, c: None, ["now requires c"]),
    ],
)
def test_the_comparison_tells_a_break_from_an_addition(today, found):
    old = interface.describe(lambda a, b=1: None)
    assert list(breaks(old, interface.describe(today))) == found


def test_commands_keep_their_flags(release):
    promised = release.said["interface"]
    today = interface.commands()
    assert "--turn" in promised["commands"]["blackjack admin clocks"]
    for command, flags in promised["commands"].items():
        assert set(flags) <= set(today[command]), command
