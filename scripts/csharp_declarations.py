"""Turns fairdraw.h, on standard input, into the C# declarations of its types and functions."""

import re
import sys
from collections.abc import Iterator

#: The C# name of each struct and enum that a game sees. The other structs are internal.
PUBLIC = {
    "FdRoll": "Roll",
    "FdEvent": "LevelEvent",
    "FdLevel": "Level",
    "FdEventKind": "EventKind",
    "FdLevelStatus": "LevelStatus",
}
#: Counts and positions are signed, as is usual in C#.
SCALARS = {
    "void": "void",
    "FdStatus": "int",
    "int32_t": "int",
    "uint32_t": "int",
    "int64_t": "long",
    "uint64_t": "long",
    "size_t": "UIntPtr",
    "double": "double",
}
#: As arguments, seeds and times use all 64 bits.
ARGUMENTS = {"uint64_t": "ulong", "bool": "[MarshalAs(UnmanagedType.U1)] bool"}
#: Counting a safe handle's references, or telling the collector, would cost more than this call.
HOT = "fd_draw"

COMMENT = r"((?:\s*//.*\n)*)"
DECLARATION = r"(?:const )?(\w+) (\**)(\w+)"

OPENING = """\
// Generated from fairdraw.h by scripts/generate; do not edit.

using System;
using System.Runtime.InteropServices;

namespace Fairdraw
{"""


def value_type(name: str) -> str:
    return SCALARS.get(name) or PUBLIC.get(name) or name.replace("Fd", "Native")


def pascal(name: str) -> str:
    return name.title().replace("_", "")


def summary(comment: str, indent: int) -> Iterator[str]:
    if text := " ".join(comment.replace("//", "").split()):
        yield f"{' ' * indent}/// <summary>{text}</summary>"


def enums(header: str) -> Iterator[str]:
    for body, name in re.findall(r"typedef enum \{(.*?)\} (\w+);", header, re.DOTALL):
        if name in PUBLIC:
            variants = [pascal(v).removeprefix(name) for v in re.findall(r"FD_\w+", body)]
            yield f"    public enum {PUBLIC[name]} {{ {', '.join(variants)} }}\n"


def structs(header: str) -> Iterator[str]:
    for comment, body, name in re.findall(COMMENT + r"typedef struct \{([^}]*)\} (\w+);", header):
        yield from summary(comment, 4)
        yield "    [StructLayout(LayoutKind.Sequential)]"
        yield f"    {'public' if name in PUBLIC else 'internal'} struct {value_type(name)}"
        yield "    {"
        for about, kind, stars, field in re.findall(rf"{COMMENT}\s*{DECLARATION};", body):
            yield from summary(about, 8)
            yield f"        public {'IntPtr' if stars else value_type(kind)} {pascal(field)};"
        yield "    }\n"


def parameter_type(kind: str, stars: str, is_array: bool, handles: set[str]) -> str:
    if not stars:
        return ARGUMENTS.get(kind) or value_type(kind)
    if stars == "**":
        return "out IntPtr"
    if kind in handles:
        return "Handle"
    if kind == "char":
        return "byte[]"
    return f"[Out] {value_type(kind)}[]" if is_array else f"out {value_type(kind)}"


def parameters(function: str, listed: str, handles: set[str]) -> Iterator[str]:
    declared = re.findall(DECLARATION, listed)
    for place, (kind, stars, name) in enumerate(declared):
        # An array is followed by its length.
        is_array = [after[:2] for after in declared[place + 1 : place + 2]] == [("size_t", "")]
        is_raw = place == 0 and (function == HOT or function.endswith("_free"))
        yield f"{'IntPtr' if is_raw else parameter_type(kind, stars, is_array, handles)} @{name}"


def functions(header: str) -> Iterator[str]:
    handles = set(re.findall(r"typedef struct (\w+) \w+;", header))
    yield "    internal static partial class Native"
    yield "    {"
    for version in re.findall(r"#define FD_ABI_VERSION (\d+)", header):
        yield f"        const int AbiVersion = {version};\n"
    for kind, stars, name, listed in re.findall(
        rf"^{DECLARATION}\(([^)]*)\);", header, re.MULTILINE
    ):
        if name == HOT:
            yield "#if NET5_0_OR_GREATER\n        [SuppressGCTransition]\n#endif"
        result = "IntPtr" if stars else value_type(kind)
        taken = ", ".join(parameters(name, listed, handles))
        yield "        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]"
        yield f"        public static extern {result} {name}({taken});"
    yield "    }"


if __name__ == "__main__":
    text = sys.stdin.read()
    print(OPENING, *enums(text), *structs(text), *functions(text), "}", sep="\n")
