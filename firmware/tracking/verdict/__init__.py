"""The last stage: from the leading histories to proposals, and to the one question that would part them.

Start with `judging`, which calls the other files in turn. `forks` finds where two histories part, and
`verdicts.with_answers` turns histories into changes to the log.
"""

from firmware.tracking.verdict.judging import Findings, judge
from firmware.tracking.verdict.leading import Leading
from firmware.tracking.verdict.verdicts import Verdict

__all__ = ["Findings", "Leading", "Verdict", "judge"]
