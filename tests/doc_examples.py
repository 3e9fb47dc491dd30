"""Runs the `console` examples of Markdown pages in the current folder: `python doc_examples.py PAGE...`

The lines under a command must occur in its output, in that order. Spacing is ignored, and `...` stands for
any text. This uses the standard library alone, so that it also runs against an installed package.
"""

import os
import re
import subprocess
import sys
from pathlib import Path


def examples_in(page):
    """Each command after a `$ ` in a `console` block, with its continuation lines, and its output."""
    blocks = re.findall(r"^```console\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    example = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
    return [found for block in blocks for found in example.findall(block)]


def first_missing_line(expected, output):
    remaining = f" {' '.join(output.split())} "
    for line in expected.splitlines():
        pattern = ".*?".join(map(re.escape, " ".join(line.split()).split("...")))
        found = re.search(rf"(?<!\S){pattern}(?!\S)" if pattern.strip(".*?") else "", remaining)
        if not found:
            return line
        remaining = remaining[found.end() :]
    return None


def run_page(page, folder):
    import maritime_sql_fixtures

    (folder / "fixtures").symlink_to(Path(maritime_sql_fixtures.__file__).parent)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for command, expected in examples_in(page):
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", command],
            cwd=folder,
            env=os.environ | {"PATH": path, "COLUMNS": "160"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode == 0, f"{page.name}: {command}\n{done.stdout}"
        missing = first_missing_line(expected, done.stdout)
        assert missing is None, f"{page.name}: {command}\ndid not print\n{missing}\nbut\n{done.stdout}"


if __name__ == "__main__":
    for name in sys.argv[1:]:
        run_page(Path(name), Path.cwd())
        print(f"{len(examples_in(Path(name)))} commands of {Path(name).name} ran")
