"""Recovery files. Each window locks one of its own, so two windows never overwrite each other."""

import contextlib
import hashlib
import os
import sys
import uuid
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QSysInfo

from mlchalk.gui.session.preferences import Preferences


class RecoveryFile:
    """One recovery file, and which document the work in it belongs to."""

    def __init__(self, preferences: Preferences, name: str = "") -> None:
        self._preferences, self.name = preferences, name or uuid.uuid4().hex
        self.path = preferences.folder / "recovery" / f"{self.name}.chalk"
        self._lock = QLockFile(f"{self.path}.lock")
        self._lock.setStaleLockTime(0)  # stale only once its process has gone

    def claim(self) -> bool:
        with contextlib.suppress(OSError):  # the first write reports a folder that cannot be made
            self.path.parent.mkdir(parents=True, exist_ok=True)
        return self._lock.tryLock(0)

    def is_open_here(self) -> bool:
        """Whether a window on this computer holds the lock. It may be empty, or another's.

        Two computers can have one name, so the last word is the system's: it lets a lock file be
        removed only if no process has it open.
        """
        process, host, _ = self._lock.getLockInfo()
        names_this_host = bool(process) and host == host_name()
        return names_this_host and not self._lock.removeStaleLockFile()

    def moved(self) -> "RecoveryFile":
        """The same work under a new name, free of this one's lock.

        If a window on another computer does hold the lock, it just writes its own file again.
        """
        new = RecoveryFile(self._preferences)
        self.path.rename(new.path)
        new.note(**{key: self._get(key) for key in ("document", "digest", "saved", "topic")})
        return new

    def release(self) -> None:
        self._lock.unlock()

    def _get(self, key: str) -> str:
        return self._preferences.get(f"slots/{self.name}/{key}")

    def note(self, **facts: object) -> None:
        for key, value in facts.items():
            if self._get(key) != str(value or ""):
                self._preferences.set(f"slots/{self.name}/{key}", value)

    @property
    def document(self) -> Path | None:
        return Path(self._get("document")) if self._get("document") else None

    @property
    def digest(self) -> str:
        """Of the document, when this work last agreed with it."""
        return self._get("digest")

    @property
    def is_unsaved(self) -> bool:
        return not self._get("saved")

    @property
    def title(self) -> str:
        when = datetime.fromtimestamp(self.path.stat().st_mtime)
        name = self.document.name if self.document else "Untitled"
        return f"{name}: {self._get('topic')}, {when:%d %b %Y, %H:%M}"

    def discard(self) -> None:
        with contextlib.suppress(OSError):
            self.path.unlink()
        self._preferences.set(f"slots/{self.name}", None)
        self.release()


def host_name() -> str:
    """This computer's name as Qt writes it in a lock file. On Windows that is the short name."""
    if sys.platform == "win32":
        return os.environ.get("COMPUTERNAME", "")
    return QSysInfo.machineHostName()


def digest(path: Path | None) -> str:
    """Empty for a file that cannot be read."""
    with contextlib.suppress(OSError):
        return hashlib.sha256(path.read_bytes()).hexdigest() if path else ""
    return ""


def unclaimed(preferences: Preferences) -> list[RecoveryFile]:
    """Work that no open window holds, the latest first."""
    found = []
    for path in list((preferences.folder / "recovery").glob("*.chalk")):
        recovery = RecoveryFile(preferences, path.stem)
        if not recovery.claim() and not recovery.is_open_here():
            with contextlib.suppress(OSError):
                recovery = recovery.moved()
        recovery.release()
        if recovery.claim():
            with contextlib.suppress(OSError):
                found.append((recovery.path.stat().st_mtime, recovery))
            recovery.release()
    return [recovery for _, recovery in sorted(found, key=lambda pair: -pair[0])]
