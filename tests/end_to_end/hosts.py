"""Several hosts on one machine: network namespaces, joined by bridges that reach nothing else."""

import contextlib
import secrets
import subprocess

from tests.end_to_end.driving import read_until
from tests.processes import blackjack, started
from tests.terminal import terminal


class NoNamespaces(Exception):
    """This system, or this user, cannot make them."""


def _ip(*arguments):
    result = subprocess.run(["ip", *arguments], capture_output=True, text=True)
    assert result.returncode == 0, f"ip {' '.join(arguments)}: {result.stderr}"


class Network:
    """A switch, which is a namespace of its own, and the hosts that are plugged into it."""

    def __init__(self, folder):
        self._folder = folder
        self._prefix = f"upcard-{secrets.token_hex(4)}"
        self._undo = contextlib.ExitStack()
        self._bridges = set()

    def __enter__(self):
        with contextlib.ExitStack() as undo:
            undo.push(self)
            try:
                self._switch = self._namespace("switch")
                self.switch("link add left type veth peer name right")
                self._bridge("wifi")
            except (OSError, AssertionError) as error:
                raise NoNamespaces(str(error)) from None
            undo.pop_all()
        return self

    def __exit__(self, *_):
        self._undo.close()

    def switch(self, command):
        _ip("-n", self._switch, *command.split())

    def host(self, name, address=None):
        """A machine with its own data folder, on the Wi-Fi if it is given an address."""
        host = Host(self, name, self._namespace(name), self._folder / name)
        host.ip("link set lo up")
        if address:
            self.plug(host, "wifi", address)
        return host

    def plug(self, host, bridge, address):
        """Give a host an interface, named after the bridge that it is on."""
        port = f"{host.name}-{bridge}"
        self._bridge(bridge)
        self.switch(f"link add {port} type veth peer name {bridge} netns {host.namespace}")
        self.switch(f"link set {port} master {bridge} up")
        host.ip(f"link set {bridge} up")
        host.ip(f"address add {address}/24 dev {bridge}")
        # The kernel takes up to a second to notice the cable, unless it is asked.
        host.ip(f"link show {bridge}")
        self.switch(f"link show {port}")

    def _bridge(self, name):
        if name not in self._bridges:
            self._bridges.add(name)
            self.switch(f"link add {name} up type bridge")

    def _namespace(self, name):
        namespace = f"{self._prefix}-{name}"
        _ip("netns", "add", namespace)
        self._undo.callback(_ip, "netns", "delete", namespace)
        return namespace


class Host:
    """One machine. Discovery is on here, and nowhere else in the tests."""

    def __init__(self, network, name, namespace, data):
        self.name = name
        self.namespace = namespace
        self._own = {"NETWORK_NAMESPACE": namespace, "BLACKJACK_DATA": str(data), "LOGNAME": name}
        self._network = network

    def ip(self, command):
        _ip("-n", self.namespace, *command.split())

    def run(self, *arguments, **options):
        return blackjack(*arguments, fork=True, variables=self._own, **options)

    def start(self, *arguments):
        return started(*arguments, variables=self._own)

    def terminal(self, *arguments, **options):
        return terminal(*arguments, **options, **self._own)

    @contextlib.contextmanager
    def serving(self, *arguments):
        with self.start("serve", "--pace", "instant", *arguments) as server:
            server.url = read_until(server.stdout, r"://\S+\n").split()[-1]
            yield server

    def block_multicast(self):
        self._network.switch(f"link set {self.name}-wifi type bridge_slave mcast_flood off")

    @contextlib.contextmanager
    def cut_off(self):
        """Its packets vanish, and nothing tells either end."""
        self._network.switch(f"link set {self.name}-wifi nomaster")
        yield
        self._network.switch(f"link set {self.name}-wifi master wifi")
