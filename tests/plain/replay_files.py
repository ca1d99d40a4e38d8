"""Writers of replay files, from the formats' descriptions.

A game is a grid of `*` and digits, and events: (name, milliseconds, row, col), named as in RAWVF. A file states
its true time and 3BV, unless `time` (in milliseconds) or `bbbv` says otherwise. A time of 0 states none.
"""

import math
import random
import struct

from tests.plain import boards

PLAYER = "Secret Player"
GRID = ["1*2100", "12*100", "011111", "00001*"]
CODES = {"mv": 1, "lc": 2, "lr": 3, "rc": 4, "rr": 5, "mc": 6, "mr": 7, "pf": 8, "cc": 9, "l": 10, "r": 11, "m": 12}
AVF_CODES = {"mv": 1, "lc": 3, "lr": 5, "rc": 9, "sc": 11, "rr": 17, "mc": 33, "mr": 65}
BUTTONS = {"reveal": ("lc", "lr"), "flag": ("rc", "rr"), "chord": ("lc", "rc", "lr", "rr")}


def events_of(moves):
    """Presses 50 ms apart, with the pointer moved before each move, for moves given as (action, row, col)."""
    names = [(name, row, col) for action, row, col in moves for name in ("mv", *BUTTONS[action])][1:]
    return [(name, 50 * max(index - 1, 0), row, col) for index, (name, row, col) in enumerate(names)]


WON = [("reveal", 3, 0), ("flag", 1, 2), ("reveal", 0, 5), ("chord", 1, 3), ("reveal", 0, 0)]
EVENTS = events_of(WON)


def mines_of(grid):
    return [(row, col) for row, cells in enumerate(grid) for col, cell in enumerate(cells) if cell == "*"]


def duration(events, time=None):
    start = next((at for name, at, _, _ in events if name == "lr"), 0)
    return events[-1][1] - start if time is None else time


def bbbv_of(grid, bbbv=None):
    return bbbv or len(boards.openings(grid)) + len(boards.lone_numbers(grid))


