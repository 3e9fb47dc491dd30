"""Reads statements at a terminal, with history and completion."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings


class NameCompleter(Completer):
    """Completes `cooccur.item` and `item` to the table, and `alias.vess` to the column."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = list(dict.fromkeys(names))

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        typed = re.split(r"[^\w.]", document.text_before_cursor)[-1].lower()
        for word in dict.fromkeys([typed, typed.rpartition(".")[2]]):
            found = [name for name in self._names if name.lower().startswith(word)]
            found += [name for name in self._names if word and f".{word}" in name.lower()[1:]]
            if found:
                yield from (Completion(name, -len(word)) for name in found)
                return


def typed_statements(names: Sequence[str], is_complete: Callable[[str], bool]) -> Iterator[str]:
    """Enter runs a complete statement, and otherwise starts another line."""
    keys = KeyBindings()
    session: PromptSession[str] = PromptSession(
        "sql> ",
        prompt_continuation="...> ",
        multiline=True,
        history=_history(),
        completer=NameCompleter(names),
        complete_while_typing=False,
        key_bindings=keys,
    )
    is_ready = Condition(
        lambda: (
            session.app.current_buffer is session.default_buffer and is_complete(session.default_buffer.text)
        )
    )
    keys.add("enter", filter=is_ready)(lambda event: event.current_buffer.validate_and_handle())
    while True:
        try:
            yield session.prompt()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return


def _history() -> History:
    """It is kept between sessions, in a file that only the user can read, unless none can be written."""
    try:
        folder = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local" / "state") / "maritime-sql"
        folder.mkdir(parents=True, exist_ok=True)
        (path := folder / "sql_history").touch(mode=0o600)
    except (OSError, RuntimeError):
        return InMemoryHistory()
    return FileHistory(path)
