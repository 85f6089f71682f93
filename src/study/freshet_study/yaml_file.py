"""Reads a YAML file so that every complaint names the file, the line, the key and the cure."""

import difflib
import json
import math
import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

import yaml

from freshet_study.errors import BadInput

MOST_BYTES = 500_000
MOST_VALUES = 10_000  # With aliases written out.
DEEPEST = 32


@dataclass(frozen=True)
class YamlValue:
    """A value in the file. Scalars stay text until they are asked for, so `off` and `1e3` mean what they seem to."""

    file: Path
    key: str
    node: yaml.Node

    def fail(self, problem: str, cure: str) -> NoReturn:
        raise BadInput(f"{self.file}:{self.node.start_mark.line + 1}: {self.key or 'the file'}: {problem}. {cure}")

    def mapping(self, allowed: Collection[str] | None = None, required: Collection[str] = ()) -> dict[str, "YamlValue"]:
        if not isinstance(self.node, yaml.MappingNode):
            self.fail("this is not a mapping", "Write it as 'key: value' pairs.")
        entries: dict[str, YamlValue] = {}
        for key, value in self.node.value:
            name = YamlValue(self.file, self.key, key).text()
            place = YamlValue(self.file, f"{self.key}.{name}".lstrip("."), key)
            if name in entries:
                place.fail("this key is given twice", "Remove one.")
            if allowed is not None:
                place.choice(allowed)
            entries[name] = YamlValue(self.file, place.key, value)
        for name in required:
            if name not in entries:
                self.fail(f"'{name}' is missing", "Add it.")
        return entries

    def one_or_more(self) -> list["YamlValue"]:
        if not isinstance(self.node, yaml.SequenceNode):
            return [self]
        if not self.node.value:
            self.fail("the list is empty", "Give a value, or remove the key.")
        return [YamlValue(self.file, self.key, item) for item in self.node.value]

    def text(self) -> str:
        if not isinstance(self.node, yaml.ScalarNode) or not self.node.value:
            self.fail("this is not a single value", "Give one word, number or quoted text.")
        return str(self.node.value)

    def choice(self, allowed: Collection[str]) -> str:
        if self.text() not in allowed:
            close = difflib.get_close_matches(self.text(), list(allowed), n=1)
            cure = f"Did you mean '{close[0]}'?" if close else f"Choose from {', '.join(allowed)}."
            self.fail(f"'{self.text()}' is not known", cure)
        return self.text()

    def yes_or_no(self) -> bool:
        answer = yaml.SafeLoader.bool_values.get(self.text().lower())
        if answer is None:
            self.fail(f"'{self.text()}' is neither true nor false", "Give one of those.")
        return bool(answer)

    def count(self, most: int = 2**53) -> int:
        try:
            number = float(self.text())
        except ValueError:
            number = math.nan
        if not (number >= 1 and number.is_integer()):
            self.fail(f"'{self.text()}' is not a count", "Give a whole number from 1 up.")
        if number > most:
            self.fail(f"{self.text()} is past the limit of {most}", "Give less.")
        return int(number)

    def path(self) -> Path:
        """Of a file that exists."""
        text = os.path.expandvars(self.text())
        if unset := re.search(r"\$\{(\w+)\}", text):
            self.fail(f"the variable {unset[1]} is not set", "Set it, or write the path out.")
        path = (self.file.parent / Path(text).expanduser()).resolve()
        if not path.is_file():
            self.fail(f"there is no file {path}", "Give its path from the folder of this file.")
        return path

    def as_one_line(self) -> str:
        """The value as YAML again."""
        if isinstance(self.node, yaml.MappingNode):
            return "{" + ", ".join(f"{key}: {item.as_one_line()}" for key, item in self.mapping().items()) + "}"
        if isinstance(self.node, yaml.SequenceNode):
            return "[" + ", ".join(YamlValue(self.file, self.key, item).as_one_line() for item in self.node.value) + "]"
        text = str(self.node.value)
        return text if re.fullmatch(r"[\w.+-]+", text) else json.dumps(text)


def _require_within_limits(path: Path, text: bytes) -> None:
    """Follows the parser without building anything."""
    if len(text) > MOST_BYTES:
        raise BadInput(f"{path} is larger than the limit of {MOST_BYTES} bytes. Check that it is the file you meant.")
    values = 0
    sizes: dict[str | None, int] = {}
    open_ones: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, yaml.SafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            open_ones.append((event.anchor, values))
            sizes[event.anchor] = MOST_VALUES  # Until it ends, an alias of it would hold itself.
            values += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = open_ones.pop()
            sizes[anchor] = values - before
        elif isinstance(event, yaml.ScalarEvent):
            sizes[event.anchor] = 1 + len(event.value) // 100
            values += sizes[event.anchor]
        elif isinstance(event, yaml.AliasEvent):
            values += sizes.get(event.anchor, 0)
        place = f"{path}:{event.start_mark.line + 1}"
        if len(open_ones) > DEEPEST:
            raise BadInput(f"{place}: this is nested beyond the limit of {DEEPEST}. Check the brackets.")
        if values > MOST_VALUES:
            raise BadInput(
                f"{place}: with its aliases written out, this passes the limit of {MOST_VALUES} values. "
                "Give fewer, and let no alias hold itself."
            )


def read_yaml(path: Path) -> YamlValue:
    try:
        with path.open("rb") as file:
            text = file.read(MOST_BYTES + 1)
        _require_within_limits(path, text)
        node = yaml.compose(text, yaml.SafeLoader)
    except OSError as error:
        raise BadInput(f"cannot read {path} ({error.strerror})") from error
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise BadInput(f"{path}:{line}: not valid YAML: {error.problem}. Check the spaces and brackets.") from error
    except yaml.YAMLError as error:
        raise BadInput(f"{path} is not UTF-8 text. Save it as that.") from error
    if node is None:
        raise BadInput(f"{path} is empty. docs/study.md and docs/machines.md have examples.")
    return YamlValue(path, "", node)