def avf(grid=GRID, events=EVENTS, time=None, bbbv=None, marks=False, freesweeper=False):
    mines = mines_of(grid)
    data = bytes([0 if freesweeper else 52, 30, 1, 12, 31, 6, len(grid[0]) - 1, len(grid) - 1]) + struct.pack(
        ">H", len(mines)
    )
    data += bytes(number + 1 for mine in mines for number in mine) + bytes(
        [7, 6, 11, 7, 211, 211, 214, *range(2, 16), 17 if marks else 127, 56]
    )
    data += b"[3|W%dH%dM%d|4.2.2020.12:30:02:3390|4.12:30:09:7763|" % (len(grid[0]), len(grid), len(mines))
    data += b"B%dT%.2f]\x0c\x04\x03" % (bbbv_of(grid, bbbv), duration(events, time) / 1000 + (not freesweeper))
    for name, at, row, col in events:
        x, y, second = (16 * col + 8) % 65536, (16 * row + 8) % 65536, at // 1000 + 1
        data += bytes([AVF_CODES[name], x >> 8, second & 255, x & 255, at % 1000 // 10, y >> 8, second >> 8, y & 255])
    footer = f"\rRealTime: 1.00\rSkin: 3.1\r{PLAYER}\rMinesweeper Arbiter 0.52.3. Copyright 2005-2006"
    return data + b"\x01" + bytes(15) + b"cs=" + b"\x08" * 17 + footer.encode()


def rmv(grid=GRID, events=EVENTS, time=None, bbbv=None, version=2, pixels=24, marks=False, ending=17):
    bbbv, total = bbbv_of(grid, bbbv), duration(events, time)
    pixels, left, top = (16, 12, 56) if version == 1 else (pixels, 0, 0)
    result = f"\nLEVEL:custom#SCORE:1#NAME:{PLAYER}#NICK:{PLAYER}#3BV:{bbbv}#NF:0#TIMESTAMP:1600000000#\n".encode()
    program, player = b"Vienna Minesweeper", struct.pack(">HB", 1, len(PLAYER)) + PLAYER.encode()
    mines = mines_of(grid)
    layout = struct.pack(">IBBH", 1_600_000_000, len(grid[0]), len(grid), len(mines))
    layout += bytes(number for row, col in mines for number in (col, row))
    early = [(col, row) for name, _, row, col in events if name == "pf"]
    flags = struct.pack(">H", len(early)) + bytes(number for cell in early for number in cell)
    options = bytes([marks, 0, 0, 3]) + (b"" if version == 1 else struct.pack("<HB", bbbv, pixels))
    video = b""
    # The press that starts the game is not recorded.
    for name, at, row, col in [event for event in events if event[0] != "pf"][1:]:
        video += struct.pack(">BIhh", CODES[name], at << 8, left + pixels * col + 3, top + pixels * row + 3)
        video += b"\x09\x00\x00" + (b"\x1c\x00\x00" if version == 2 else b"")
    video += bytes([ending]) + total.to_bytes(3)
    sections = [program, player, layout, flags, options]
    sections = [result, *sections] if version == 1 else [*sections, bytes(2)]
    rest = struct.pack(">6HIH", *map(len, sections), len(video), 18) + b"".join(sections) + video + b"\x07" * 18
    head = b"*rmv" + struct.pack(">H", version) + (b"" if version == 1 else b"\x01\x05")
    return head + struct.pack(">I", len(head) + 4 + len(rest)) + rest


def evf(grid=GRID, events=EVENTS, time=None, bbbv=None, version=4, pixels=20, won=False, converted=False, extras=False):
    height, width = len(grid), len(grid[0])
    data = bytes([version, 0x80 * won | 0x08 * converted]) + bytes(version >= 3)
    data += struct.pack(">BBHBHH", height, width, len(mines_of(grid)), pixels, 0, bbbv_of(grid, bbbv))
    if version == 4:
        data += struct.pack(">I2sQQ", duration(events, time), b"XX", 1, 2) + b"Meta\0" + b"Tool\0utf-8\0" * converted
        data += PLAYER.encode() + b"\0\0\0" + b"\0\x02id"
    else:
        data += duration(events, time).to_bytes(3) + b"Meta\0" + PLAYER.encode() + b"\0\0\x001\x002\0XX\0"
        data += b"id\0" * (version >= 2)
    bits = "".join("1" if cell == "*" else "0" for cell in "".join(grid))
    data += int(bits + "0" * (-len(bits) % 8), 2).to_bytes(-(-len(bits) // 8))
    inside = [(n, t, *((r, c) if 0 <= r < height and 0 <= c < width else (height, width))) for n, t, r, c in events]
    points = [(CODES[name], at, pixels * col, pixels * row) for name, at, row, col in inside]
    if version < 4:
        return data + b"".join(struct.pack(">IHH", code << 24 | time, x, y) for code, time, x, y in points) + b"\xff"
    data += b"\0\x01luck\0" if extras else b"\0\0"
    last = (0, 0, 0)
    for code, time, x, y in points:
        wait = time - last[0]
        if wait > 255:
            data, wait = data + struct.pack(">BH", 255, wait), 0
        data, last = data + struct.pack(">BBhh", code, wait, x - last[1], y - last[2]), (time, x, y)
        if extras:
            data += struct.pack(">BB BBbb BBHd BBH3s", 92, 0, 111, 0, 0, 0, 200, 0, 10000, 0.5, 201, 0, 10000, b"ok")
    return data + b"\0\0\x04sign"


def evfs(*games):
    units = (b"game %d\0" % index + len(game).to_bytes(4) + game + b"\7" * 32 for index, game in enumerate(games))
    return b"\0\0\x20" + b"".join(units)


def mvf(grid=GRID, events=EVENTS, time=None, bbbv=None, year=2005, marks=False, key=4242):
    """Clone 0.97 is of 2005. Before it, the board must be one of the three levels."""
    held, states, mines, total = set(), [], mines_of(grid), duration(events, time)
    for name, at, row, col in events:
        held = held - {name[0]} if name[1] == "r" else held | {name[0]} if name[1] == "c" else held
        states.append((*(button in held for button in "rml"), at, 16 * col + 8, 16 * row + 8))
    first = year >= 2005
    layout = struct.pack(">BBH", len(grid[0]), len(grid), len(mines))
    layout += bytes(number + first for row, col in mines for number in (col, row))
    score = struct.pack(">HB", total // 1000, total % 1000 // 10)
    if year < 2005:
        body = b"".join(
            struct.pack(">BBBHHx", at // 1000 % 256, at % 1000 // 10, left + 2 * middle + 4 * right, x, y)
            for right, middle, left, at, x, y in states[:-1]
        )
        return layout + bytes([marks, 0]) + body + score + PLAYER.encode().ljust(100) + b"\0" + b"\xee" * 20 + b"\0"
    head = b"\x11Minesweeper Clone\x092004-%d" % year
    if year == 2005:
        head = head.ljust(74) + bytes(7) + b"\4\1" + score + struct.pack(">H8x", bbbv_of(grid, bbbv))
    else:
        head = head.ljust(53) + b"\x042007".ljust(18) + bytes(7) + b"\4\1" + total.to_bytes(3)
    one, two = math.sqrt(key), math.sqrt(key + 1000)
    angles = math.sqrt(one + 1000), math.sqrt(two + 1000)
    waves = [math.cos(angles[0] + 1000), math.sin(two**0.5), math.cos(angles[0]), math.sin(one**0.5 + 1000)]
    waves += [math.cos(angles[1]), math.sin(angles[1])][: 1 if year == 2005 else 2]
    digits = "".join(f"{abs(wave):.8f}"[2:] for wave in waves)
    places = [place for digit in "0123456789" for place in range(len(digits)) if digits[place] == digit]
    body = b""
    for right, middle, left, at, x, y in states:
        if year == 2005:
            value = y % 512 << 3 | x % 512 << 12 | at % 1000 // 10 << 21 | at // 1000 << 28
        else:
            value = y + 32 << 3 | x + 32 << 14 | at << 25
        value |= right | middle << 1 | left << 2
        body += sum((value >> bit & 1) << place for bit, place in enumerate(places)).to_bytes(len(waves), "little")
    name = bytes([len(PLAYER)]) + PLAYER.encode()
    return head + bytes([marks]) + layout + name + key.to_bytes(2) + len(states).to_bytes(3) + body


def rawvf(grid=GRID, events=EVENTS, time=None, bbbv=None, with_cells=True, header=(), first=1):
    header = [*header, f"BBBV: {bbbv_of(grid, bbbv)}", *([f"Time: {time / 1000:.3f}"] if time else [])]
    lines = ["RawVF_Version: Rev5", f"Player: {PLAYER}", f"Width: {len(grid[0])}", f"Height: {len(grid)}", *header]
    lines += ["Board:", *("".join(cell if cell == "*" else "0" for cell in row) for row in grid), "Events:"]
    for name, at, row, col in events:
        cell = f"{col + first} {row + first} " if with_cells else ""
        lines.append(f"{at / 1000:.3f} {name} {cell}({16 * col + 8} {16 * row + 8})")
    return "\r\n".join([*lines, ""]).encode()


WRITERS = {
    "avf": avf,
    "rmv1": lambda *game: rmv(*game, version=1),
    "rmv2": rmv,
    **{f"evf{version}": lambda *game, version=version: evf(*game, version=version) for version in range(5)},
    "evf4 with every event": lambda *game: evf(*game, converted=True, extras=True),
    "avf from FreeSweeper": lambda *game: avf(*game, freesweeper=True),
    "mvf": mvf,
    "mvf 2007": lambda *game: mvf(*game, year=2007),
    "rawvf": rawvf,
    "rawvf counted from 0": lambda *game: rawvf(*game, first=0),
    "rawvf in pixels": lambda *game: rawvf(*game, with_cells=False),
}


def random_events(grid, rng: random.Random, count):
    """A reveal, then both buttons going up and down at random, mostly over safe cells and at times off the board."""
    height, width = len(grid), len(grid[0])
    safe = [(row, col) for row in range(height) for col in range(width) if grid[row][col] != "*"]
    cell, down, time = rng.choice(safe), set(), 0
    events = [("lc", 0, *cell), ("lr", 0, *cell)]
    for _ in range(count):
        if rng.random() < 0.5:
            cell = rng.choice([*safe * 8, *mines_of(grid) * (0 if "l" in down else 12), *[(height, width)] * 20])
        button = rng.choice("lllrrm" if cell != (height, width) and down <= {"m"} else "lr")
        button = "m" if "m" in down and cell != (height, width) else button
        time += 10 * rng.randrange(60)
        events.append((button + "cr"[button in down], time, *cell))
        down ^= {button}
    return events
