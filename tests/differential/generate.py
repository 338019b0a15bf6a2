#!/usr/bin/env python3
"""Writes random Java programs that print a checksum for each method. A seed fixes two.

The programs always end: loops are counted, and a method calls only earlier ones, within a budget.
They use only operations whose results Java specifies exactly.
"""

import argparse
from pathlib import Path

from generator import loops, program


def write_programs(seed: int, directory: Path) -> list[Path]:
    directory.mkdir(parents=True, exist_ok=True)
    texts = {
        directory / f"{program.class_name(seed)}.java": program.program(seed),
        directory / f"{loops.class_name(seed)}.java": loops.program(seed),
    }
    for path, text in texts.items():
        path.write_text(text)
    return list(texts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("seeds", type=int, nargs="+")
    arguments = parser.parse_args()
    for seed in arguments.seeds:
        write_programs(seed, arguments.directory)


if __name__ == "__main__":
    main()
