from tests.support.browser import chromium, site, visit

__all__ = ["chromium", "site", "visit"]
