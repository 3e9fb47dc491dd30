"""Facts that limit what a run's results mean. Every summary, table and figure that one affects shows it."""

from typing import Literal

Caveat = Literal["synthetic", "detained_only", "mixed_detention_list", "illustrative_weights"]

SENTENCES: dict[Caveat, str] = {
    "synthetic": "The data is synthetic, so the results say nothing about real ships.",
    "detained_only": "The data holds detained ships only, so the results do not describe all inspections.",
    "mixed_detention_list": (
        "The data mixes a list of detentions with full inspections, so detained ships are over-represented."
    ),
    "illustrative_weights": "The weights of causes are model-labelled and only illustrative.",
}
