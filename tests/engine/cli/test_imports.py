import subprocess
import sys

from scripts.environment import ROOT

PROGRAM = """
import sys, main
main.main(["solve", "logistic"])
assert "scipy.sparse" in sys.modules and "numpy.f2py" not in sys.modules
import numpy
numpy.testing.assert_equal(numpy.f2py.get_include(), sys.modules["numpy.f2py"].get_include())
"""


def test_numpys_tools_are_not_loaded_until_they_are_used():
    subprocess.run([sys.executable, "-c", PROGRAM], cwd=ROOT, check=True, capture_output=True)


def test_a_python_without_the_libraries_is_told_how_to_start():
    done = subprocess.run([sys.executable, "-S", "main.py"], cwd=ROOT, capture_output=True)
    assert done.returncode == 2 and b"scripts/run.py" in done.stderr
