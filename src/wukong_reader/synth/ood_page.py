"""Drawing an out-of-distribution page, of a kind that the synthetic data set does not have."""

from pathlib import Path
from random import Random

from reportlab.pdfgen.canvas import Canvas

from wukong_reader.system.atomic import replacing


def write_tide_table(path: Path) -> None:
    random = Random(0)
    with replacing(path) as temporary:
        canvas = Canvas(str(temporary), invariant=True)
        canvas.setFont("Courier-Bold", 16)
        canvas.drawString(60, 780, "TIDES  high and low water, metres")
        canvas.setFont("Courier", 11)
        for day in range(1, 29):
            times = (f"{6 * tide + random.randrange(6):02}h{random.randrange(60):02}" for tide in range(4))
            tides = "   ".join(f"{time} {random.uniform(0, 1.5) + 4 * (n % 2):.1f}m" for n, time in enumerate(times))
            canvas.drawString(60, 760 - 22 * day, f"{day:2}   {tides}")
        canvas.save()
