# SPDX-License-Identifier: Apache-2.0
"""Reads exports back with the viewers that they are for, and compares with `callspan report`.

usage: read_back.py PERFETTO_UI_FOLDER PPROF DUCKDB, beside trace.cspan and sample.cspan
"""
import json
import re
import subprocess
import sys

PERFETTO_UI, PPROF, DUCKDB = sys.argv[1:]
UNITS = {"ns": 1, "µs": 1e3, "ms": 1e6, "s": 1e9}
SLICES = """
  select json_group_object(name, json_array(calls, self)) from (
    select name, count(*) calls, sum(dur - ifnull(under, 0)) self from slice
    left join (select parent_id id, sum(dur) under from slice group by 1) using (id)
    where name != 'half way' group by name)"""
EXTRAS = """
  select json_array(
    (select count(*) from stats where value > 0 and severity != 'info'),
    (select count(*) from slice where dur < 0),
    (select count(*) from slice where name = 'half way'),
    (select count(*) from slice join args using (arg_set_id) where string_value = 'GET /"index"'),
    (select count(distinct track_id) from slice),
    (select count(*) > 0 from counter join process_counter_track t on t.id = track_id
     where t.name like 'CPU%'))"""
STACKS = """
  select json_group_array(distinct ifnull(p.name, '') || ';' || s.name)
  from slice s left join slice p on p.id = s.parent_id"""


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def query(*arguments):
    return json.loads(run("callspan", *arguments, "--json"))


def report(*arguments):
    return {row["label"]: row for row in query("report", *arguments)["functions"]}


def export(recording, file, *options):
    run("callspan", "export", recording, "-o", file, *options)
    return file


def check(what, found, expected, tolerance=lambda value: 0):
    for name in expected.keys() | found.keys():
        got, wanted = found.get(name, 0), expected.get(name, 0)
        if abs(got - wanted) > tolerance(wanted):
            sys.exit(f"FAILED: {what}: {name} has {got}, and the report {wanted}")
    print(f"ok: {what}, {len(expected)} rows")


def column(rows, key):
    return {name: row[key] for name, row in rows.items()}


def trace_processor(file, *queries):
    lines = run("node", "trace_processor.mjs", PERFETTO_UI, file, *queries).splitlines()
    return [json.loads(line) for line in lines[-len(queries):]]


def check_timeline(what, sums, rows):
    check(f"{what}: calls", column(sums, 0), column(rows, "calls"))
    # A timeline rounds each event to a nanosecond, and the totals only their sum.
    rounding = 2 * sum(column(rows, "calls").values())
    check(f"{what}: self time", column(sums, 1), column(rows, "self_wall_ns"), lambda _: rounding)


def check_perfetto(file):
    sums, extras = trace_processor(export("trace.cspan", file), SLICES, EXTRAS)
    check_timeline(f"Perfetto, {file}", sums, report("trace.cspan"))
    names = ["errors", "unclosed", "markers", "labels", "threads", "counters"]
    check(f"Perfetto, {file}: the rest", dict(zip(names, extras)), dict(zip(names, [0, 0, 2, 2, 2, 1])))

    sums, stacks = trace_processor(export("sample.cspan", file), SLICES, STACKS)
    rows = report("sample.cspan")
    check(f"Perfetto, {file}: sampled time", column(sums, 1), column(rows, "self_wall_ns"),
          lambda _: 1000)
    labels = {row["function_id"]: label for label, row in rows.items()}
    edges = {f"{labels.get(edge['caller'], '')};{labels[edge['callee']]}" for edge in tree_edges()}
    check(f"Perfetto, {file}: sampled stacks", dict.fromkeys(stacks, 1),
          dict.fromkeys(edges.intersection(stacks), 1))


def tree_edges():
    nodes = {node["id"]: node for node in query("tree", "sample.cspan")["nodes"]}
    return [{"caller": nodes.get(node["parent"], {}).get("function_id"), "callee": node["function_id"]}
            for node in nodes.values()]


def check_pprof(recording, metric, own, total):
    text = run(PPROF, "-top", "-nodefraction=0", f"-sample_index={metric}",
               "-unit=ns" if own.endswith("_ns") else "-unit=minimum", export(recording, "a.pb.gz"))
    table = re.findall(r"^ *(\d+)(?:ns)? +\S+% +\S+% +(\d+)(?:ns)? +\S+% +(.*)$", text, re.M)
    rows = report(recording)
    check(f"pprof, {own}", {name: int(flat) for flat, _, name in table}, column(rows, own))
    if total:
        check(f"pprof, {total}", {name: int(cum) for _, cum, name in table}, column(rows, total))


def check_speedscope():
    def nanoseconds(cell):
        number, unit = re.match(r"([\d.]+)(ns|µs|ms|s)", cell).groups()
        return float(number) * UNITS[unit]

    # It shows one thread at a time.
    first = ["--roots=main"]
    cases = [
        (export("trace.cspan", "a.speedscope.json", *first), report("trace.cspan", *first), "wall_ns"),
        (export("trace.cspan", "b.speedscope.json", "--metric=cpu"), report("trace.cspan"), "cpu_ns"),
    ]
    tables = run("node", "speedscope.mjs", *[file for file, _, _ in cases]).splitlines()
    for (_, rows, figure), line in zip(cases, tables, strict=True):
        for index, key in enumerate([figure, f"self_{figure}"]):
            found = {name: nanoseconds(cells[index]) for name, cells in json.loads(line).items()}
            check(f"speedscope, {key}", found, column(rows, key), lambda ns: ns / 100 + 2000)


def check_duckdb():
    export("trace.cspan", "calls.csv", "--table=calls")
    sql = """select ltrim(label, '''') as name, count(*) as calls, sum(c.self_wall_ns)::bigint as self
             from (select function_id, self_wall_ns from 'calls.csv') c join 'functions.csv' using (function_id)
             group by all"""
    export("trace.cspan", "functions.csv")
    sums = {row["name"]: [row["calls"], row["self"]] for row in json.loads(run(DUCKDB, "-json", "-c", sql))}
    check_timeline("DuckDB", sums, report("trace.cspan"))


check_perfetto("a.pftrace")
check_perfetto("a.json")
check_timeline("DevTools", json.loads(run("node", "devtools.mjs", export("trace.cspan", "a.json"))),
               report("trace.cspan"))
check_pprof("trace.cspan", "wall", "self_wall_ns", "wall_ns")
check_pprof("trace.cspan", "cpu", "self_cpu_ns", "cpu_ns")
check_pprof("trace.cspan", "calls", "calls", None)
check_pprof("sample.cspan", "samples", "self_samples", "samples")
check_duckdb()
check_speedscope()
