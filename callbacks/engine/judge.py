"""Decides whether a call should run, and what follows a pass: an answer, a round or a repair."""

import re
from collections.abc import Sequence

from callbacks.engine import repairs
from callbacks.engine.answer import Answer
from callbacks.engine.binding import Toolbox
from callbacks.engine.facts import Evidence, is_measurement, is_price
from callbacks.engine.grounding import Said
from callbacks.engine.language import detect
from callbacks.engine.numbers import Number, values_in
from callbacks.engine.options import Options
from callbacks.engine.prompt import is_sentence, result_line
from callbacks.engine.record import Call, Note, Pass, Turn
from callbacks.engine.router import Route
from callbacks.engine.repairs import Repair
from callbacks.engine.runner import SetAsideError
from callbacks.engine.text import Text, UserError
from callbacks.engine.tool import FROM_USER, Arguments, Tool

Verdict = str | Repair | None
"""The answer, or a repair, or None for another round."""

_ASKS_FOR_A_LANGUAGE = re.compile(r"(?i)ingl[eê]s|english|portugu|tradu[zç]|translat")
_LONGEST_QUOTED_RESULT = 600
_MOST_TO_CHOOSE_FROM = 8


class Judge:
    def __init__(
        self,
        history: Sequence[Turn],
        turn: Turn,
        toolbox: Toolbox,
        route: Route,
        options: Options,
    ) -> None:
        self._history = history
        self._turn = turn
        self._toolbox = toolbox
        self._route = route
        self._options = options
        self._tried: set[str] = set()
        self._rounds = 0

    @property
    def may_stream(self) -> bool:
        """After a failure, a model may well claim success, so its words wait for the check."""
        return not self._failures()

    def needs_source(self, text: str, number: Number) -> bool:
        if self._turn.outcomes:
            return True
        if not self._route.likely:
            return bool(self._toolbox.tools) and is_price(text, number) and not self._route.is_sure
        is_result = bool(values_in(self._turn.question))
        return is_price(text, number) or is_measurement(text, number) or is_result

    def has_heard_enough(self, model_pass: Pass, answer: Answer) -> bool:
        return not model_pass.calls and bool(answer.invented or answer.before_loop)

    def review_call(self, tool: Tool, arguments: Arguments, model_pass: Pass) -> Arguments:
        if self._rounds >= self._options.max_rounds:
            raise SetAsideError(
                f"Not run: a turn has at most {self._options.max_rounds} rounds of calls.",
                f"Não executada: um turno tem no máximo {self._options.max_rounds} rodadas.",
            )
        said = Said(self._history, self._turn)
        kept = dict(arguments)
        for name, value in arguments.items():
            parameter = tool.parameters.get("properties", {}).get(name)
            if (
                isinstance(parameter, dict)
                and parameter.get(FROM_USER)
                and value
                and not said.names(str(value))
            ):
                del kept[name]
                _note(
                    model_pass,
                    f"Nobody named {value!r}, so it was left out of {tool.name}.",
                    f"Ninguém mencionou {value!r}, então isso ficou fora de {tool.name}.",
                )
        return kept

    def after_pass(self, model_pass: Pass, answer: Answer, evidence: Evidence) -> Verdict:
        if model_pass.calls:
            return self._after_calls(model_pass)
        if not answer.text.strip():
            return self._after_silence(model_pass)
        if model_pass.usage and model_pass.usage.hit_limit:
            cut = Text(
                "The answer was cut at its length limit.",
                "A resposta foi cortada no limite de tamanho.",
            )
            model_pass.notes.append(Note(kind="cut", text=cut))
        text = answer.checked
        if before_loop := answer.before_loop:
            text = before_loop
            _note(
                model_pass,
                "The model was repeating itself and was stopped.",
                "O modelo estava se repetindo e foi interrompido.",
            )
        if self._turn.outcomes:
            return self._after_results(model_pass, answer, text, evidence)
        if answer.invented:
            if self._first_time("consult"):
                return repairs.consult(self._turn, self._likely_tools())
            return self._say(
                "I could not check that figure with a tool, so I will not guess. Try asking another way.",
                "Não consegui conferir esse valor com uma ferramenta e não vou chutar. Tente perguntar de outro jeito.",
            )
        return self._language_repair(text) or text

    def _after_calls(self, model_pass: Pass) -> Verdict:
        turn = self._turn
        fresh = [call for call in turn.outcomes if any(call is own for own in model_pass.calls)]
        invalid = [call for call in model_pass.calls if call.status == "invalid"]
        self._rounds += bool(fresh)
        if turn.needs_home_city or any(call.offline for call in fresh):
            return self._tools_wording()
        if invalid and self._toolbox.tools and self._first_time("fix_call"):
            named = [self._toolbox.find(call.name) for call in invalid]
            tools = [tool for tool in named if tool] if all(named) else self._likely_tools()
            return repairs.fix_call(turn, invalid, tools)
        if fresh:
            return None
        if invalid and not turn.outcomes:
            return self._say(
                f"I could not run that. {invalid[0].result} Try asking another way.",
                f"Não consegui executar isso. {invalid[0].result} Tente perguntar de outro jeito.",
            )
        reason = Text(
            "No new call was run, so the model was asked to answer in words.",
            "Nenhuma chamada nova foi executada, então o modelo teve de responder em palavras.",
        )
        if self._first_time("in_words"):
            return repairs.in_words(turn, reason)
        return self._tools_wording() or self._say(
            "None of my tools can answer that.", "Nenhuma das minhas ferramentas responde a isso."
        )

    def _after_silence(self, model_pass: Pass) -> Verdict:
        if model_pass.thinking.strip():
            reason = Text(
                "The model was still thinking when its limit came, and gave no answer.",
                "O modelo ainda estava pensando quando chegou ao limite, e não respondeu.",
            )
        else:
            reason = Text("The model gave no answer.", "O modelo não respondeu.")
        if self._first_time("silence"):
            return repairs.in_words(self._turn, reason) if self._turn.outcomes else Repair(reason)
        if self._turn.outcomes:
            return self._tools_wording()
        raise UserError(
            f"{reason.en} Try again, or ask another way.",
            f"{reason.pt} Tente de novo ou pergunte de outro jeito.",
        )

    def _after_results(
        self, model_pass: Pass, answer: Answer, text: str, evidence: Evidence
    ) -> Verdict:
        turn = self._turn
        if any(not _is_explained(call, text) for call in self._failures()):
            return self._tools_wording()
        if answer.invented:
            figure = answer.text[answer.invented.start : answer.invented.end]
            reason = Text(
                f"The model wrote {figure}, which no result supports, so that sentence was dropped.",
                f"O modelo escreveu {figure}, que nenhum resultado sustenta, então a frase foi descartada.",
            )
            text = answer.whole_sentences
            are_sentences = all(is_sentence(call.result) for call in turn.outcomes)
            if not text and not are_sentences and self._first_time("in_words"):
                return repairs.in_words(turn, reason)
            model_pass.notes.append(Note(kind="repair", text=reason))
            if not text:
                return self._tools_wording()
        if repair := self._language_repair(text):
            return repair
        if missing := [call for call in evidence.unstated(text) if _is_quotable(call)]:
            turn.fixed_wording = True
            _note(
                model_pass,
                "The model left a result out, so the tool's own words were put first.",
                "O modelo omitiu um resultado, então as palavras da ferramenta vêm antes.",
            )
            return f"{_wording(missing)} {text}"
        return text

    def _language_repair(self, text: str) -> Repair | None:
        turn = self._turn
        is_clear = detect(turn.question, "en") == detect(turn.question, "pt")
        if (
            not is_clear
            or detect(text, turn.language, evidence=4) == turn.language
            or _ASKS_FOR_A_LANGUAGE.search(turn.question)
            or "```" in text
            or not self._first_time("language")
        ):
            return None
        reason = Text(
            "The answer was not in the question's language, so the model was asked again.",
            "A resposta não estava na língua da pergunta, então o modelo teve de refazê-la.",
        )
        return repairs.in_words(turn, reason)

    def _tools_wording(self) -> str:
        failures = self._failures()
        calls = [c for c in self._turn.outcomes if c.status == "done" or c in failures]
        if calls:
            self._turn.fixed_wording = True
            _note(
                self._turn.passes[-1],
                "The answer is in the tools' own words.",
                "A resposta está nas palavras das próprias ferramentas.",
            )
        return _wording(calls)

    def _failures(self) -> list[Call]:
        """Calls that gave no result and that no later round made up for."""
        outcomes = self._turn.outcomes
        last_round = next(
            (p.calls for p in reversed(self._turn.passes) if any(c in outcomes for c in p.calls)),
            [],
        )
        return [
            call
            for call in outcomes
            if call.status == "denied" or (call.status == "failed" and call in last_round)
        ]

    def _likely_tools(self) -> list[Tool]:
        return list(self._route.likely or self._route.ranked[:_MOST_TO_CHOOSE_FROM])

    def _first_time(self, repair: str) -> bool:
        is_new = repair not in self._tried
        self._tried.add(repair)
        return is_new

    def _say(self, en: str, pt: str) -> str:
        self._turn.fixed_wording = True
        return Text(en, pt).of(self._turn.language)


def _note(model_pass: Pass, en: str, pt: str) -> None:
    model_pass.notes.append(Note(kind="repair", text=Text(en, pt)))


def _is_explained(call: Call, answer: str) -> bool:
    words = set(re.findall(r"\w{4,}", call.result.lower()))
    return sum(word in answer.lower() for word in words) >= 0.8 * len(words)


def _is_quotable(call: Call) -> bool:
    return is_sentence(call.result) or isinstance(call.value, int | float)


def _wording(calls: Sequence[Call]) -> str:
    lines = [
        result_line(call, call.result[:_LONGEST_QUOTED_RESULT])
        + ("…" if len(call.result) > _LONGEST_QUOTED_RESULT else "")
        for call in calls
    ]
    return " ".join(dict.fromkeys(lines))
