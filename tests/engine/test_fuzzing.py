import random

import pytest

from minewright import UnreadableBoard
from minewright.formats import read_board, read_position
from tests.plain import fuzzing


def test_no_damaged_file_crashes_a_reader():
    for seed in range(2000):
        fuzzing.check(fuzzing.damaged(random.Random(seed)))


@pytest.mark.parametrize("data", [b"*\n" * 30_000, b"*" * 2**21, b"[[" + b"[]," * 2**20 + b"0]]"], ids=len)
def test_a_huge_text_is_refused_before_it_is_taken_apart(data):
    for read in (read_board, read_position):
        with pytest.raises(UnreadableBoard, match=r"too long|too many"):
            read(data)
