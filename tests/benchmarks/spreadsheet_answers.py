"""How often a model answers a plain lookup right, with the built-in tools also on offer.

    python -m tests.benchmarks.spreadsheet_answers MODEL [QUESTIONS_PER_SHEET]

The sheets and their expected answers are model-written. An answer is right when it holds the asked
value and the sheet's tool ran.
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
    "fleet": (
        """Vehicle,Driver,Depot,Seats,Next service
Kestrel,Ines Duarte,Harbour,52,March
Osprey,Karl Brandt,Airport,38,June
Merlin,Amara Obi,Riverside,16,October
Harrier,Leo Fontaine,Hilltop,44,January
Condor,Mei Tanaka,Market,61,August
Heron,Ruben Castro,Stadium,29,April
""",
        {
            "Who drives the Osprey?": "karl brandt",
            "How many seats does the Condor have?": "61",
            "when is merlin's next service": "october",
            "Which depot is the Harier at?": "hilltop",
            "Which vehicle does Mei Tanaka drive?": "condor",
            "Tell me the driver of the Heron": "ruben",
            "Quem dirige o Kestrel?": "ines",
        },
    ),
    "papelaria": (
        """Tabela de janeiro;;;
;;;
Artigo;Código;Preço;Estoque
Caderno espiral;00412;R$ 27,90;85
Lápis de cor;00518;R$ 18,40;132
Mochila;00733;R$ 1.149,00;14
Grampeador;00961;R$ 33,75;47
Régua de aço;00207;R$ 12,30;66
Cola branca;00154;R$ 6,85;219
""",
        {
            "Qual o preço da mochila?": "1[.,]?149",
            "quanto ta o lapis de cor": "18[.,]40?",
            "Qual é o código do grampeador?": "00961",
            "Quantas colas brancas tem no estoque?": "219",
            "Me diz o valor do caderno espirau": "27[.,]90?",
            "Que artigo tem o código 00207?": "regua",
            "What does the grampeador cost?": "33[.,]75",
        },
    ),
    "plantao": (
        """Especialidade,Responsável,Dia,Entrada,Sala
Pediatria,Dra. Lívia,segunda,07:30,21
Cardiologia,Dr. Otávio,terça,13:15,34
Ortopedia,Dra. Célia,quarta,08:45,17
Dermatologia,Dr. Raul,quinta,14:20,42
Oftalmologia,Dra. Bruna,sexta,09:10,56
""",
        {
            "Que dia tem cardiologia?": "terca",
            "A que horas começa a ortopedia?": "0?8[:h]45",
            "Quem atende na dermatologia?": "raul",
            "em qual sala fica a pediatria": "21",
            "Qual a especialidade da Dra. Bruna?": "oftalmologia",
            "Which room is Cardiologia in?": "34",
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
