import json
import os
import site
import subprocess
import sys
import urllib.request
import venv
import zipfile

import pytest

from claimscan_core.desk.posts import browse
from tests.helpers import ROOT, add_texts
from tests.server import Server, tab, wait_for


@pytest.mark.slow
def test_the_wheel_serves_the_app_with_its_model_outside_the_checkout(tmp_path, workspace):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert {name.split("/")[0].split("-")[0] for name in archive.namelist()} == {"claimscan", "claimscan_core"}

    # A new environment that borrows this one's dependencies, but not its link to the checkout.
    venv.create(tmp_path / "env")
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    install = [sys.executable, "-m", "pip", "--python", scripts.parent, "install", "-q", "--no-deps", wheel]
    subprocess.run(install, check=True)
    packages = next(scripts.parent.rglob("site-packages"))
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    probe = "from claimscan_core.locations import APP_ROOT; print(APP_ROOT)"
    root = subprocess.check_output([scripts / "python", "-c", probe], cwd=tmp_path, text=True).strip()
    assert root.startswith(str(packages.resolve()))
    for file in (".streamlit/config.toml", *(path.relative_to(ROOT) for path in ROOT.glob("pages/*.py"))):
        assert (packages / root / file).is_file()

    (post,) = add_texts(workspace, "Wow. Taxes rose 40% last year.")
    with Server([scripts / "claimscan"], tmp_path) as server:
        wait_for(lambda: browse.progress(workspace).scored, seconds=600)
        answer = server.request("/_desk/posts", {"ids": [post]}, **tab(workspace))
        assert json.loads(answer.text)[0]["suggestion"]["spans"]
        with urllib.request.urlopen(f"{server.url}/_desk/static/mount.js") as script:
            assert b"export function mount" in script.read()
