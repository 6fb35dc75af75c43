"""The choices in training repairs."""

from __future__ import annotations

from collections.abc import Sequence

import attrs

from cdpc.net.repair.damage import KINDS
from cdpc.proof.samples import Sample


@attrs.frozen
class RepairOptions:
    sentences: Sequence[Sequence[str] | Sample] = ()
    """Real text: the tokens of each sentence, or a Sample where its tree is known."""
    kinds: Sequence[str] = KINDS
    effort: float = 1.0
    """Scales the number of damaged sentences, which otherwise grows with the grammar."""
    hidden_units: int = 128
    is_linear: bool = False
    """Leaves the units unrectified, so that the net is as if it had no hidden layer."""
