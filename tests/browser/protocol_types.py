"""Writes the protocol's structs as TypeScript, so that `tsc` holds the page to the real wire."""

import json
from pathlib import Path

from msgspec import inspect

from upcard_protocol.commands import Command
from upcard_protocol.events import Event
from upcard_protocol.messages import Message

OUTPUT = Path(__file__).parents[2] / "build" / "protocol.d.ts"
UNIONS = {"Command": Command, "Message": Message, "TableEvent": Event}
SCALARS = {
    inspect.BoolType: "boolean",
    inspect.BytesType: "string",
    inspect.FloatType: "number",
    inspect.IntType: "number",
    inspect.NoneType: "null",
    inspect.StrType: "string",
}


def typescript(kind: inspect.Type, declared: dict[str, str]) -> str:
    """How TypeScript spells a type. The body of each struct in it is added to `declared`."""
    match kind:
        case inspect.StructType(cls=cls, fields=fields, tag=tag):
            members = [f'type: "{tag}"'] if tag else []
            for field in fields:
                spelling = typescript(field.type, declared)
                if not field.required:  # a default, null included, is left off the wire
                    spelling = spelling.removesuffix(" | null")
                members.append(f"{field.encode_name}{'' if field.required else '?'}: {spelling}")
            declared[cls.__name__] = f"{{ {'; '.join(members)} }}"
            return cls.__name__
        case inspect.UnionType(types=types):
            return " | ".join(typescript(each, declared) for each in types)
        case inspect.VarTupleType(item_type=item):
            return f"({typescript(item, declared)})[]"
        case inspect.DictType(value_type=value):
            return f"Record<string, {typescript(value, declared)}>"
        case inspect.LiteralType(values=values):
            return " | ".join(map(json.dumps, values))
        case inspect.Metadata(type=inner):
            return typescript(inner, declared)
        case _:
            return SCALARS[type(kind)]


if __name__ == "__main__":
    declared = {}
    for name, union in UNIONS.items():
        declared[name] = typescript(inspect.type_info(union), declared)
    OUTPUT.parent.mkdir(exist_ok=True)
    OUTPUT.write_text("".join(f"export type {name} = {body};\n" for name, body in declared.items()))
