"""Screenshots of a tab's examples and its whole lesson: python -m scripts.look TOPIC FOLDER."""

import argparse
import tempfile
from pathlib import Path

from scripts.driver import Driver


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topic")
    parser.add_argument("folder", type=Path)
    parser.add_argument("examples", nargs="*", help="default: all")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--size", nargs=2, type=int, default=(1280, 720))
    args = parser.parse_intermixed_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        driver = Driver.open(args.topic, home=Path(home), dark=args.dark, size=args.size)
        for example in args.examples or [each.name for each in driver.page.topic.examples]:
            driver.choose("example", example)
            stem = args.folder / f"{args.topic}-{example}{'-dark' * args.dark}"
            driver.window.grab().save(f"{stem}.png")
            driver.page.working.sheet.image.save(f"{stem}-lesson.png")
            print(f"{stem}.png")
        driver.window.close()


if __name__ == "__main__":
    main()
