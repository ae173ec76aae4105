"""Suggests the tools that a question is likely to need. The model is told, and decides."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from callbacks.engine import nearby
from callbacks.engine.fit import fit, is_named, speaks
from callbacks.engine.intent import AGAIN, Intent, read_intent
from callbacks.engine.record import Call, Turn
from callbacks.engine.templates import Step
from callbacks.engine.tool import Tool

# Scores of the classifier.
_LEAST = 0.35
_SURE = 0.55
_CERTAIN = 0.8
# The fit from which one of the user's own tools is suggested, and is more than near the topic.
_FITS = 0.35
_CLOSE = 1.0
_POINTS_BACK = re.compile(r"\b(?:that|isso|isto|esse valor)\b")
_LEANS_ON_LAST = re.compile(
    r"(?i)^(?:and|but|now|then|what about|e|mas|agora)\b|(?<!\bis )\bit\b(?! is|'s)"
    r"|\b(?:that|this|those|these|them|they|there|ones?|same|result|total"
    r"|[dn]?(?:isso|isto|ess[ea]s?|el[ea]s?)|lá|mesm[oa]|resultado)\b"
)
_NAME_OR_NUMBER = re.compile(r"\w [A-ZÀ-Ú]\w|\d")
# Signs that one tool is wanted for several things.
_SEVERAL = re.compile(
    r"\b(?:each|both|another|respectively|the same|and then|and (?:also|for|how|what)|[Aa]lso,"
    r"|the (?:second|next|third)|[Ff]inally"
    r"|cada|ambos|ambas|outr[oa]|respectivamente|o mesmo|e depois|e também)"
    r"|(?<=\w )[A-ZÀ-Ú]\w+,? (?:and|e) [A-ZÀ-Ú]"
)
_MOST_DEFINED = 4
_MOST_FOLLOW_UP_WORDS = 6


@dataclass(frozen=True)
class Route:
    likely: Sequence[Tool] = ()
    """In the order of the calls expected, a tool once for each."""
    is_sure: bool = False
    """With no likely tool: whether the question surely needs none."""
    defined: Sequence[Tool] = ()
    """The user's own tools that are worth spelling out beside the question."""
    examples: Sequence[Step] = ()
    ranked: Sequence[Tool] = field(default=(), repr=False)
    """Every tool, the likeliest first."""
    is_nested: bool = False
    """Whether the first likely tool is expected to take the results of the others."""
    is_repeated: bool = False
    """Whether the likely tool may be wanted more than once."""
    follows: Call | None = None
    """The last turn's call, where the question goes on from it."""
    is_certain: bool = False
    """Whether a reply without the likely tools can only be a guess."""
    is_loose: bool = False
    """Whether the likely tool may only be near the topic."""

    def stands_alone(self, turn: Turn) -> bool:
        """Whether the question can be understood without the last turn."""
        leans = self.follows or _LEANS_ON_LAST.search(turn.question)
        return bool(self.likely) and self.is_sure and not leans

    def still_to_call(self, turn: Turn) -> list[str]:
        """After one round that went well, the tools of a sure route that it left out."""
        names = [tool.name for tool in self.likely]
        if not turn.outcomes:
            return names
        called = {call.name for call in turn.outcomes}
        went_well = all(call.status == "done" for call in turn.outcomes) and called <= set(names)
        is_due = self.is_sure and len(turn.passes_with_outcomes) == 1 and went_well
        return [name for name in names if name not in called] if is_due else []


