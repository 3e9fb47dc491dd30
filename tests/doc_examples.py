"""Runs the `console` examples of Markdown pages in the current folder: `python doc_examples.py PAGE...`

It uses the standard library alone, so that it also runs against an installed package.
"""

import os
import re
import subprocess
import sys
from pathlib import Path


def commands_in(page):
    """Each line after a `$ ` in a `console` block, with its continuation lines."""
    blocks = re.findall(r"^```console\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    return [found for block in blocks for found in re.findall(r"^\$ ((?:.*\\\n)*.*)", block, re.MULTILINE)]


def run_page(page, folder):
    import maritime_sql_fixtures

    (folder / "fixtures").symlink_to(Path(maritime_sql_fixtures.__file__).parent)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for command in commands_in(page):
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", command],
            cwd=folder,
            env=os.environ | {"PATH": path},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, f"{page.name}: {command}\n{done.stderr}"


if __name__ == "__main__":
    for name in sys.argv[1:]:
        run_page(Path(name), Path.cwd())
        print(f"{len(commands_in(Path(name)))} commands of {Path(name).name} ran")
