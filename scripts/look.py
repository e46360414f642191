"""Screenshots of a tab's examples and its whole lesson: python -m scripts.look TOPIC FOLDER."""

import argparse
import tempfile
from pathlib import Path

from scripts.driver import Driver, imagine_screen


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topic")
    parser.add_argument("folder", type=Path)
    parser.add_argument("examples", nargs="*", help="default: all")
    parser.add_argument("--size", nargs=2, type=int, default=(1280, 720))
    ways = ("dark", "presenting", "concealed")
    for way in ways:
        parser.add_argument(f"--{way}", action="store_true")
    args = parser.parse_intermixed_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        imagine_screen(args.size, Path(home))
        driver = Driver.open(args.topic, home=Path(home), dark=args.dark, size=args.size)
        for example in args.examples or [each.name for each in driver.page.topic.examples]:
            driver.choose("example", example)
            if args.presenting:
                driver.command("present")
            driver.page.plot_area.conceal(args.concealed)
            driver.wait_until_idle()
            stem = "-".join([args.topic, example, *(way for way in ways if getattr(args, way))])
            driver.window.grab().save(str(args.folder / f"{stem}.png"))
            driver.page.working.sheet.image.save(str(args.folder / f"{stem}-lesson.png"))
            driver.window.presenter.stop()
            print(args.folder / f"{stem}.png")
        driver.window.close()


if __name__ == "__main__":
    main()
