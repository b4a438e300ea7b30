"""This machine's addresses, in the order in which guests are likely to reach them."""

import ipaddress
import re
import socket
from pathlib import Path

import ifaddr

RECHECK_SECONDS = 2

# Linux and macOS give an interface's name, such as `wg0`; Windows gives its driver's description.
_VIRTUAL = re.compile(
    r"^(docker|podman|br-|bridge|veth|cni|flannel|lx[cd]|virbr|vbox|vmnet)"
    r"|virtual|vmware|hyper-v|parallels"
)
_VPN = re.compile(
    r"^(u?tun|tap|wg|zt|ppp|ipsec|gpd|cscotun|ham[0-9])|vpn|tunnel|wireguard|wintun|tailscale"
    r"|zerotier|proton|nord|mullvad|surfshark|warp|hamachi|anyconnect|pangp|fortinet|juniper"
)
_WIRELESS = re.compile(r"^wl|wi-?fi|wireless|802\.11")
_WIRED = re.compile(r"^(en|eth)|ethernet|gbe")


def own_addresses(sock: socket.socket) -> dict[str, str]:
    """Where this socket listens: each IP address and its adapter's name, the likeliest first."""
    bound: str = sock.getsockname()[0]
    if not ipaddress.ip_address(bound).is_unspecified:
        return {bound: "--bind"}
    found = [
        (own.ip, adapter.nice_name)
        for adapter in filter(_is_plugged_in, ifaddr.get_adapters())
        for own in adapter.ips
        if isinstance(own.ip, str) and not ipaddress.ip_address(own.ip).is_loopback
    ]
    return dict(sorted(found, key=lambda own: _rank(*own))) or {"127.0.0.1": "no network"}


def _rank(ip: str, adapter: str) -> tuple[object, ...]:
    """Lower is likelier. No list has every VPN, so known hardware also beats an unknown name."""
    address, name = ipaddress.ip_address(ip), adapter.lower()
    is_wireless = bool(_WIRELESS.search(name))  # a Windows hotspot is a "Wi-Fi ... Virtual Adapter"
    return (
        address.is_link_local,
        bool(_VPN.search(name)),
        bool(_VIRTUAL.search(name)) and not is_wireless,
        not (is_wireless or _WIRED.search(name)),
        not address.is_private,
        not is_wireless,
        not ip.startswith("192.168."),
        ip,
    )


def _is_plugged_in(adapter: ifaddr.Adapter) -> bool:
    """Linux lists the addresses of an interface that is down. Elsewhere this is always true."""
    try:
        return b"down" not in Path("/sys/class/net", adapter.name, "operstate").read_bytes()
    except OSError:
        return True
