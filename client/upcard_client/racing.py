"""Runs tasks side by side. Unlike a task group, these raise an exception as it is, unwrapped."""

import asyncio
from collections.abc import Coroutine, Iterable
from typing import Any

_Job = Coroutine[Any, Any, object]


async def first_of(*jobs: _Job) -> None:
    """Wait for the first to finish, and cancel the rest."""
    await _race(jobs, asyncio.FIRST_COMPLETED)


async def all_of(jobs: Iterable[_Job]) -> None:
    """Wait for all to finish; if one raises, cancel the rest."""
    await _race(jobs, asyncio.FIRST_EXCEPTION)


async def _race(jobs: Iterable[_Job], return_when: str) -> None:
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        done, _ = await asyncio.wait(tasks, return_when=return_when)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    for task in done:
        task.result()
