"""The settings of a conversation."""

from dataclasses import dataclass

from callbacks.engine.text import Language


@dataclass(frozen=True)
class Options:
    language: Language = "en"
    """For a first question whose own language is unclear."""
    sample_data: bool = False
    home_city: str | None = None
    temperature: float = 0
    think: bool = False
    native_tools: bool = False
    """Use the model's own tool format, where it has one, in place of placeholders."""
    can_approve: bool = False
    """Whether someone answers `ApprovalNeeded`. If not, such calls are denied."""
    max_tokens: int = 512
    """For each pass, besides thinking."""
    max_thinking_tokens: int = 1024
    max_rounds: int = 4
    max_seconds: float = 600
