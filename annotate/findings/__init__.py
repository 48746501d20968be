"""From judgments to findings: agreement, consensus, and where systems stand among people."""
