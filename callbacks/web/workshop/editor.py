"""The forms that make and edit a tool without code."""

from collections import defaultdict
from dataclasses import asdict
from pathlib import Path

from babel.numbers import format_decimal
from markupsafe import Markup

from callbacks.engine.text import Language, Text, UserError
from callbacks.engine.tool import Tool
from callbacks.tools.made import Catalogue, Formula, Lookup, Recipe, WebAddress
from callbacks.tools.sheets.cells import show
from callbacks.tools.sheets.grid import SHEET_SUFFIXES
from callbacks.tools.sheets.limits import MAX_MEGABYTES, too_large
from callbacks.tools.sheets.reader import Sheet
from callbacks.tools.shelf import Shelf
from callbacks.web.render.html import Child, join, tag
from callbacks.web.workshop import controls
from callbacks.web.workshop.controls import CANCEL, Action, button, field, hidden, row, text_box
from callbacks.web.workshop.uploads import Uploads

Fields = defaultdict[str, str]

PREVIEW_ROWS = 5
TITLES = {
    "lookup": Text("From a spreadsheet", "A partir de uma planilha"),
    "formula": Text("From a formula", "A partir de uma fórmula"),
    "web": Text("From a web address", "A partir de um endereço da web"),
}
EDIT = Text("Edit {}", "Editar {}")
SAVE = Text("Save tool", "Salvar ferramenta")
DROP = Text(
    "Drop a CSV or Excel (XLSX) file here, or click to choose one",
    "Solte aqui um arquivo CSV ou Excel (XLSX), ou clique para escolher",
)
DROP_ANOTHER = Text("{}: drop or choose another file", "{}: solte ou escolha outro arquivo")
ROWS = Text("Showing {} of {} rows.", "Mostrando {} de {} linhas.")
TAB = Text("Tab of the workbook", "Aba da planilha")
USE = Text("Use it to", "Usar para")
USES = {
    "lookup": Text("Look up its rows", "Consultar suas linhas"),
    "catalogue": Text("Replace the sample product catalogue", "Substituir o catálogo de exemplo"),
}
NAME = Text("Name", "Nome")
NAME_EXAMPLES = {"formula": Text("Tip", "Gorjeta"), "web": Text("Postcode", "CEP")}
FORMULA = Text("Formula", "Fórmula")
FORMULA_EXAMPLE = Text("bill * percent / 100", "conta * taxa / 100")
FORMULA_HINT = Text(
    "Each word becomes an input that the model fills in. Use + - * / ^ and brackets.",
    "Cada palavra vira uma entrada que o modelo preenche. Use + - * / ^ e parênteses.",
)
ADDRESS = Text("Web address", "Endereço da web")
ADDRESS_EXAMPLE = Text("https://example.com/postcode/{code}", "https://example.com/cep/{numero}")
ADDRESS_HINT = Text(
    "Each word in {braces} becomes an input that the model fills in. The page is only read.",
    "Cada palavra entre {chaves} vira uma entrada que o modelo preenche. A página é apenas lida.",
)
DESCRIPTION = Text("What it is for", "Para que serve")
DESCRIPTION_HINT = Text(
    "The model reads this to decide when to use the tool.",
    "O modelo lê isto para decidir quando usar a ferramenta.",
)
QUESTIONS = Text("Questions it answers", "Perguntas que ela responde")
QUESTIONS_HINT = Text(
    "One on each line. They help a small model pick this tool.",
    "Uma por linha. Elas ajudam um modelo pequeno a escolher esta ferramenta.",
)
HELP_THE_MODEL = Text("Help the model use it (optional)", "Ajude o modelo a usá-la (opcional)")
_OPTIONAL = {
    "description": (DESCRIPTION, DESCRIPTION_HINT),
    "questions": (QUESTIONS, QUESTIONS_HINT),
}
_NEEDED = {
    "name": Text("Give the tool a name.", "Dê um nome à ferramenta."),
    "formula": Text("Write the formula.", "Escreva a fórmula."),
}


