def ran(turn):
    return [(call.name, call.arguments) for call in turn.calls_run]


def notes(turn, kind="repair"):
    return " ".join(note.text.en for p in turn.passes for note in p.notes if note.kind == kind)


def bubbles(chat, question):
    """Everything that the chat bubble showed during the turn."""
    return [chat.turns[-1].answer for _ in chat.stream(question)]
