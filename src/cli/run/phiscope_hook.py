"""Runs in lit's workers, and writes each test's line of the recording into this file's folder.

Each FileCheck of a script gets `phiscope record-call` before it, which keeps the input and then runs the real one.
So the result is lit's. After a failure, the later RUN lines are run too, with FileCheck taken to pass.
"""

import base64
import json
import os
import re
import shlex
import shutil
import tempfile
import zlib

HERE = os.path.dirname(__file__)
with open(os.path.join(HERE, "settings.json"), encoding="utf-8") as settings_file:
    SETTINGS = json.load(settings_file)

MARK = re.compile(r"\s*(%dbg\([^)]*\)|: 'RUN: at line \d+';)?")
TOKEN = re.compile(r"""\d*[<>]+&?|[|&;()]+|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[^\s|&;()<>])+""")
FILECHECK = re.compile(r"(?i)filecheck[-.\d]*(\.exe)?")
# What these leave behind is in the shell, and not in a file.
STATEFUL = re.compile(r"(^|[\s;&(])(cd|pushd|export|unset|set|umask|ulimit|source)\s|(^|[;&])\s*\w+=")


def find_calls(command):
    """Where each FileCheck stands as a command, and whether it is negated. Quoted text is not looked into."""
    may_start, negated, word = True, False, ""
    for token in TOKEN.finditer(command, MARK.match(command).end()):
        previous, word = word, token.group()
        program = re.split(r"[/\\]", word.strip("\"'"))[-1]
        if word[0] in "|&;(" or word == "{":
            may_start, negated = True, False
        elif may_start and "=" not in word and FILECHECK.fullmatch(program):
            may_start = False
            yield token.start(), negated
        elif may_start and program in ("not", "not.exe", "!"):
            negated = not negated
        elif word not in ("env", "-u") and previous != "-u" and not re.match(r"\w+=", word):
            may_start = False


class Recorder:
    """The calls of one test."""

    def __init__(self, run_script, test, config, is_external, script, *more):
        self.run_script = lambda commands: run_script(test, config, is_external, commands, *more)
        self.script = list(script)
        self.folder = tempfile.mkdtemp(dir=HERE)
        self.stopped = False

    def run(self, first, mode):
        """Runs the script from one of its commands on. Its output shows the commands as they were written."""
        commands, stand_ins = [], []
        for index, command in list(enumerate(self.script))[first:]:
            for start, negated in reversed(list(find_calls(command))):
                words = [SETTINGS["program"], "record-call", self.folder, str(index), str(negated).lower(), mode]
                stand_ins.append(words)
                command = command[:start] + " ".join(map(shlex.quote, words)) + " " + command[start:]
            commands.append(command)
        result = self.run_script(commands)
        for words in stand_ins:
            for spell in shlex.quote, '"{}"'.format:
                result.output = result.output.replace(" ".join(map(spell, words)) + " ", "")
        return result

    def calls(self):
        names = sorted(name[: -len(".json")] for name in os.listdir(self.folder) if name.endswith(".json"))
        stems = [os.path.join(self.folder, name) for name in names]
        calls = [dict(json.loads(read(stem + ".json")), stem=stem) for stem in stems]
        return sorted(calls, key=lambda call: call["command"])

    def forget(self, first):
        for call in self.calls():
            if call["command"] >= first:
                os.remove(call["stem"] + ".json")

    def run_the_rest(self):
        calls = self.calls()
        if not calls:
            return
        last = calls[-1]["command"]
        is_done = len(list(find_calls(self.script[last]))) <= sum(call["command"] == last for call in calls)
        first = last + is_done
        if first == len(self.script):
            return
        if any(STATEFUL.search(command[MARK.match(command).end() :]) for command in self.script[:first]):
            first = 0
        self.forget(first)
        self.stopped = self.run(first, "assume").code.name != "PASS"
        reached = max((call["command"] for call in self.calls()), default=last)
        if self.stopped and reached > last:
            # That input may be what a tool printed before it failed.
            self.forget(reached)

    def line_of(self, call, text):
        number = re.search(r"line (\d+)", MARK.match(self.script[call["command"]]).group())
        checks = read(call["stem"] + ".checks")
        return {
            "line": number and int(number.group(1)),
            "flags": call["flags"],
            "negated": call["negated"],
            "check_file": None if checks == text else packed(checks),
            "input": packed(read(call["stem"] + ".input")),
        }


def read(path):
    with open(path, "rb") as file:
        return file.read()


def packed(data):
    return base64.b64encode(zlib.compress(data)).decode()


def line_of(test, recorder):
    path = os.path.realpath(test.getFilePath() if hasattr(test, "getFilePath") else test.getSourcePath())
    folder = os.path.join(os.path.realpath(SETTINGS["folder"]), "")
    shown = path[len(folder) :] if path.startswith(folder) else path
    line = {"name": test.getFullName(), "result": test.result.code.name, "path": shown.replace(os.sep, "/")}
    if line["result"] in ("FAIL", "XPASS", "UNRESOLVED", "TIMEOUT"):
        line["log"] = packed(test.result.output.encode("utf-8", "replace"))
        if recorder:
            text = read(path)
            if line["result"] == "FAIL":
                recorder.run_the_rest()
            calls = [recorder.line_of(call, text) for call in recorder.calls()]
            line.update(text=packed(text), calls=calls, stopped=recorder.stopped)
    return line


def execute(test):
    """Takes the place of `lit.worker.execute`."""
    import lit.TestRunner
    import lit.worker

    run_script, recorders = lit.TestRunner._runShTest, []

    def record(*arguments):
        recorders.append(Recorder(run_script, *arguments))
        return recorders[-1].run(0, "check")

    lit.TestRunner._runShTest = record
    try:
        test = getattr(lit.worker, "execute_unrecorded", lit.worker.execute)(test)
    finally:
        lit.TestRunner._runShTest = run_script
    try:
        line = line_of(test, recorders[-1] if recorders else None)
    except Exception:  # The result must reach lit whatever becomes of its recording.
        line = line_of(test, None)
    descriptor, name = tempfile.mkstemp(dir=HERE)
    with os.fdopen(descriptor, "w") as file:
        file.write(json.dumps(line, separators=(",", ":")) + "\n")
    os.rename(name, name + ".line")
    for recorder in recorders:
        shutil.rmtree(recorder.folder, ignore_errors=True)
    return test
