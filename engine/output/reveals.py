"""What a scene shows when it opens, and after each press of Next."""

from typing import NamedTuple

from .session import Scene


class Reveal(NamedTuple):
    result: bool  # False while it is held back
    lines: int  # how many of the scene's lines are seen
    played: bool = False  # whether the animation has run
    answer: bool = False


def reveals(scene: Scene) -> list[Reveal]:
    """The result comes first, then the lines, then the animation.

    The answer comes with the end of the animation, or with a result that no line follows, or else
    by itself.
    """
    stops = [index for index, line in enumerate(scene.lines) if line.waits] + [len(scene.lines)]
    found = [Reveal(False, stops[0])] if scene.hold_back and scene.snapshot else []
    is_held = bool(found)
    found += [Reveal(True, count) for count in stops]
    if scene.play and scene.snapshot:
        found.append(found[-1]._replace(played=True, answer=True))
    elif is_held and len(stops) == 1:
        found[-1] = found[-1]._replace(answer=True)
    elif scene.answer:
        found.append(found[-1]._replace(answer=True))
    return found


def next_press(scene: Scene, index: int) -> str:
    """Says what Next does at the reveal of this index, or nothing if it leaves the scene."""
    now, *later = reveals(scene)[index:]
    if not later:
        return ""
    if later[0].result != now.result:
        action = "shows the result"
    elif later[0].lines != now.lines:
        action = "shows a line"
    else:
        action = "plays the animation" if later[0].played else "shows the answer"
    return f"Next {action} (press {index + 1} of {index + len(later)})."
