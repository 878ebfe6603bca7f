"""The two lines under the prompt: what is in force, and the syntax of the command being typed."""

from interp.errors import counted, printable
from interp.repl.context import context_at
from interp.runtime.state import Runtime


def toolbar(runtime: Runtime, before_cursor: str, idle: str) -> str:
    return f" {printable('  |  '.join(_in_force(runtime)))}\n {_syntax(runtime, before_cursor) or idle}"


def _in_force(runtime: Runtime) -> list[str]:
    data, waiting = runtime.state.data, runtime.state.waiting
    parts = ["No data"]
    if data:
        name = " + ".join(source.path.stem for source in data.descent.opened) or "Data"
        size = f"{data.table.traits.kind.lower()} matrix" if data.is_matrix else counted(data.table.height, "case")
        parts = [f"{name}: {size}, {counted(data.table.width, 'variable')}"]
        parts += [setting.removesuffix(".") for setting in data.settings()]
        if data.by:
            parts.append(f"BY {' '.join(data.by)}")
    if waiting:
        parts.append(f"waiting: {waiting.call.span.text}")
    return parts


def _syntax(runtime: Runtime, before_cursor: str) -> str:
    context = context_at(runtime, before_cursor)
    if context.option:
        return f"{context.option.usage}: {context.option.help}"
    if context.command and context.in_options and context.command.options:
        return f"{context.command.name} / {' '.join(option.name for option in context.command.options)}"
    return context.command.usage if context.command else ""
