"""The manual's recipes for games run as they are written."""

import json
import re
import shutil
import subprocess

from tests.service.playing import resign, start
from tests.support import ROOT, examples, skip_unless_required


def test_playing_together_a_race_and_a_ranked_daily(embedded, tmp_path):
    """A recipe is a module, and its first line names its file."""
    if not shutil.which("node"):
        skip_unless_required("this needs Node")
    for code in examples("js"):
        if name := re.match(r"// (\w+\.js)", code):
            (tmp_path / name[1]).write_text(code.replace("localhost:8000", embedded.base_url.netloc.decode()))
    (tmp_path / "package.json").write_text('{"type": "module"}')
    shutil.copy(ROOT / "service/minewright/web/api.js", tmp_path)
    driver = shutil.copy(ROOT / "tests/clients/recipes.mjs", tmp_path)
    done = subprocess.run(["node", driver, str(embedded.base_url)], capture_output=True, text=True, timeout=90)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [
        {"agree": [True, True], "by": ["Ada", "Bo"]},
        ["Winner", "Winner"],
        {"sameGame": True, "leaders": [["first", True]], "secondAttempt": "refused"},
    ]


def test_checking_a_commitment(embedded):
    (code,), names = [code for code in examples("python") if "kept_its_word" in code], {}
    exec(code, names)
    one, other = (start(embedded, difficulty="beginner", first_click={"row": 0, "col": 0}) for _ in range(2))
    result = resign(embedded, one)["result"]
    assert [names["kept_its_word"](game["commitment"], result) for game in (one, other)] == [True, False]
