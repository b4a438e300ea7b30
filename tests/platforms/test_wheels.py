"""The wheel check can fail. `make wheel-check` runs it on the real pins."""

from tests.platforms.wheels import PYTHONS, SYSTEMS, gaps, unpinned


def package(*tags, name="fast", **more):
    return {"name": name, "wheels": [{"url": f"files/fast-1.0-{tag}.whl"} for tag in tags], **more}


def test_a_pure_wheel_serves_everywhere_and_source_alone_nowhere():
    assert not list(gaps([package("py3-none-any")]))
    assert len(list(gaps([package()]))) == len(PYTHONS) * len(SYSTEMS)


def test_a_wheel_counts_only_for_its_own_python_and_processor():
    tags = ("cp312-abi3-macosx_11_0_arm64", "cp311-cp311-macosx_10_9_universal2")
    found = {gap[1:] for gap in gaps([package(*tags, marker="sys_platform == 'darwin'")])}
    assert found == {(python, "macOS on Intel") for python in PYTHONS[1:]}


def test_a_package_that_is_not_pinned_is_named():
    assert set(unpinned([package(name="numpy"), package(name="fast")])) == {"fast"}
