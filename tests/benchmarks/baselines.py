"""The usual ways of giving a model tools, to measure against.

They share the product's tools, client and lenient call parser. Both passes of each flow start
with the same system message, so that they too find the prompt cache warm.
"""

import json
import time
from contextlib import suppress

from callbacks.engine import drafts, notation, schema
from callbacks.engine.binding import Toolbox, bind
from callbacks.engine.model import Message, NativeCall, Request
from callbacks.engine.scanner import Scanner
from callbacks.engine.text import UserError
from callbacks.engine.tool import Context
from callbacks.evaluation.running import tools_of
from callbacks.evaluation.suite import CallMade, Outcome

ROLE = "You are a helpful assistant. Reply briefly, in the user's language."


class Flow:
    def __init__(self, model, tools, options, language):
        self.model, self.options, self.language = model, options, language
        self.toolbox = Toolbox(tools)
        self.specs = json.dumps(
            [
                {"name": t.name, "description": t.description, "parameters": t.parameters}
                for t in tools
            ]
        )
        self.history = [Message("system", f"{ROLE}\n{self.instructions()}")]

    @classmethod
    def run_case(cls, case, model, tools, options):
        flow = cls(model, tools_of(case, tools), options, case.language)
        outcome = Outcome(id=case.id)
        for question in case.turns:
            began = time.perf_counter()
            try:
                outcome.first_pass = flow.write(flow.opening(question))
                outcome.calls = list(flow.calls_in(outcome.first_pass))
                if case.tools is None:
                    outcome.answer = flow.answer(question, outcome.first_pass, outcome.calls)
            except UserError as error:
                outcome.error = error.text.en
            outcome.seconds = time.perf_counter() - began
            flow.history += [Message("user", question), Message("assistant", outcome.answer)]
        return outcome

    def opening(self, question):
        return [Message("user", question)]

    def native_tools(self):
        return ()

    def write(self, messages):
        request = Request(
            self.history + messages, self.options.max_tokens, native_tools=self.native_tools()
        )
        text = ""
        for chunk in self.model.stream(request):
            text += chunk.text + "".join(
                notation.placeholder(c.name, c.arguments) for c in chunk.calls
            )
        return text

    def calls_in(self, text):
        scanner = Scanner(self.toolbox.by_name)
        for piece in scanner.feed(text) + scanner.close():
            with suppress(UserError):
                if piece.kind == "placeholder":
                    for draft in drafts.parse(piece.text, self.toolbox.has):
                        if tool := self.toolbox.by_name.get(draft.name):
                            yield self.call(tool, bind(tool, draft.arguments, self.language))

    def call(self, tool, arguments):
        schema.validate(tool.name, arguments, tool.parameters)
        try:
            result = tool.run(arguments, Context(self.language, sample_data=True)).text
        except UserError as error:
            result = error.text.of(self.language)
        return CallMade(name=tool.name, arguments=arguments, result=result)


def results(calls):
    return "\n".join(call.result for call in calls)


class TwoPrompts(Flow):
    """Placeholders by instruction, then a second prompt with what they gave."""

    def instructions(self):
        listed = "\n".join(map(notation.definition, self.toolbox.tools))
        return (
            "When you need data, write a placeholder of the form ${function_name('argument')} and "
            f"it will be replaced with the result. These functions exist:\n{listed}"
        )

    def answer(self, question, first_pass, calls):
        if not calls:
            return first_pass
        prompt = f"Data: {results(calls)}\nWith this data, and no placeholder, answer: {question}"
        return self.write([Message("user", prompt)])


class Selector(Flow):
    """One pass picks tools in JSON, and another always answers."""

    def instructions(self):
        return (
            f"Tools: {self.specs}\nWhen asked to select tools, reply only with a JSON list like "
            '[{"name": "tool name", "parameters": {"key": "value"}}], or [] if none is needed.'
        )

    def opening(self, question):
        return [Message("user", f"Select tools for this message: {question}")]

    def answer(self, question, first_pass, calls):
        context = f"Context: {results(calls)}\n" if calls else ""
        return self.write([Message("user", f"{context}Answer in words: {question}")])


class OwnFormat(Flow):
    """Ollama's `tools` where the model has them, else the tagged JSON that most are trained on."""

    def native_tools(self):
        return self.toolbox.tools if "tools" in self.model.capabilities else ()

    def instructions(self):
        if self.native_tools():
            return ""
        return (
            f"You have access to the following tools:\n<tools>{self.specs}</tools>\n"
            "To call tools, output them in this format and no other text:\n"
            '<tool_call>[{"name": "func_name", "arguments": {"argument": "value"}}]</tool_call>\n'
            "If no tool is needed, answer directly."
        )

    def answer(self, question, first_pass, calls):
        if not calls:
            return first_pass
        if self.native_tools():
            made = tuple(NativeCall(call.name, call.arguments) for call in calls)
            exchange = [Message("assistant", "", calls=made), Message("tool", results(calls))]
        else:
            reply = f"<tool_response>{results(calls)}</tool_response>\nNow answer in words."
            exchange = [Message("assistant", first_pass), Message("user", reply)]
        return self.write([Message("user", question), *exchange])


BASELINES = {
    "Two prompts": TwoPrompts.run_case,
    "JSON selector": Selector.run_case,
    "Own tool format": OwnFormat.run_case,
}
