"""Decides what follows a pass: the answer, another round, or a repair."""

import re

from rapidfuzz import fuzz

from callbacks.engine import repairs, results
from callbacks.engine.answer import Answer, is_in_wrong_language, is_stuck
from callbacks.engine.binding import Toolbox
from callbacks.engine.facts import Evidence, is_measurement, is_price
from callbacks.engine.numbers import Number, values_in
from callbacks.engine.record import Note, Pass, Turn
from callbacks.engine.repairs import Repair
from callbacks.engine.router import Route
from callbacks.engine.text import Text, UserError, fold
from callbacks.engine.tool import Tool

Verdict = str | Repair | None
"""The answer, or a repair, or None for another round."""

_MOST_TO_CHOOSE_FROM = 8
_ECHO = 80
_FEW_WORDS = 5


class Judge:
    """Each kind of repair is tried once in a turn."""

    def __init__(self, turn: Turn, toolbox: Toolbox, route: Route) -> None:
        self._turn = turn
        self._toolbox = toolbox
        self._route = route
        self._tried: set[str] = set()

    @property
    def may_stream(self) -> bool:
        """After a failure, a model may well claim success, so its words wait for the check."""
        is_a_guess = self._skips_a_sure_call() and "consult" not in self._tried
        return not (
            is_a_guess
            or results.failures(self._turn)
            or self._is_a_false_start(self._turn.passes[-1])
        )

    def needs_source(self, text: str, number: Number) -> bool:
        """General knowledge may hold figures. What a tool knows may not be guessed."""
        if self._turn.outcomes:
            return True
        is_known_to_tools = is_price(text, number) or is_measurement(text, number)
        if not self._route.likely:
            may_need_a_tool = bool(self._turn.calls) or not self._route.is_sure
            return bool(self._toolbox.tools) and is_known_to_tools and may_need_a_tool
        return is_known_to_tools or bool(values_in(self._turn.question)) or self._route.is_sure

    def has_heard_enough(self, model_pass: Pass, answer: Answer) -> bool:
        if is_stuck(model_pass.text):
            return True
        if model_pass.calls:
            return any(call.status == "unused" for call in model_pass.calls)
        return bool(answer.invented or answer.before_loop)

    def after_pass(self, model_pass: Pass, answer: Answer, evidence: Evidence) -> Verdict:
        if model_pass.calls:
            return self._after_calls(model_pass)
        if self._is_a_false_start(model_pass):
            return self._second_try(repairs.NO_NEW_CALL)
        if self._skips_a_sure_call() and self._first_time("consult"):
            return repairs.consult(self._tools_still_due())
        if is_stuck(model_pass.text):
            return self._second_try(repairs.STUCK)
        if not answer.text.strip():
            return self._after_silence(model_pass)
        if model_pass.usage and model_pass.usage.hit_limit:
            cut = Text(
                "The answer was cut at its length limit.", "A resposta parou no limite de tamanho."
            )
            model_pass.notes.append(Note(kind="cut", text=cut))
        if answer.before_loop:
            model_pass.note_repair(repairs.STUCK.en, repairs.STUCK.pt)
        text = answer.before_loop or answer.checked
        if self._turn.outcomes:
            return self._after_results(model_pass, answer, text, evidence)
        if answer.invented:
            if self._first_time("consult"):
                return repairs.consult(self._likely_tools())
            return self._say(
                "I could not check that figure, and I will not guess. Try asking another way.",
                "Não consegui conferir esse valor e não vou chutar. Pergunte de outro jeito.",
            )
        if is_in_wrong_language(text, self._turn) and self._first_time("language"):
            return repairs.in_words(self._turn, repairs.WRONG_LANGUAGE)
        return text

    def _after_calls(self, model_pass: Pass) -> Verdict:
        turn = self._turn
        fresh = [call for call in model_pass.calls if call.is_outcome]
        invalid = [call for call in model_pass.calls if call.status == "invalid"]
        if turn.needs_home_city or any(call.offline for call in fresh):
            return self._tools_wording()
        named = [self._toolbox.find(call.name) for call in invalid]
        # In an answer, an unknown name is mostly a stand-in for the result, such as ${price}.
        is_an_answer = bool(turn.outcomes) and not fresh and not any(named)
        needs_no_tool = self._route.is_sure and not self._route.likely and not turn.outcomes
        if invalid and needs_no_tool and not any(named):
            return self._second_try(repairs.NO_NEW_CALL)
        if invalid and self._toolbox.tools and not is_an_answer and self._first_time("fix_call"):
            tools = [tool for tool in named if tool] if all(named) else self._likely_tools()
            return repairs.fix_call(invalid, tools)
        if fresh:
            return None
        if invalid and not turn.outcomes:
            return self._say(
                f"I could not run that. {invalid[0].result} Try asking another way.",
                f"Não consegui executar isso. {invalid[0].result} Tente perguntar de outro jeito.",
            )
        if self._route.is_nested and not turn.outcomes and self._first_time("consult"):
            return repairs.consult(self._likely_tools()[1:])
        return self._second_try(repairs.NO_NEW_CALL)

    def _after_silence(self, model_pass: Pass) -> Verdict:
        reason = repairs.STILL_THINKING if model_pass.thinking.strip() else repairs.SILENT
        if self._turn.outcomes:
            return self._second_try(reason)
        if self._first_time("silence"):
            return Repair(reason)
        raise UserError(
            f"{reason.en} Try again, or ask another way.",
            f"{reason.pt} Tente de novo ou pergunte de outro jeito.",
        )

    def _after_results(
        self, model_pass: Pass, answer: Answer, text: str, evidence: Evidence
    ) -> Verdict:
        if any(not results.is_explained(call, text) for call in results.failures(self._turn)):
            return self._tools_wording()
        if answer.invented:
            reason = repairs.unsupported(answer.text[answer.invented.start : answer.invented.end])
            if not (text := answer.whole_sentences):
                return self._second_try(reason)
            model_pass.note_repair(reason.en, reason.pt)
        if name := evidence.garbled_name(text):
            return self._second_try(repairs.unsupported(name))
        if is_in_wrong_language(text, self._turn) and "in_words" not in self._tried:
            return self._second_try(repairs.WRONG_LANGUAGE)
        return self._with_every_result(model_pass, text, evidence)

    def _with_every_result(self, model_pass: Pass, text: str, evidence: Evidence) -> Verdict:
        unstated = evidence.unstated(text)
        missing = [c for c in unstated if results.is_sentence(c) or c.figure is not None]
        is_an_echo = fuzz.partial_ratio(fold(self._turn.question), fold(text)) >= _ECHO
        # "That is 820", after the missing result, would read as a second one.
        is_a_figure = bool(values_in(text)) and len(text.split()) <= _FEW_WORDS
        is_empty = is_an_echo or not evidence.adds_words(text) or (is_a_figure and bool(missing))
        if not re.search(r"[^\W\d]{2}|=", text) or (missing and is_empty):
            return self._tools_wording()
        # Raw data makes a poor answer, so here the model gets another try.
        raw = [] if missing else [call for call in unstated if results.is_short(call)]
        is_ignored = any(results.is_ignored(call, text, self._turn) for call in raw)
        lacks_the_time = any(evidence.lacks_the_time(call, text) for call in raw)
        if lacks_the_time or (is_ignored and (is_empty or "in_words" not in self._tried)):
            return self._second_try(repairs.LEFT_OUT)
        if missing:
            self._turn.fixed_wording = True
            model_pass.note_repair(
                "The model left a result out, so the tool's own words were put first.",
                "O modelo omitiu um resultado, então as palavras da ferramenta vêm antes.",
            )
            return results.joined([results.wording(missing), text])
        return text

    def _second_try(self, reason: Text) -> Verdict:
        """The tools' words where they make an answer, as that takes no time. Else the model's."""
        turn = self._turn
        if not (turn.outcomes and results.speak_for_themselves(turn)) and self._first_time(
            "in_words"
        ):
            return repairs.in_words(turn, reason)
        turn.passes[-1].note_repair(reason.en, reason.pt)
        return self._tools_wording() or self._say(
            "None of my tools can answer that.", "Nenhuma das minhas ferramentas responde a isso."
        )

    def _skips_a_sure_call(self) -> bool:
        """Words where a built-in tool surely has the answer can only be a guess."""
        is_due = self._route.is_certain and bool(self._tools_still_due())
        return is_due and bool(self._turn.passes[-1].text.strip())

    def _tools_still_due(self) -> list[Tool]:
        names = self._route.still_to_call(self._turn)
        return [tool for tool in self._likely_tools() if tool.name in names]

    def _is_a_false_start(self, model_pass: Pass) -> bool:
        """A reply that opens like a placeholder and is none, where nobody spoke of one."""
        said = [self._turn.question, *(call.result for call in self._turn.outcomes)]
        return model_pass.text.lstrip().startswith("${") and not any("${" in text for text in said)

    def _tools_wording(self) -> str:
        failures = results.failures(self._turn)
        calls = [c for c in self._turn.outcomes if c.status == "done" or c in failures]
        if calls:
            self._turn.fixed_wording = True
            self._turn.passes[-1].note_repair(
                "The answer is in the tools' own words.",
                "A resposta está nas palavras das próprias ferramentas.",
            )
        return results.wording(calls)

    def _likely_tools(self) -> list[Tool]:
        tools = self._route.likely or self._route.ranked[:_MOST_TO_CHOOSE_FROM]
        return list({tool.name: tool for tool in tools}.values())

    def _first_time(self, repair: str) -> bool:
        is_new = repair not in self._tried
        self._tried.add(repair)
        return is_new

    def _say(self, en: str, pt: str) -> str:
        self._turn.fixed_wording = True
        return Text(en, pt).of(self._turn.language)
