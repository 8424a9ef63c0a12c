# SPDX-License-Identifier: Apache-2.0
"""The programs that are measured, and the ways to build them. Paths are under build/bench."""

import hashlib
import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
WORKLOADS = BENCH / "workloads"
XRAY = ["-fxray-instrument", "-fxray-instruction-threshold=1"]


@dataclass(frozen=True)
class Program:
    name: str
    compile_arguments: list[str]
    # For some hundredths of a second, some tenths, and some seconds of samples.
    short_arguments: list[str]
    arguments: list[str]
    long_arguments: list[str]
    is_cxx: bool = False


def found(pattern: str) -> list[str]:
    return sorted(str(path.resolve()) for path in Path("sources").glob(pattern))


def all_programs() -> list[Program]:
    duktape = "/usr/share/duktape"
    lua = [source for source in found("lua-*/src/*.c") if not source.endswith("luac.c")]
    zstd = [source for part in ("common", "compress", "decompress")
            for source in found(f"zstd-*/lib/{part}/*.c")]
    zstd += [source for source in found("zstd-*/programs/*.c") if not source.endswith("dibio.c")]
    zstd_options = [f"-DZSTD_{option}" for option in
                    ("DISABLE_ASM", "NOBENCH", "NODICT", "NOTRACE", "LEGACY_SUPPORT=0")]
    script = str(WORKLOADS / "tables.lua")
    amalgamation = found("sqlite*/sqlite3.c")
    leveldb = [source for part in ("db", "table", "util", "helpers/memenv")
               for source in found(f"leveldb-*/{part}/*.cc")
               if not re.search("test|windows|leveldbutil|dumpfile|repair|^c.cc", Path(source).name)]
    return [
        Program("calls", [str(WORKLOADS / "calls.c")], ["50000"], ["1000000"], []),
        Program("json", [str(WORKLOADS / "json.cc")], ["1"], ["6"], ["120"], is_cxx=True),
        Program("interpreter",
                [f"-I{duktape}", str(WORKLOADS / "interpreter.c"), f"{duktape}/duktape.c", "-lm"],
                ["1"], ["7"], ["120"]),
        Program("lua", [*lua, "-DLUA_USE_POSIX", "-lm"], [script, "1"], [script, "8"], [script, "100"]),
        Program("sqlite",
                [*amalgamation, *found("sqlite*/test/speedtest1.c"), "-I", *found("sqlite*/")[:1],
                 "-DSQLITE_OMIT_LOAD_EXTENSION", "-lm"],
                *(["--size", size, ":memory:"] for size in ("1", "6", "40"))),
        Program("zstd", [*zstd, *zstd_options], ["-9", "-c", *found("sqlite*/src/btree.c")],
                ["-9", "-c", *amalgamation], ["-9", "-c", *amalgamation * 6]),
        Program("leveldb",
                [str(WORKLOADS / "store.cc"), *leveldb, "-DLEVELDB_PLATFORM_POSIX", "-DNDEBUG", "-pthread",
                 *(f"-I{folder}" for folder in found("leveldb-*/") + found("leveldb-*/include"))],
                ["2"], ["25"], ["250"], is_cxx=True),
    ]


def compiler_for(build: str, is_cxx: bool) -> list[str]:
    clang = "clang++-19" if is_cxx else "clang-19"
    gcc = "g++" if is_cxx else "gcc"
    wrapper = ["callspan", "c++" if is_cxx else "cc"]
    return {
        "plain": [clang],
        "mcount": [clang, "-pg"],
        "sleds": [clang, *XRAY],
        "fdr": [clang, *XRAY],
        "pass": wrapper,
        "lines": [*wrapper, "--callspan-lines"],
        "functions": [*wrapper, "--callspan-frontend=functions"],
        "gcc-plain": [gcc],
        "gcc": [*wrapper, f"--callspan-compiler={gcc}"],
        "gcc-functions": [*wrapper, f"--callspan-compiler={gcc}", "--callspan-frontend=functions"],
        "xray": [*wrapper, "--callspan-frontend=xray"],
    }[build]


def library_folder() -> Path:
    return Path(shutil.which("callspan") or "").resolve().parent.parent / "lib/callspan"


def fingerprint(pattern: str) -> str:
    contents = b"".join(path.read_bytes() for path in sorted(library_folder().glob(pattern)))
    return hashlib.sha256(contents).hexdigest()[:8]


def fixed_costs(program: Program) -> dict[str, float]:
    """What the pass adds to compiling and to the code, as ratios."""
    seconds, sizes = {}, {}
    for kind in ("plain", "pass"):
        before = os.times().children_user
        subprocess.run([*compiler_for(kind, program.is_cxx), "-O2", "-g", "-c",
                        *program.compile_arguments, "-o", "sized.o"], check=True)
        seconds[kind] = os.times().children_user - before
        sections = subprocess.run(["size", "-A", "sized.o"], capture_output=True, text=True, check=True)
        sizes[kind] = sum(int(line.split()[1]) for line in sections.stdout.splitlines()
                          if line.startswith(".text"))
    return {"build time": seconds["pass"] / seconds["plain"], "code size": sizes["pass"] / sizes["plain"]}


def build(program: Program, kind: str) -> Path:
    """Compiles once for each state of the plugin, and links anew, since the runtime may differ."""
    compiler = [*compiler_for(kind, program.is_cxx), "-O2", "-g", "-w"]
    plugin = {"pass": "callspan-clang-*", "lines": "callspan-clang-*", "gcc": "gcc-*/callspan.so"}.get(kind)
    version = fingerprint(plugin) if plugin else "any"
    objects = Path(f"objects/{program.name}-{'sleds' if kind == 'fdr' else kind}-{version}")
    objects.mkdir(parents=True, exist_ok=True)
    sources = [word for word in program.compile_arguments if word.endswith((".c", ".cc"))]
    libraries = [word for word in program.compile_arguments if word.startswith("-l")]
    options = [word for word in program.compile_arguments if word not in sources + libraries]
    targets = [objects / (Path(source).stem + ".o") for source in sources]
    for source, target in zip(sources, targets):
        if not target.exists():
            subprocess.run([*compiler, *options, "-c", source, "-o", target], check=True)
    if kind == "fdr":
        libraries += [str(BENCH / "start_xray_fdr.cc"), "-fno-exceptions", "-Wl,--wrap=main"]
    binary = Path(f"{program.name}-{kind}").resolve()
    subprocess.run([*compiler, *targets, *libraries, "-pthread", "-o", binary], check=True)
    return binary


def build_all(program: Program, kinds: set[str]) -> dict[str, str]:
    # `fdr` shares its objects with `sleds`, so it must not be compiled at the same time.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(lambda kind: build(program, kind), kinds - {"fdr"}))
    return {kind: str(build(program, kind)) for kind in kinds}
