import io

import pytest
from PIL import Image
from support.outside import require, tool


@pytest.fixture(scope="session")
def logo():
    content = io.BytesIO()
    Image.new("RGB", (300, 120), "teal").save(content, "png")
    return content.getvalue()


@pytest.fixture(scope="session")
def libreoffice(tmp_path_factory):
    """Converts files, given by name and content. Gives the results' paths by their stems."""
    require("soffice")
    profile = f"-env:UserInstallation={tmp_path_factory.mktemp('profile').as_uri()}"

    def convert(files, kind):
        folder = tmp_path_factory.mktemp("converted")
        for name, content in files.items():
            (folder / name).write_bytes(content)
        options = ("--headless", "--convert-to", kind, "--outdir", "out")
        tool("soffice", profile, *options, *files, cwd=folder, check=True)
        return {path.stem: path for path in (folder / "out").iterdir()}

    return convert
