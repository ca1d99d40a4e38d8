"""A hint can be matched to the board."""

from playwright.sync_api import expect

from tests.browser.screen import (
    PHONE,
    cell,
    click_all,
    in_view,
    link,
    marked,
    open_on_the_server,
    pair,
    says,
    start,
    view,
)

COLOURS = {"safe": "safe", "mined": "certain mine", "clue": "number to look at"}


def longest_hint(client, board):
    """The moves to the position of this game whose hint rests on the most mines, with no flag ever set."""
    moves, found = [board["first_click"]], []
    while True:
        game = {"board": board["id"], "moves": [{"action": "reveal"} | move for move in moves]}
        outcome = client.post("/v1/replays", json=game).json()
        if outcome["status"] == "won":
            return max(found, key=lambda entry: sum(len(step["mined"]) for step in entry[1]["steps"]))
        hint = client.post("/v1/hints", json={"view": outcome["view"], "mines": board["mines"]}).json()
        found.append((list(moves), hint))
        blanks = [safe for safe in hint["safe"] if board["grid"][safe["row"]][safe["col"]] == "0"]
        moves += blanks[:1] or hint["safe"]


def test_a_long_argument_is_a_few_steps_each_with_its_cells_and_a_key(visit, embedded):
    spec = {"difficulty": "intermediate", "min_stalls": {"count": 1}, "seed": "browser"}
    board = embedded.post("/v1/boards", json=spec).json()
    moves, hint = longest_hint(embedded, board)
    steps = hint["steps"]
    assert sum(len(step["mined"]) for step in steps) > 20
    assert 1 < len(steps) <= 8

    page = visit(link(board))
    click_all(page, moves)
    page.click("#hint")
    read = []
    for number in range(len(steps), 0, -1):
        step = steps[number - 1]
        says(page, f"Step {number} of {len(steps)}")
        says(page, step["text"], ".step")
        read.append(page.text_content(".step"))
        assert marked(page, "clue") == set(map(pair, step["clues"]))
        assert marked(page, "safe") == set(map(pair, step["safe"]))
        assert marked(page, "mined") == {pair(mine) for earlier in steps[:number] for mine in earlier["mined"]}
        for name, words in COLOURS.items():
            entry = page.locator(f".legend li:has(.{name})")
            assert [words in text for text in entry.all_text_contents()] == [True] * bool(marked(page, name))
        page.locator(".stepper >> text=Why?").press("Enter")
    assert len(set(read)) == len(read)


def test_a_step_that_is_too_wide_for_a_phone_shows_its_cells_in_turn(visit, embedded):
    # The numbers at the two ends use up both mines.
    layout = {"board": ["*" + "." * 22 + "*", "." * 24, "." * 24], "first_click": {"row": 1, "col": 1}}
    page = start(visit(link(embedded.post("/v1/analysis", json=layout).json()), PHONE))
    click_all(page, [(1, 22)])
    page.tap("#hint")
    says(page, "Count the mines", ".step")
    in_view(page, "#cell-1-1")
    page.tap("text=Show others")
    in_view(page, "#cell-1-22")


def test_two_numbers_are_compared_in_words_that_are_no_direction(visit):
    page = visit("#learn=1-1")
    page.click("text=Show me")
    says(page, "also touches", ".step")
    assert "left to it" not in page.text_content(".step")


def test_a_hint_stays_while_its_mines_are_flagged_and_names_a_wrong_flag(visit, expert):
    page = start(visit(link(expert)))
    page.click("#hint")
    expect(page.locator(".step")).to_be_visible()
    safe, mine = min(marked(page, "safe")), min(marked(page, "mined"))
    for place in (mine, safe):
        cell(page, place).click(button="right")
    assert safe in marked(page, "safe")
    page.click("#hint")
    says(page, "A flag is wrong.")
    says(page, "wrong flag", ".legend")
    assert marked(page, "wrong-flag") == {safe}


def test_a_guess_comes_with_its_reason(visit, embedded, coin_toss):
    page = start(visit(link(coin_toss)))
    page.click("#hint")
    best = embedded.post("/v1/hints", json={"view": view(page), "mines": 1, "best_move": True}).json()["best_move"]
    says(page, "No cell is certain")
    says(page, best["text"], ".step")
    says(page, "best guess", ".legend")
    assert marked(page, "guess") == {pair(best["cell"])}


def test_only_the_next_guess_is_free_and_no_second_one_slips_in_before_its_answer(visit, embedded):
    board = embedded.post("/v1/analysis", json={"board": ["..*.*", "....."], "first_click": {"row": 0, "col": 0}})
    game = embedded.post("/v1/games", json={"board": board.json()["id"], "guesses": "forgive"}).json()
    page = visit(f"#game={game['id']}")
    open_on_the_server(page, (0, 0))
    page.click("#chances")
    says(page, "only the next is free")
    expect(page.locator("#board .no-chance")).to_have_count(6)
    held = []
    page.route("**/moves", lambda route: held.append(route), times=1)
    with page.expect_request("**/moves"):
        click_all(page, [(1, 2), (0, 2)])
    assert marked(page, "pending") == {(1, 2)}
    assert not marked(page, "no-chance")
    while not held:
        page.evaluate("0")  # a route's handler runs only during a call
    held[0].continue_()
    expect(page.locator("#board .pending")).to_have_count(0)
    now = embedded.get(f"/v1/games/{game['id']}").json()
    assert (now["status"], now["moves"]) == ("playing", 2)


def test_the_tip_says_what_a_tap_does_with_flag_on(visit, small):
    page = start(visit(link(small), PHONE))
    for tip in ("Flag is on, so a tap flags a cell.", "Hold a cell to flag it."):
        page.tap("#flag-mode")
        says(page, tip)
