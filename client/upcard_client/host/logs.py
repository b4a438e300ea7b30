"""Where the server's log goes."""

import errno
import io
import logging
from logging.handlers import RotatingFileHandler
from pathlib import Path

from upcard_client.storage.folders import data_folder, private_path
from upcard_protocol.text import printable

log = logging.getLogger("upcard_server")


class _LogFormatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return printable(super().formatMessage(record))


class _PrivateLog(RotatingFileHandler):
    def _open(self) -> io.TextIOWrapper:
        private_path(Path(self.baseFilename).name).touch(0o600)
        return super()._open()


def log_to(handler: logging.Handler, level: int = logging.INFO) -> None:
    """Send the server's log, and any library's warnings, here and nowhere else."""
    handler.setFormatter(_LogFormatter("%(asctime)s %(levelname)s %(message)s"))
    logging.getLogger().handlers = [handler]
    log.setLevel(level)


def log_to_file(name: str, level: int) -> None:
    """Log to a file in the data folder, so that nothing is written over the player's screen."""
    logging.raiseExceptions = False
    logging.getLogger("asyncio").addFilter(lambda record: not _is_of_a_closed_window(record))
    log_to(_PrivateLog(data_folder() / name, "a", 1_000_000, 1, "utf-8", delay=True), level)


def _is_of_a_closed_window(record: logging.LogRecord) -> bool:
    """Whether this error comes from drawing on a terminal that has closed, which is no fault."""
    error = record.exc_info[1] if record.exc_info else None
    return isinstance(error, OSError) and error.errno == errno.EIO and not error.filename
