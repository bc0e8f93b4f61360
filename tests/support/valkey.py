"""A throwaway Valkey or Redis server on loopback."""

import shutil
import socket
import subprocess
import time

from tests.support.postgres import free_port


def find_program():
    return shutil.which("valkey-server") or shutil.which("redis-server")


class Valkey:
    def __init__(self):
        self.port = free_port()
        self.url = f"valkey://127.0.0.1:{self.port}"
        self.start()

    def start(self):
        command = [find_program(), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        while self.process.poll() is None:
            try:
                return socket.create_connection(("127.0.0.1", self.port)).close()
            except ConnectionError:
                time.sleep(0.01)
        raise RuntimeError(f"{command[0]} did not start")

    def stop(self):
        self.process.kill()
        self.process.wait()