class Editor:
    """A form's state travels in its fields. `replacing` names the recipe under edit."""

    def __init__(self, shelf: Shelf) -> None:
        self._shelf = shelf
        self._uploads = Uploads()

    def new(self, action: Action) -> Markup:
        return self.form(action.fields, action.language)

    def edit(self, action: Action) -> Markup:
        recipe = self._stored(action.fields["recipe"])
        if recipe is None:
            raise UserError("That tool has been deleted.", "Essa ferramenta foi apagada.")
        stored = asdict(recipe)
        fields = defaultdict(str, {key: str(value) for key, value in stored.items()})
        fields.update(replacing=recipe.name, questions="\n".join(stored.get("questions", ())))
        return self.form(fields, action.language)

    def upload(self, action: Action) -> Markup:
        fields = action.fields
        if fields["too_large"]:  # The browser does not send such a file.
            return self.form(fields, action.language, too_large(Path(fields["file_name"])).text)
        if old := self._file(fields):
            is_suggested = not fields["replacing"] and fields["name"] == _name_for(old)
            fields["name"] = "" if is_suggested else fields["name"]
        self.discard(action)
        fields.update(upload=self._uploads.keep(fields["file_name"], fields["content"]), tab="")
        fields["name"] = fields["name"] or _name_for(Path(fields["file_name"]))
        return self.form(fields, action.language)

    def discard(self, action: Action) -> None:
        self._uploads.discard(action.fields["upload"])

    def save(self, action: Action) -> list[Tool]:
        taken = [name for tool in self._shelf.all() for name in (tool.name, *tool.aliases)]
        recipe, replacing = self._recipe(action), action.fields["replacing"]
        tools = self._shelf.store.save(
            recipe, replacing=replacing, taken=taken, read=self._uploads.read
        )
        self.discard(action)
        for tool in tools:
            self._shelf.switch(tool.name, on=True)
        return tools

    def form(self, fields: Fields, language: Language, error: Text | None = None) -> Markup:
        def box(key: str, label: Text, hint: Text | None, example: Text | None = None) -> Markup:
            lines = 2 if key == "questions" else 1
            control = text_box(key, fields[key], example.of(language) if example else "", lines)
            return field(label.of(language), control, hint.of(language) if hint else "")

        kind = fields["kind"] if fields["kind"] in TITLES else "lookup"
        name = box("name", NAME, None, NAME_EXAMPLES.get(kind))
        parts: list[Child] = [hidden("kind", kind), name]
        can_save = True
        if kind == "formula":
            parts.append(box("formula", FORMULA, FORMULA_HINT, FORMULA_EXAMPLE))
        elif kind == "web":
            parts.append(box("address", ADDRESS, ADDRESS_HINT, ADDRESS_EXAMPLE))
        else:
            file = self._file(fields)
            try:
                sheet = self._uploads.read(file, fields["tab"]) if file else None
            except UserError as unreadable:
                sheet, error = None, error or unreadable.text
            preview = _preview(sheet, fields, language) if sheet else None
            parts = [_drop_zone(file, language), preview, name if preview else None]
            can_save = preview is not None
        if can_save and fields["kind"] != "catalogue":
            # A sheet brings its own description and questions, and its preview needs the room.
            is_open = kind != "lookup" or any(map(fields.get, ("replacing", *_OPTIONAL)))
            optional = (box(key, *words) for key, words in _OPTIONAL.items())
            summary = tag("summary", "", HELP_THE_MODEL.of(language))
            parts.append(tag("details", "", summary, *optional, open="open" if is_open else None))

        replacing = fields["replacing"]
        return controls.bench(
            f"edit {kind} {replacing}",
            EDIT.of(language).format(replacing) if replacing else TITLES[kind].of(language),
            controls.form(
                *(hidden(key, fields[key]) for key in ("replacing", "upload", "language")),
                *parts,
                controls.problem(error, language),
                row(
                    button(SAVE.of(language), "save", "primary") if can_save else None,
                    button(CANCEL.of(language), "close"),
                ),
            ),
        )

    def _stored(self, name: str) -> Recipe | None:
        return next((r for r in self._shelf.store.recipes() if r.name == name), None)

    def _file(self, fields: Fields) -> Path | None:
        if fields["upload"]:
            return self._uploads.file(fields["upload"])
        recipe = self._stored(fields["replacing"])
        return recipe.file if isinstance(recipe, Lookup | Catalogue) else None

    def _recipe(self, action: Action) -> Recipe:
        fields = action.fields
        for key, request in _NEEDED.items():
            if key in fields and not fields[key].strip():
                raise UserError(request.en, request.pt)
        name, description = " ".join(fields["name"].split()), fields["description"].strip()
        questions = tuple(filter(None, map(str.strip, fields["questions"].splitlines())))
        if fields["kind"] == "formula":
            # An edit in the other language must not change what 1.250 means.
            author: Language = "pt" if (fields["language"] or action.language) == "pt" else "en"
            return Formula(name, fields["formula"].strip(), description, author, questions)
        if fields["kind"] == "web":
            return WebAddress(name, fields["address"].strip(), description, questions)
        if not (file := self._file(fields)):
            raise UserError("Choose the spreadsheet again.", "Escolha a planilha de novo.")
        if fields["kind"] == "catalogue":
            return Catalogue(name, file, fields["tab"])
        return Lookup(name, file, description, fields["tab"], questions)


def _name_for(file: Path) -> str:
    return file.stem.replace("_", " ")


def _drop_zone(file: Path | None, language: Language) -> Markup:
    words = DROP_ANOTHER.of(language).format(file.name) if file else DROP.of(language)
    chooser = tag(
        "input",
        "",
        type="file",
        accept=",".join(SHEET_SUFFIXES),
        data_action="upload",
        data_most_bytes=MAX_MEGABYTES * 10**6,
    )
    return tag("label", "drop is-filled" if file else "drop", words, chooser)


def _preview(sheet: Sheet, fields: Fields, language: Language) -> Markup:
    """The first rows as the tool would word them, and the choices that depend on them."""
    first = sheet.rows[:PREVIEW_ROWS]
    head = tag("tr", "", *(tag("th", "", column) for column in sheet.columns))
    rows = (tag("tr", "", *(tag("td", "", show(c, language)) for c in cells)) for cells in first)
    count = ROWS.of(language).format(len(first), format_decimal(len(sheet.rows), locale=language))
    tabs = controls.choice("tab", [(tab, tab) for tab in sheet.tabs], sheet.tab, "new")
    uses = [(kind, use.of(language)) for kind, use in USES.items()]
    return join(
        field(TAB.of(language), tabs) if len(sheet.tabs) > 1 else None,
        tag("div", "first-rows", tag("table", "", head, *rows), tabindex="0"),
        tag("div", "hint", count),
        field(USE.of(language), controls.choice("kind", uses, fields["kind"], "new")),
    )
