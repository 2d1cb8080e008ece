"""Reads and checks the rows of passes, from each passes.toml under src/passes."""

import math
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

SOURCE = Path(__file__).resolve().parents[1] / "src"

# Passes are listed by folder, in this order.
FOLDERS = ("opt", "lower", "link", "resources", "machine")
LEVELS = ("module", "link", "machine")
TYPES = ("switch", "number", "float", "choice", "set")
EQUIVALENCES = {
    "bits": "BURIN_SAME_BITS",
    "floats": "BURIN_SAME_FLOATS",
    "rounded": "BURIN_SAME_ROUNDED",
    "relaxed": "BURIN_SAME_RELAXED",
    "none": "BURIN_NOT_THE_SAME",
}
MAX_OPTIONS = 24  # BURIN_MAX_PASS_OPTIONS
MAX_FLOAT = 3.4028234663852886e38
KEYWORDS = re.compile(
    "auto|bool|break|case|char|const|continue|default|do|double|else|enum|extern|far|float|for|"
    "goto|if|inline|int|long|near|register|restrict|return|short|signed|sizeof|small|static|"
    "struct|switch|typedef|union|unsigned|void|volatile|while"
)

Default = bool | int | float | str | list[str] | None


class RowError(Exception):
    """A mistake in a row. The message names the file and the pass."""


@dataclass
class Option:
    name: str
    field: str
    type: str
    help: str
    values: list[str]
    values_macro: str  # The macro that lists the values, if they are shared.
    default: Default
    target_default: str
    if_omitted: str
    equivalence: str
    equivalence_for: list[str]
    loads_out_of_bounds: bool

    def mask(self, members: list[str]) -> int:
        return sum(1 << self.values.index(member) for member in set(members))

    def declaration(self) -> str:
        """The option as `burin passes` shows it, and as ir/pass_options.h reads it."""
        kinds = {
            "number": "N",
            "float": "X",
            "choice": "|".join(self.values),
            "set": "+".join(self.values),
        }
        return f"{self.name}={kinds[self.type]}" if self.type in kinds else self.name


@dataclass
class Pass:
    name: str
    path: Path
    function: str
    help: str
    description: str
    level: str
    options: list[Option]
    includes: list[str]
    needs: list[str]
    must_precede: list[str]
    provides: str
    changes_consumer: bool
    equivalence: str

    @property
    def identifier(self) -> str:
        return self.name.replace("-", "_")


class Table:
    """A TOML table, whose fields are taken one at a time so that unknown ones are noticed."""

    def __init__(self, where: str, fields: object) -> None:
        self.where = where
        if not isinstance(fields, dict):
            self.fail("must be a table")
        self.fields: dict[str, Any] = dict(fields)
        self.known: list[str] = []

    def fail(self, problem: str) -> NoReturn:
        raise RowError(f"{self.where}: {problem}")

    def take(self, key: str, otherwise: object = None) -> Any:
        self.known.append(key)
        return self.fields.pop(key, otherwise)

    def text(self, key: str, otherwise: str | None = None) -> str:
        """The field is required unless there is an `otherwise`."""
        value = self.take(key, otherwise)
        if value is None or (otherwise is None and value == ""):
            self.fail(f"'{key}' is missing")
        if not isinstance(value, str):
            self.fail(f"'{key}' must be a string")
        return value.strip()

    def line(self, key: str, otherwise: str | None = None) -> str:
        return " ".join(self.text(key, otherwise).split())

    def word(self, key: str, choices: tuple[str, ...], otherwise: str | None = None) -> str:
        value = self.text(key, otherwise)
        if value not in choices:
            self.fail(f"'{key}' must be one of {', '.join(choices)}, not '{value}'")
        return value

    def words(self, key: str) -> list[str]:
        value = self.take(key, [])
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            self.fail(f"'{key}' must be a list of strings")
        return value

    def flag(self, key: str) -> bool:
        value = self.take(key, False)
        if not isinstance(value, bool):
            self.fail(f"'{key}' must be true or false")
        return value

    def finish(self) -> None:
        for key in self.fields:
            self.fail(f"there is no field '{key}'; there are {', '.join(self.known)}")


def is_name(text: str) -> bool:
    return re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", text) is not None


def shared_values(source: Path) -> dict[str, list[str]]:
    """The lists of values that options share with each other, and with the keys of targets."""
    headers = [source / "ir/pass_options.h", *sorted(source.glob("target/*.h"))]
    text = "".join(header.read_text(encoding="utf-8") for header in headers)
    return {
        macro: re.split("[+|]", "".join(re.findall(r'"(.*?)"', strings)))
        for macro, strings in re.findall(r'#define (BURIN_\w+_NAMES)((?:[\s\\]*"[^"]*")+)', text)
    }


def read_values(table: Table, shared: dict[str, list[str]]) -> tuple[list[str], str]:
    if isinstance(table.fields.get("values"), str):
        macro = table.word("values", tuple(shared))
        return shared[macro], macro
    values = table.words("values")
    if not 2 <= len(set(values)) == len(values) < 32 or not all(map(is_name, values)):
        table.fail("'values' must list from 2 to 31 different words, such as 'less-equal'")
    return values, ""


