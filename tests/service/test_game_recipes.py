"""The manual's recipes for games run as they are written."""

import json
import re
import shutil
import subprocess

from tests.service.playing import resign, start
from tests.support import KEY, ROOT, examples, skip_unless_required


def test_playing_together_a_race_and_a_ranked_daily(embedded_site, tmp_path):
    """A recipe is a module, and its first line names its file."""
    if not shutil.which("node"):
        skip_unless_required("this needs Node")
    url = str(embedded_site.base_url)
    for code in examples("js"):
        if name := re.match(r"// (\w+\.js)", code):
            (tmp_path / name[1]).write_text(code.replace("http://localhost:8000", url).replace("YOUR_KEY", KEY))
    (tmp_path / "package.json").write_text('{"type": "module"}')
    shutil.copy(ROOT / "service/minewright/web/api.js", tmp_path)
    driver = shutil.copy(ROOT / "tests/clients/recipes.mjs", tmp_path)
    done = subprocess.run(["node", driver, url], capture_output=True, text=True, timeout=90)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == [
        {"agree": [True, True], "actions": ["reveal", "flag"], "flag": "F", "games": 2},
        ["Winner", "Winner"],
        {"sameGame": True, "leaders": [{"player": "first", "seconds": True}]},
        {"ending": "resigned", "tries": 2},
    ]


def test_checking_a_commitment(embedded):
    (code,), names = [code for code in examples("python") if "kept_its_word" in code], {}
    exec(code, names)
    one, other = (start(embedded, difficulty="beginner", first_click={"row": 0, "col": 0}) for _ in range(2))
    result = resign(embedded, one)["result"]
    assert [names["kept_its_word"](game["commitment"], result) for game in (one, other)] == [True, False]
