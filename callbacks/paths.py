"""Where the app keeps its data."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    folder = Path(
        os.environ.get("CALLBACK_CHAT_HOME") or platformdirs.user_data_dir("callback-chat")
    )
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
