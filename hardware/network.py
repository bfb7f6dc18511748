"""The networks that this computer is on."""

import ifaddr


def own_addresses() -> list[str]:
    """IPv4, asked of each interface, as a hotspot or a table's own router has no route to the internet."""
    found = (address.ip for adapter in ifaddr.get_adapters() for address in adapter.ips)
    return [ip for ip in found if isinstance(ip, str) and not ip.startswith("127.")]
