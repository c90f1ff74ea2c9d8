"""A PostgreSQL server of the tests' own, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest

PASSWORD = "p@ss/w%rd"


def _programs():
    found = shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL's server programs are not installed")
    return Path(found).parent


class Server:
    def __init__(self):
        self.programs, self.folder, self.databases = _programs(), Path(tempfile.mkdtemp()), 0
        self.user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # it refuses to run as root
        (self.folder / "password").write_text(PASSWORD)
        if self.user:
            shutil.chown(self.folder, self.user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self._run("initdb", "-U", "reader", "-A", "password", "--pwfile=password", "-E", "UTF8", "--no-sync")
        self.control("start")

    def control(self, verb, mode="fast"):
        options = f"-p {self.port} -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c fsync=off"
        options += " -c autovacuum=off -c full_page_writes=off -c wal_level=minimal -c max_wal_senders=0"
        self._run("pg_ctl", "-l", "log", "-w", "-m", mode, "-o", options, verb)

    def new_database(self, encoding="UTF8"):
        self.databases += 1
        login = {"host": "127.0.0.1", "port": self.port, "user": "reader", "password": PASSWORD}
        with psycopg.connect(dbname="postgres", autocommit=True, **login) as connection:
            how = "" if encoding == "UTF8" else f"ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0"
            connection.execute(f"CREATE DATABASE test{self.databases} {how}")
        return f"postgresql://reader:p%40ss%2Fw%25rd@127.0.0.1:{self.port}/test{self.databases}"

    def remove(self):
        self.control("stop", "immediate")  # This does not write out the pages of databases that are about to go.
        shutil.rmtree(self.folder)

    def _run(self, program, *arguments):
        command = [self.programs / program, "-D", self.folder / "data", *arguments]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, stdout=subprocess.DEVNULL)
