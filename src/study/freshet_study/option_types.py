"""Checked values of command-line options."""

import argparse
import math
from collections.abc import Callable
from pathlib import Path


def between(low: float, high: float) -> Callable[[str], float]:
    """A number strictly between the two."""

    def number(text: str) -> float:
        if not low < (value := float(text)) < high:
            limit = f" and below {high:g}" if high < math.inf else ""
            raise argparse.ArgumentTypeError(f"'{text}' is not above {low:g}{limit}")
        return value

    return number


def add_wet_depth_option(parser: argparse.ArgumentParser) -> None:
    def depth(text: str) -> float:
        if not 0 <= (value := float(text)) < math.inf:
            raise argparse.ArgumentTypeError(f"'{text}' is not a depth of 0 or more")
        return value

    meaning = "a cell is wet where it is deeper than this (default: output.arrival_depth, or 0.01)"
    parser.add_argument("--wet-depth", metavar="METRES", type=depth, help=meaning)


def count(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) < 2**62:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1 to 2^62")
    return int(text)


def named_path(text: str) -> tuple[str, Path]:
    """NAME=PATH. The name is empty if there is none, or if the whole is a path."""
    name, equals, path = text.partition("=")
    return (name, Path(path)) if equals and not Path(text).exists() else ("", Path(text))
