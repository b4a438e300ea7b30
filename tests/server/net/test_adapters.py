"""Which of a machine's addresses is offered to guests first."""

from types import SimpleNamespace

import ifaddr
import pytest

from upcard_server.net.adapters import own_addresses

EVERYWHERE = SimpleNamespace(getsockname=lambda: ("0.0.0.0", 2121))


@pytest.mark.parametrize(
    "adapters",
    [
        {"wlan0": "172.20.10.2", "proton0": "10.2.0.2", "nordlynx": "10.5.0.2"},
        {"wlp3s0": "172.20.10.2", "unheard-of0": "192.168.0.2", "docker0": "172.17.0.1"},
        {"en0": "10.0.1.5", "bridge100": "192.168.64.1", "utun4": "10.0.0.2"},
        {"eth0": "141.20.1.5", "virbr0": "192.168.122.1", "tun0": "10.8.0.2"},
        {"wlan0": "192.168.1.20", "eth0": "10.0.0.5", "eth1": "169.254.3.4"},
        {
            "Intel(R) Wi-Fi 6 AX201 160MHz": "172.20.10.2",
            "VirtualBox Host-Only Ethernet Adapter": "192.168.56.1",
            "Hyper-V Virtual Ethernet Adapter": "172.18.0.1",
            "TAP-Windows Adapter V9": "10.8.0.2",
            "PANGP Virtual Ethernet Adapter": "192.168.7.7",
        },
    ],
)
def test_the_wifi_comes_first_and_vpns_last(adapters, monkeypatch):
    listed = [
        ifaddr.Adapter(f"made-up-{name}", name, [ifaddr.IP(ip, 24, name)])
        for name, ip in [*reversed(adapters.items()), ("lo", "127.0.0.1")]
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: listed)
    assert list(own_addresses(EVERYWHERE).items()) == [(ip, name) for name, ip in adapters.items()]


def test_with_no_network_there_is_still_an_address(monkeypatch):
    monkeypatch.setattr(ifaddr, "get_adapters", list)
    assert list(own_addresses(EVERYWHERE)) == ["127.0.0.1"]