def route(tools: Sequence[Tool], history: Sequence[Turn], turn: Turn) -> Route:
    taught = {tool.name: tool for tool in tools if tool.is_taught}
    earlier = _tools_of_last_turn(tools, history)
    last = history[-1].outcomes[-1] if earlier else None
    intent = read_intent(turn.question, tools, bool(earlier))
    if not (taught or intent.is_again or (intent.tools and intent.strength >= _CERTAIN)):
        intent = Intent()
    likely = [taught[name] for name in intent.tools if name in taught]
    usual = sorted(taught.values(), key=lambda tool: -intent.scores.get(tool.name, 0))

    # A built-in tool that is off still tells the topic, in English, to one that may stand in.
    topic = " ".join(name for name in intent.tools if name not in taught)
    fits = {t.name: fit(t, turn.question, topic, not history) for t in tools if not t.is_taught}
    own = sorted((tool for tool in tools if tool.name in fits), key=lambda tool: -fits[tool.name])

    is_talk = not (intent.tools or intent.is_again)
    rival = 0 if topic else intent.strength * (0.3 if is_talk else 0.7)
    if own and fits[own[0].name] >= _FITS + rival:
        is_loose = not (history or fits[own[0].name] >= _CLOSE or is_named(own[0], turn.question))
        return replace(_to_own_tool(own, fits, rival, turn), ranked=own + usual, is_loose=is_loose)
    if intent.is_again or (earlier and _only_changes_a_value(turn, intent.scores, earlier)):
        defined = [tool for tool in earlier if not tool.is_taught][:_MOST_DEFINED]
        return Route(earlier, False, defined, ranked=[*earlier, *usual, *own], follows=last)
    holder = next((t for t in own if t.holds and t.holds(turn.question)), None)
    if holder and not (likely and intent.strength >= _SURE):
        return replace(_to_own_tool([holder], fits, 0, turn), is_sure=False, ranked=own + usual)
    if likely and intent.strength >= _LEAST and not intent.is_a_toss_up:
        found = _to_taught_tools(likely, intent, earlier, turn)
        goes_on = likely == earlier and _is_short(turn)
        found = replace(found, ranked=usual + own, is_certain=intent.strength >= _CERTAIN)
        return replace(found, follows=last if goes_on else None)

    if intent.is_a_toss_up:
        # With no note at all, the model chooses better than a coin would.
        return Route(ranked=usual + own)
    if earlier and _is_short(turn) and _NAME_OR_NUMBER.search(turn.question):
        # It may be a follow-up after all, which only the tool could answer.
        return Route(ranked=[*earlier, *usual, *own])
    # Words cannot rule out a tool that is described in the other language.
    foreign = [tool for tool in own if not speaks(tool, turn.language)]
    is_sure = not foreign or (is_talk and intent.strength >= _SURE)
    # Beside built-in tools, the opening lists the others already.
    return Route((), is_sure, () if taught else foreign[:_MOST_DEFINED], ranked=own + usual)


def _to_own_tool(own: list[Tool], fits: dict[str, float], rival: float, turn: Turn) -> Route:
    top = fits[own[0].name]
    likely = _once_per_name(own[:1], turn)
    return Route(
        likely,
        is_sure=top >= 2 * _FITS + rival,
        defined=[own[0], *(t for t in own[1:_MOST_DEFINED] if fits[t.name] >= 0.7 * top)],
        examples=nearby.for_own_tool(own[0], turn),
        is_repeated=len(likely) == 1 and bool(_SEVERAL.search(turn.question)),
    )


def _to_taught_tools(likely: list[Tool], intent: Intent, earlier: list[Tool], turn: Turn) -> Route:
    is_sure = intent.strength >= _SURE
    points_back = not is_sure or _POINTS_BACK.search(turn.question)
    if intent.is_nested and points_back and likely[-1] in earlier:
        # The inner result is in the turn before.
        likely = likely[:1]
    is_nested = intent.is_nested and len(likely) > 1
    examples = nearby.for_taught_tools([tool.name for tool in likely], is_nested, turn)
    return Route(_once_per_name(likely, turn), is_sure, examples=examples, is_nested=is_nested)


def rehearsed(found: Route, turn: Turn) -> Route:
    """With a whole worked exchange, which a tiny model needs and a larger one only has to read."""
    if found.defined or not (found.likely or found.is_sure):
        return found
    names = [tool.name for tool in found.likely]
    if found.follows and (dialogue := nearby.rehearsal(names, True, turn)):
        return replace(found, examples=dialogue)
    dialogue = nearby.rehearsal(names, False, turn)
    return replace(found, examples=[*dialogue[1:], *found.examples] if found.examples else dialogue)


def _once_per_name(tools: Sequence[Tool], turn: Turn) -> list[Tool]:
    return [
        tool
        for tool in tools
        for _ in range(max(1, len(set(tool.names_in(turn.question)))) if tool.names_in else 1)
    ]


def _tools_of_last_turn(tools: Sequence[Tool], history: Sequence[Turn]) -> list[Tool]:
    names = {call.name for turn in history[-1:] for call in turn.outcomes}
    return [tool for tool in tools if tool.name in names]


def _is_short(turn: Turn) -> bool:
    return len(turn.question.split()) <= _MOST_FOLLOW_UP_WORDS


def _only_changes_a_value(turn: Turn, scores: Mapping[str, float], earlier: Sequence[Tool]) -> bool:
    """Whether a short message is no more about anything else than about the last tool."""
    if not _is_short(turn):
        return False
    same = scores.get(AGAIN, 0) + max(scores.get(tool.name, 0) for tool in earlier)
    others = (s for label, s in scores.items() if label not in (AGAIN, *(t.name for t in earlier)))
    return scores.get(AGAIN, 0) > 0.15 and same > max(others, default=0) - 0.1
