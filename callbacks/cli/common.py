"""The options that every command takes."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from callbacks.cli.declaring import option
from callbacks.engine.options import Options
from callbacks.terminal.output import can_ask, language

if TYPE_CHECKING:
    from callbacks.tools.shelf import Shelf


@dataclass(frozen=True)
class Common:
    model: Annotated[
        str | None,
        option(
            "--model",
            "An Ollama model or a Hugging Face repository, downloaded if missing.",
            "Um modelo do Ollama ou um repositório do Hugging Face, baixado se faltar.",
            "NAME",
        ),
    ] = None
    sample_data: Annotated[
        bool,
        option(
            "--sample-data",
            "Tools give sample results and use no network.",
            "As ferramentas dão resultados de exemplo e não usam a rede.",
        ),
    ] = False
    tools: Annotated[
        list[Path] | None,
        option(
            "--tools",
            "Your own tools: a .py file, a spreadsheet or a folder. May be repeated.",
            "Suas ferramentas: um arquivo .py, uma planilha ou uma pasta. Pode ser repetido.",
            "PATH",
        ),
    ] = None
    mcp: Annotated[
        Path | None,
        option(
            "--mcp",
            "MCP servers, in the JSON of Claude Desktop or Cursor.",
            "Servidores MCP, no JSON do Claude Desktop ou do Cursor.",
            "FILE",
        ),
    ] = None
    workspace: Annotated[
        Path | None,
        option(
            "--workspace",
            "A folder whose files the model may read, and change with your approval.",
            "Uma pasta cujos arquivos o modelo pode ler, e alterar com a sua aprovação.",
            "DIR",
        ),
    ] = None
    trust: Annotated[
        list[str] | None,
        option(
            "--trust",
            "Run this MCP server's tools without asking, this time. May be repeated.",
            "Usa as ferramentas deste servidor MCP sem perguntar, desta vez. Pode ser repetido.",
            "SERVER",
        ),
    ] = None
    without: Annotated[
        list[str] | None,
        option(
            "--without",
            "Switch a tool off, this time. May be repeated.",
            "Desliga uma ferramenta, desta vez. Pode ser repetido.",
            "TOOL",
        ),
    ] = None
    think: Annotated[
        bool,
        option(
            "--think",
            "Let the model think first, if it can.",
            "Deixa o modelo pensar antes, se ele souber.",
        ),
    ] = False
    native_tools: Annotated[
        bool,
        option(
            "--native-tools",
            "Use the model's own tool format, if it has one.",
            "Usa o formato de ferramentas do próprio modelo, se houver.",
        ),
    ] = False
    context_tokens: Annotated[
        int | None,
        option(
            "--context",
            "How many tokens the model can hold at once.",
            "Quantos tokens o modelo comporta de uma vez.",
            "TOKENS",
            ge=2048,
            le=1_048_576,
        ),
    ] = None

    def shelf(self, *, remembered: bool = True) -> "Shelf":
        from callbacks.tools.shelf import Shelf

        return Shelf(
            self.tools or (),
            workspace=self.workspace,
            mcp=self.mcp,
            trust=self.trust or (),
            without=self.without or (),
            remembered=remembered,
        )

    def owners_options(self) -> Options:
        from callbacks.preferences import Preferences

        return Options(
            language=language(),
            sample_data=self.sample_data,
            home_city=Preferences.load().home_city,
            think=self.think,
            native_tools=self.native_tools,
            can_approve=can_ask(),
        )
