"""What questions and analyses return."""

import html
import json
import math
from collections.abc import Callable
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Literal

#: All that a report is read from.
FORMATS = ("json", "text", "markdown", "html", "tables")


class Answer(float):
    """A float that tells how it was found. It is NaN where it is undefined or unknown."""

    method: Literal["exact", "simulated"]
    #: At 95%, for a simulated value.
    interval: tuple[float, float] | None
    #: The chance of each value, where a whole distribution was asked for. The float is its mean.
    distribution: dict[float, float] | None

    @classmethod
    def _of(cls, data: dict[str, Any]) -> "Answer":
        answer = cls(math.nan if data["value"] is None else data["value"])
        answer.method = data["method"]
        answer.interval = data["interval"] and (data["interval"][0], data["interval"][1])
        answer.distribution = dict(data["distribution"]) if "distribution" in data else None
        return answer


class Report:
    """A result. Its attributes are the keys that `--json` prints, such as `verdict`.

    It prints as text, and shows its charts in a notebook.
    """

    def __init__(self, render: Callable[[str], str]) -> None:
        self._render = render

    def __reduce__(self) -> tuple[Any, ...]:
        return Report, ({name: self._render(name) for name in FORMATS}.__getitem__,)

    @cached_property
    def _data(self) -> Any:
        data = json.loads(self._render("json"))
        # Questions and sources come in a list, and are asked for here one at a time.
        return data[0] if isinstance(data, list) else data

    @cached_property
    def _tables(self) -> Any:
        return json.loads(self._render("tables"))

    @property
    def data(self) -> dict[str, Any]:
        """Everything, as plain dictionaries and lists."""
        return dict(self._data)

    def __getattr__(self, key: str) -> Any:
        if key.startswith("_") or key not in self._data:
            raise AttributeError(key)
        return self._data[key]

    @property
    def tables(self) -> list[str]:
        """The names that `table` takes."""
        return list(self._tables)

    def table(self, name: str | None = None) -> dict[str, list[Any]]:
        """One table, or else the first, as a list of values for each column."""
        name = name or self.tables[0]
        if name not in self.tables:
            raise KeyError(f"there is no table {name!r}; the tables are {self.tables}")
        # JSON has no infinity, so it arrives as true.
        return {
            column: [math.inf if value is True else value for value in values]
            for column, values in self._tables[name].items()
        }

    def to_pandas(self, name: str | None = None) -> Any:
        """`table`, as a pandas DataFrame."""
        import pandas

        return pandas.DataFrame(self.table(name))

    def to_polars(self, name: str | None = None) -> Any:
        """`table`, as a polars DataFrame."""
        import polars

        return polars.DataFrame(self.table(name))

    def to_markdown(self) -> str:
        return self._render("markdown")

    def to_html(self, path: str | PathLike[str] | None = None) -> str:
        """A page with charts that needs no network, also written to `path` if there is one."""
        page = self._render("html")
        if path is not None:
            Path(path).write_text(page, encoding="utf-8")
        return page

    def __repr__(self) -> str:
        return self._render("text")

    def _repr_html_(self) -> str:
        # A frame keeps the report's styles out of the notebook.
        page = html.escape(self.to_html())
        return f'<iframe sandbox srcdoc="{page}" style="width:100%;height:720px;border:0"></iframe>'
