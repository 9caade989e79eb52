"""Draws pictures, videos and PDFs whose content is known."""

import io
from fractions import Fraction

import av
import numpy as np
from PIL import Image, ImageDraw, ImageFont


def ignore(progress):
    pass


def page(*texts, size=(480, 270), points=24, paper="white", ink="black", mode="RGB"):
    """Texts are (x, y, text)."""
    image = Image.new(mode, size, paper)
    for x, y, text in texts:
        ImageDraw.Draw(image).text((x, y), text, ink, ImageFont.load_default(points))
    return image


def tiles(seed, size=(160, 90)):
    """A picture with sharp edges that is unlike that of any other seed."""
    colours = np.random.default_rng(seed).integers(0, 256, (3, 4, 3), dtype=np.uint8)
    return Image.fromarray(colours).resize(size, Image.Resampling.NEAREST)


def paced(images, rate=4, start=0):
    return [(start + at / rate, image) for at, image in enumerate(images)]


def write_video(path, timed, codec="libx264", rate=4, prepare=None, **options):
    """Write (seconds, image) pairs. `prepare` may change the stream first."""
    with av.open(str(path), "w", container_options=options) as container:
        stream = container.add_stream(codec, rate=rate, width=timed[0][1].width, height=timed[0][1].height)
        stream.codec_context.gop_size, stream.codec_context.max_b_frames = 8, 2
        if codec != "libx264":
            stream.bit_rate = 400_000
        if prepare:
            prepare(stream)
        for seconds, image in timed:
            frame = av.VideoFrame.from_image(image)
            frame.pts, frame.time_base = round(seconds * rate), Fraction(1, rate)
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path


def distance(one, other):
    """The mean difference between two pictures, out of 255."""
    small = [np.asarray(image.convert("RGB").resize((32, 18)), dtype=float) for image in (one, other)]
    return np.abs(small[0] - small[1]).mean()


def printed(*lines, x=72, top=720):
    """The PDF operators that print lines one below the other."""
    return f"BT /F 12 Tf 14 TL {x} {top} Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET "


def tabulated(*rows, top=720):
    """The PDF operators that print rows of cells in columns."""
    cells = ((text, column, row) for row, texts in enumerate(rows) for column, text in enumerate(texts))
    return "".join(
        printed(text, x=72 + 150 * column, top=top - 18 * row) for text, column, row in cells if text
    )


def shown(width, height):
    """The PDF operators that show the file's image."""
    return f"q {width} 0 0 {height} 0 0 cm /I Do Q "


def write_pdf(path, *pages, image=None):
    """Each page is given as its operators."""
    image, stream = image or tiles(0), io.BytesIO()
    image.save(stream, "JPEG", quality=90)

    def holding(data, entries=""):
        return f"<< {entries} /Length {len(data)} >>\nstream\n".encode() + data + b"\nendstream"

    kids = " ".join(f"{5 + 2 * at} 0 R" for at in range(len(pages)))
    picture = f"/Subtype /Image /Width {image.width} /Height {image.height} /ColorSpace /DeviceRGB"
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 612 792] >>".encode(),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
        holding(stream.getvalue(), f"{picture} /BitsPerComponent 8 /Filter /DCTDecode"),
    ]
    resources = "/Resources << /Font << /F 3 0 R >> /XObject << /I 4 0 R >> >>"
    for at, operators in enumerate(pages):
        objects.append(f"<< /Type /Page /Parent 2 0 R {resources} /Contents {6 + 2 * at} 0 R >>".encode())
        objects.append(holding(operators.encode("cp1252")))
    data, table = b"%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(data):010} 00000 n \n"
        data += f"{number} 0 obj\n".encode() + content + b"\nendobj\n"
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R >>\nstartxref\n{len(data)}\n%%EOF\n"
    path.write_bytes(data + (table + trailer).encode())
    return path
