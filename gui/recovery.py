"""Recovery files. Each window locks one of its own, so two windows never overwrite each other."""

import contextlib
import uuid
from pathlib import Path

from PySide6.QtCore import QLockFile

from .home import Home


class Slot:
    """One recovery file, and which document the work in it belongs to."""

    def __init__(self, home: Home, name: str = "") -> None:
        self._home, self.name = home, name or uuid.uuid4().hex
        self.path = home.folder / "recovery" / f"{self.name}.chalk"
        self._lock = QLockFile(f"{self.path}.lock")
        self._lock.setStaleLockTime(0)  # stale only once its process has gone

    def claim(self) -> bool:
        with contextlib.suppress(OSError):  # the first write reports a folder that cannot be made
            self.path.parent.mkdir(parents=True, exist_ok=True)
        return self._lock.tryLock(0)

    def release(self) -> None:
        self._lock.unlock()

    @property
    def document(self) -> Path | None:
        saved = self._home.get(f"documents/{self.name}")
        return Path(saved) if saved else None

    @document.setter
    def document(self, path: Path | None) -> None:
        self._home.set(f"documents/{self.name}", path)

    def discard(self) -> None:
        with contextlib.suppress(OSError):
            self.path.unlink()
        self.document = None
        self.release()


def unclaimed(home: Home) -> list[Slot]:
    """Work that no open window holds, the latest first."""
    found = []
    for path in (home.folder / "recovery").glob("*.chalk"):
        slot = Slot(home, path.stem)
        if slot.claim():
            with contextlib.suppress(OSError):
                found.append((path.stat().st_mtime, slot))
            slot.release()
    return [slot for _, slot in sorted(found, key=lambda pair: -pair[0])]
