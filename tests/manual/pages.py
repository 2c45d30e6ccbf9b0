"""Reads a page into what it tells the reader to do, and what it links to."""

import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

CHECKOUT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Block:
    """A fenced block. `line` is that of its first line of text, and `lead_in` is the paragraph just before it."""

    line: int
    language: str
    text: str
    lead_in: str


@dataclass(frozen=True)
class Command:
    line: int
    text: str

    @property
    def without_comment(self) -> str:
        return re.sub(r"\s+# .*", "", self.text)

    @property
    def expected_status(self) -> int:
        said = re.search(r"\s# .*\bexits (\d+)", self.text)
        return int(said[1]) if said else 0


@dataclass(frozen=True)
class File:
    name: str
    text: str
    is_appended: bool


def is_complete(shell_text: str) -> bool:
    """Bash only warns of an unfinished here-document, and accepts a backslash at the end."""
    parsed = subprocess.run(["bash", "-n"], input=shell_text, text=True, capture_output=True)
    return parsed.returncode == 0 and not parsed.stderr and not shell_text.endswith("\\\n")


def commands_in(block: Block) -> Iterator[Command]:
    pending = ""
    for number, line in enumerate(block.text.splitlines(keepends=True), block.line):
        if pending or not re.match(r"\s*(#|$)", line):
            pending += line
        if pending and is_complete(pending):
            yield Command(number + 1 - pending.count("\n"), pending.rstrip())
            pending = ""
    if pending:
        # Running it reports the syntax error.
        yield Command(block.line, pending.rstrip())


def file_in(block: Block) -> File | None:
    """The file, if the sentence before the block says "save … as `NAME`:" or "add … to `NAME`:"."""
    said = re.search(r"\b(?:save\b[^.]*\bas|(add)\b[^.]*\bto)\s`([^`\s]+)`:$", block.lead_in, re.IGNORECASE)
    return File(said[2], block.text, is_appended=bool(said[1])) if said else None


class Page:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = str(path.relative_to(CHECKOUT))
        self._tokens: list[Token] = MarkdownIt("commonmark").enable("table").parse(path.read_text())

    def __str__(self) -> str:
        return self.name

    @cached_property
    def blocks(self) -> list[Block]:
        found = []
        for index, token in enumerate(self._tokens):
            if token.type in ("fence", "code_block"):
                follows_paragraph = index > 0 and self._tokens[index - 1].type == "paragraph_close"
                lead_in = self._tokens[index - 2].content if follows_paragraph else ""
                found.append(Block(token.map[0] + 2, token.info.strip(), token.content, lead_in))
        return found

    @cached_property
    def steps(self) -> list[Command | File]:
        found: list[Command | File] = []
        for block in self.blocks:
            if file := file_in(block):
                found.append(file)
            elif block.language == "sh":
                found.extend(commands_in(block))
        return found

    @property
    def commands(self) -> list[Command]:
        return [step for step in self.steps if isinstance(step, Command)]

    @property
    def links(self) -> list[str]:
        """The targets of links and pictures."""
        children = [child for token in self._tokens for child in token.children or []]
        return [str(child.attrs[key]) for child in children for key in ("href", "src") if key in child.attrs]

    @property
    def anchors(self) -> set[str]:
        """As GitHub makes them from headings; a repeated one gets a number."""
        seen: Counter[str] = Counter()
        for opening, heading in zip(self._tokens, self._tokens[1:], strict=False):
            if opening.type == "heading_open":
                words = "".join(child.content for child in heading.children or [])
                seen[re.sub(r"[^\w\- ]", "", words.lower()).replace(" ", "-")] += 1
        return {f"{slug}-{n}" if n else slug for slug, count in seen.items() for n in range(count)}


MANUAL = [Page(path) for path in [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/**/*.md"))]]