def check_default(table: Table, option: Option) -> None:
    value = option.default
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    number = float(value) if isinstance(value, int | float) else math.nan
    suits, wanted = {
        "switch": (isinstance(value, bool), "true or false"),
        "number": (is_number and isinstance(value, int) and 0 <= value < 2**32, "a whole number"),
        "float": (is_number and abs(number) <= MAX_FLOAT, "a finite number"),
        "choice": (value in option.values, "one of its values"),
        "set": (
            value == "all" or (isinstance(value, list) and all(v in option.values for v in value)),
            'a list of its values, or "all"',
        ),
    }[option.type]
    if value is not None and not suits:
        table.fail(f"the default of a {option.type} must be {wanted}")
    if value is None and option.type == "switch" and not option.target_default:
        table.fail("a switch needs a default")
    if option.if_omitted and (value is not None or option.target_default):
        table.fail("'if_omitted' is only for an option that has no default")


def read_option(name: str, table: Table, shared: dict[str, list[str]]) -> Option:
    kind = table.word("type", TYPES)
    values, macro = read_values(table, shared) if kind in ("choice", "set") else ([], "")
    option = Option(
        name=name,
        field=table.text("field", name.replace("-", "_")),
        type=kind,
        help=table.line("help"),
        values=values,
        values_macro=macro,
        default=table.take("default"),
        target_default=table.line("target_default", ""),
        if_omitted=table.line("if_omitted", ""),
        equivalence=table.word("equivalence", tuple(EQUIVALENCES), "bits"),
        equivalence_for=table.words("equivalence_for"),
        loads_out_of_bounds=table.flag("loads_out_of_bounds"),
    )
    table.finish()
    if not is_name(name):
        table.fail("a name is lower-case words, joined by hyphens")
    if not option.field.isidentifier() or KEYWORDS.fullmatch(option.field):
        table.fail(f"C cannot call a member '{option.field}'; give it another with 'field'")
    if not set(option.equivalence_for) <= set(values):
        table.fail("'equivalence_for' must list some of its values")
    check_default(table, option)
    return option


def read_pass(name: str, path: Path, fields: object, shared: dict[str, list[str]]) -> Pass:
    table = Table(f"{path}: pass '{name}'", fields)
    options = Table(f"{table.where}: 'options'", table.take("options", {})).fields
    row = Pass(
        name=name,
        path=path,
        function=table.text("function", "burin_" + name.replace("-", "_")),
        help=table.line("help"),
        description=table.text("description"),
        level=table.word("level", LEVELS, "module"),
        options=[
            read_option(key, Table(f"{table.where}: option '{key}'", option), shared)
            for key, option in options.items()
        ],
        includes=table.words("includes"),
        needs=table.words("needs"),
        must_precede=table.words("must_precede"),
        provides=table.text("provides", ""),
        changes_consumer=table.flag("changes_consumer"),
        equivalence=table.word("equivalence", tuple(EQUIVALENCES), "bits"),
    )
    table.finish()
    if not is_name(name):
        table.fail("a name is lower-case words, joined by hyphens")
    if len(row.options) > MAX_OPTIONS:
        table.fail(f"a pass has at most {MAX_OPTIONS} options")
    return row


def read_file(path: Path, shared: dict[str, list[str]]) -> list[Pass]:
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise RowError(f"{path}: {error}") from error
    rows = [read_pass(name, path, fields, shared) for name, fields in tables.items()]
    code = "".join(file.read_text(encoding="utf-8") for file in path.parent.glob("*.c"))
    defined = set(re.findall(r"^bool\s+(\w+)\s*\(", code, re.MULTILINE))
    for row in rows:
        if row.function not in defined:
            raise RowError(
                f"{path}: pass '{row.name}': no file in this folder defines bool {row.function}()"
            )
    return rows


def providers(rows: list[Pass]) -> dict[str, Pass]:
    """For each step, the pass that messages name as doing it."""
    return {row.provides: row for row in reversed(rows) if row.provides}


def check_references(rows: list[Pass]) -> None:
    by_name = {row.name: row for row in reversed(rows)}
    steps = providers(rows)
    for row in rows:
        where = f"{row.path}: pass '{row.name}'"
        if by_name[row.name] is not row:
            raise RowError(f"{where}: {by_name[row.name].path} has a pass of this name too")
        for name in row.includes:
            if name not in by_name:
                raise RowError(f"{where}: it includes '{name}', which is no pass")
        for step in row.needs + row.must_precede:
            if step not in steps:
                raise RowError(f"{where}: no pass provides '{step}'; there are {', '.join(steps)}")


def read_passes(source: Path = SOURCE) -> list[Pass]:
    """Every pass, in the order of the listing."""

    def place(path: Path) -> tuple[int, tuple[str, ...]]:
        folders = path.parent.relative_to(source / "passes").parts or ("",)
        return FOLDERS.index(folders[0]) if folders[0] in FOLDERS else len(FOLDERS), folders

    shared = shared_values(source)
    paths = sorted(source.glob("passes/**/passes.toml"), key=place)
    rows = [row for path in paths for row in read_file(path, shared)]
    check_references(rows)
    return rows


def write_if_changed(path: Path, text: str) -> None:
    """An unchanged file keeps its time, so what depends on it is not built again."""
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.write_text(text, encoding="utf-8", newline="\n")
