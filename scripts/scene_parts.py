"""What a ready lecture can name in a scene: python -m scripts.scene_parts TOPIC [EXAMPLE]."""

import argparse
import os

from mlchalk.engine import topics
from mlchalk.engine.output.session import Scene, Snapshot
from mlchalk.engine.output.slide_text import lesson_lines
from mlchalk.gui.panels.lecture.slide import export_slide
from mlchalk.gui.session.application import application


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topic")
    parser.add_argument("example", nargs="?")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    args = parser.parse_args()
    topic = topics.load(args.topic)
    state = topic.start(args.example).changed(dict(each.split("=", 1) for each in args.set))
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application()
    with export_slide() as slide:
        slide.show_scene(Scene(Snapshot(topic.name, state), ""))
        slide.wait()
        (area,) = slide.areas
        for name, plot in area.view.shown_plots().items():
            print(f"{name}: {plot.title}  [{plot.note}]")
            for layer in (layer for layer in plot.layers if layer.visible):
                print(f"  {name}/{layer.key}  [{layer.name}]")
        print(area.result.timeline or "No animation")
        for name, text in lesson_lines(topic.name, topic.working(area.result, area.focus)).items():
            print(f"{name}: {text[:110]}")


if __name__ == "__main__":
    main()
