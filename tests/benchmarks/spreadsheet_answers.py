"""How often a model answers a plain lookup right, with the built-in tools also on offer.

    python -m tests.benchmarks.spreadsheet_answers MODEL [QUESTIONS_PER_SHEET]

The sheets and their expected answers are model-written, and nothing was tuned to them. An answer
is right when it holds the asked value and the sheet's tool ran.
"""

import re
import sys
import tempfile
from pathlib import Path

from callbacks.api import open_chat
from callbacks.engine.options import Options
from callbacks.engine.text import fold
from callbacks.tools import builtin_tools, load_tools

SHEETS = {
    "staff": (
        """Name,Department,Extension,Office
Helen Marsh,Accounts,4102,North wing
Tomas Reyes,Logistics,4377,Warehouse
Priya Nair,Legal,4519,Tower
Owen Blake,Marketing,4260,Annex
Sofia Lind,Research,4688,Laboratory
Marcus Webb,Support,4731,Basement
Yuki Sato,Design,4845,Studio
Nadia Karim,Purchasing,4926,South wing
""",
        {
            "What's Tomas Reyes's extension?": "4377",
            "Which department does Priya work in?": "legal",
            "where is owen blake's office": "annex",
            "Who has extension 4731?": "marcus webb",
            "I need the extension of Nadia Karin": "4926",
            "Who works in Design?": "yuki sato",
            "Qual é o ramal de Priya Nair?": "4519",
        },
    ),
    "padaria": (
        """Padaria Estrela;;
;;
Produto;Preço;Prateleira
Pão de mel;R$ 6,50;B2
Bolo de fubá;R$ 24,90;C1
Coxinha;R$ 8,75;A4
Torta de limão;R$ 52,00;D3
Sonho;R$ 7,25;B7
Empada de palmito;R$ 9,40;A6
Broa de milho;R$ 4,80;C5
Quindim;R$ 5,60;D8
""",
        {
            "Quanto custa a coxinha?": "8[.,]75",
            "qual o preço do bolo de fuba": "24[.,]90?",
            "Em que prateleira fica o quindim?": "d8",
            "Quanto é a torta de limão?": "52",
            "Por quanto sai a empada de palmto?": "9[.,]40?",
            "Onde fica a broa de milho?": "c5",
            "How much is the quindim?": "5[.,]60?",
        },
    ),
    "timetable": (
        """Class,Day,Start,Room,Teacher
Pottery,Monday,18:30,12,Ms Alder
Chess,Tuesday,16:15,31,Mr Novak
Salsa,Wednesday,19:45,27,Ms Ortega
Photography,Thursday,17:20,44,Mr Ito
Guitar,Friday,15:10,53,Ms Doyle
Yoga,Saturday,10:40,68,Mr Rao
""",
        {
            "What day is the chess class?": "tuesday",
            "What time does salsa start?": "19:45|7:45",
            "Who teaches guitar?": "doyle",
            "Which room is yoga in?": "68",
            "Which class is on Friday?": "guitar",
            "Em que sala é a aula de salsa?": "27",
        },
    ),
}


def main(model, per_sheet=None):
    verdicts = []
    with (
        tempfile.TemporaryDirectory() as folder,
        open_chat(builtin_tools(), Options(sample_data=True), model=model) as chat,
    ):
        for name, (content, cases) in SHEETS.items():
            path = Path(folder, f"{name}.csv")
            path.write_text(content, encoding="utf-8")
            chat.tools = builtin_tools() + load_tools([path])
            for question, expected in list(cases.items())[: per_sheet and int(per_sheet)]:
                chat.turns = []
                turn = chat.ask(question)
                calls = [(call.name, call.arguments) for call in turn.calls]
                holds_value = re.search(rf"\b(?:{expected})\b", fold(turn.answer))
                verdicts.append(bool(holds_value) and name in dict(calls))
                print("right" if verdicts[-1] else "WRONG", question, calls, turn.answer, sep=" | ")
    print(f"{sum(verdicts)} of {len(verdicts)} right")


if __name__ == "__main__":
    main(*sys.argv[1:])
