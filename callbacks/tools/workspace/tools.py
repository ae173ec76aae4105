"""The five workspace tools, as the model sees them."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from callbacks.engine.text import Text
from callbacks.engine.tool import Context, Tool
from callbacks.tools.cutting import cut
from callbacks.tools.decorator import tool
from callbacks.tools.mentions import file_names, identifiers, reading_examples
from callbacks.tools.workspace import commands, reading
from callbacks.tools.workspace.folder import Folder
from callbacks.tools.workspace.writing import Writer


def workspace_tools(path: Path, hide: Callable[[str], str] = str) -> list[Tool]:
    """`hide` takes known secrets out of what the tools read."""
    workspace = Folder(path, hide)
    writer = Writer(workspace)

    @tool(
        reads_private=True,
        examples={
            "List the files of this project": {},
            "Liste os arquivos deste projeto": {},
            "What do I have in the photos folder?": {"folder": "photos"},
            "O que tem na pasta fotos?": {"folder": "fotos"},
            "How many files are in the workspace directory?": {},
            "Quantos arquivos existem no diretório?": {},
        },
    )
    def list_files(folder: str = ".", *, context: Context) -> str:
        """List the files in a folder."""
        return reading.listing(workspace, folder, context)

    @tool(reads_private=True)
    def read_file(filepath: str, *, context: Context) -> str:
        """Read what a file says."""
        text = workspace.read(reading.find(workspace, filepath))
        empty = Text("The file is empty.", "O arquivo está vazio.")
        return cut(text, context.language) if text.strip() else empty.of(context.language)

    @tool(
        reads_private=True,
        examples={
            "Search the code for open_socket": {"query": "open_socket"},
            "Procure abrir_conexao no código": {"query": "abrir_conexao"},
            "Search the files of this project for rent": {"query": "rent"},
            "Busque o texto contrato em todos os arquivos": {"query": "contrato"},
            "Which files mention or contain the word refund?": {"query": "refund"},
            "Quais arquivos mencionam ou contêm a palavra reembolso?": {"query": "reembolso"},
            "Find where the function draw_map is defined or used": {"query": "draw_map"},
            "Encontre onde a função gerar_mapa é definida ou aparece": {"query": "gerar_mapa"},
        },
    )
    def search_code(query: str, *, context: Context) -> str:
        """Find the files and lines that contain a text."""
        return reading.search(workspace, query, context)

    @tool(
        needs_approval=True,
        examples={
            "Save a note: water the fern": {
                "filepath": "note.txt",
                "content": "water the fern",
            },
            "Salva uma nota: regar a samambaia": {
                "filepath": "nota.txt",
                "content": "regar a samambaia",
            },
            "Write 'good luck' to card.txt": {"filepath": "card.txt", "content": "good luck"},
            "Grave 'boa sorte' no arquivo cartao.txt e salve": {
                "filepath": "cartao.txt",
                "content": "boa sorte",
            },
            "Write no entry in the file sign.txt": {
                "filepath": "sign.txt",
                "content": "no entry",
            },
            "Anote em aviso.txt que volto já": {
                "filepath": "aviso.txt",
                "content": "volto já",
            },
            "Create the file motto.md and write Onwards in it": {
                "filepath": "motto.md",
                "content": "Onwards",
            },
            "Crie o arquivo lema.md e escreva Avante nele": {
                "filepath": "lema.md",
                "content": "Avante",
            },
        },
    )
    def write_file(filepath: str, content: str, *, context: Context) -> str:
        """Save a text in a file."""
        return writer.write(filepath, content, context.language)

    @tool(
        needs_approval=True,
        reads_private=True,
        seconds=commands.MAX_SECONDS + 15,
        examples={
            "Run the tests with pytest": {"command": "pytest"},
            "Rode os testes com pytest": {"command": "pytest"},
            "Run the command npm run lint": {"command": "npm run lint"},
            "Execute o comando npm run lint": {"command": "npm run lint"},
        },
    )
    def run_command(command: str, *, context: Context) -> str:
        """Run a shell command, such as tests or a linter."""
        return commands.run(workspace, command, context)

    tools = [
        list_files,
        replace(read_file, names_in=file_names, examples=reading_examples("filepath")),
        replace(search_code, names_in=identifiers),
        replace(
            write_file,
            names_in=file_names,
            preview=lambda call: writer.diff(call["filepath"], call["content"]),
        ),
        replace(run_command, preview=lambda call: f"{workspace.root}$ {call['command']}"),
    ]
    return [replace(each, source="workspace") for each in tools]
