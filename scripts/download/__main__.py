"""The steps of a build, which `scripts/build.py` runs in an environment that has PyInstaller."""

import argparse
import sys

from scripts.environment import ROOT

from . import freezing, packages, smoke

MAX_MIB = 120
STEPS = ("freeze", "pack", "test")


def main() -> None:
    parser = argparse.ArgumentParser("build.py", description="Make this system's download.")
    parser.add_argument("--only", choices=STEPS, help="one step, on what the last build left")
    only = parser.parse_args().only
    steps, package = [only] if only else STEPS, packages.PACKAGES[sys.platform]
    download = ROOT / "dist" / package.name
    if "freeze" in steps:
        freezing.freeze()
    if "pack" in steps:
        download.parent.mkdir(exist_ok=True)
        package.pack(download)
        size = download.stat().st_size / 2**20
        print(f"{download.name} is {size:.1f} MiB.", flush=True)
        if size > MAX_MIB:
            sys.exit(f"That is over the limit of {MAX_MIB} MiB.")
    if "test" in steps:
        smoke.test(package, download)


if __name__ == "__main__":
    main()
