"""A plot as an image inside an HTML page."""

import base64
import io

from matplotlib.figure import Figure


def data_url(figure: Figure) -> str:
    stream = io.BytesIO()
    figure.savefig(stream, format="png", dpi=100)
    return "data:image/png;base64," + base64.b64encode(stream.getvalue()).decode()
