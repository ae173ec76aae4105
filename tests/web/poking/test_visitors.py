"""Poking and exporting through a shared link."""

from tests.support.visitors import Visitor


class Poker(Visitor):
    """Sends what a click on our own HTML sends, in place of inputs."""

    def join(self, element, event, *data):
        if element == "message":
            return super().join(element, event, *data)
        listener = self.listener(element, event)[0]["id"]
        body = {"data": [], "event_data": data[0], "fn_index": listener, "session_hash": self.tab}
        return self.post("/gradio_api/queue/join", json=body)


def test_visitors_poke_only_their_own_turns_and_within_the_limits(share, ollama, home):
    ollama.reply("${get_price('Kindle')}", "The Kindle costs R$ 649.", "The Kindle costs R$ 9.")
    link = share(visitor_turns_per_minute=2)
    visitor, other = Poker(link.address), Poker(link.address)
    visitor.ask("Kindle price, zebrafish?")
    edit = {"value": "0 what-if 0", "text": "The Kindle costs R$ 9."}
    assert "With the edited result" in visitor.fire("poking", "apply", edit).received
    assert "in a minute" in visitor.fire("log", "expand", {"value": "0 without-tools"}).received
    assert "zebrafish" in visitor.fire("exporting", "apply", {"value": "json"}).received

    assert "no longer" in other.fire("poking", "apply", edit).notices[0]
    assert "zebrafish" not in other.fire("exporting", "apply", {"value": "json"}).received
    for data in (None, [], {"value": 0}, {"value": "-1 seen"}, {"value": "0 cost", "text": []}):
        for element in ("poking", "exporting"):
            assert visitor.fire(element, "apply", data).succeeded
    assert len(ollama.requests) == 3
    assert not (home / "chats.sqlite").exists()
