"""A second app, for visitors, behind a public link or on the local network."""

from callbacks.web.sharing.link import Sharing
from callbacks.web.sharing.section import ShareSection
from callbacks.web.sharing.terms import USUAL_MINUTES, Limits, Terms

__all__ = ["USUAL_MINUTES", "Limits", "ShareSection", "Sharing", "Terms"]
