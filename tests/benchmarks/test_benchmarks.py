import subprocess
import sys

from corpus import ROOT


def benchmarks(*arguments):
    command = [sys.executable, "-m", "benchmarks", "--scale=0.0001", "--repeat=1", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


def test_a_peer_that_disagrees_fails_the_run_after_its_table(tmp_path):
    peer = tmp_path / "peer"
    peer.write_text("#!/bin/sh\necho NO\n")
    peer.chmod(0o755)
    done = benchmarks("porcupine", "jepsen", f"--porcupine={peer}", f"--cache={tmp_path}")
    assert done.returncode == 1
    assert "consistent by mmsat; inconsistent by the peer" in done.stderr
    assert done.stdout.count("Porcupine: ") == 2
    assert "Not run: it needs --jepsen." in done.stdout


def test_the_readme_lists_every_suite():
    suites = benchmarks("nothing").stderr.split("expected all or: ")[1].replace(",", " ").split()
    readme = (ROOT / "benchmarks" / "README.md").read_text()
    assert "axe" in suites
    assert [name for name in suites if f"`{name}`" not in readme] == []
