import io
import subprocess
import sys

from PIL import Image

from scripts.environment import ROOT

# In a process of its own, since a deadlock would hold the interpreter for ever.
_RACE = """
import sys, threading
from PySide6.QtGui import QImage
from mlchalk.gui.widgets.typeset_label import image_of

sys.setswitchinterval(1e-5)
png = sys.stdin.buffer.read()
worker = threading.Thread(target=lambda: [image_of(png, 1) for _ in range(5000)])
worker.start()
while worker.is_alive():
    QImage.fromData(png)
print(image_of(png, 1).width())
"""


def test_a_worker_can_decode_while_the_ui_thread_does():
    Image.new("RGB", (7, 5)).save(png := io.BytesIO(), "PNG")
    command = [sys.executable, "-c", _RACE]
    assert int(subprocess.check_output(command, input=png.getvalue(), cwd=ROOT, timeout=60)) == 7
