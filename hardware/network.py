"""The networks that this computer is on."""


def own_addresses() -> list[str]:
    """IPv4, asked of each interface, as a hotspot or a table's own router has no route to the internet."""
    import ifaddr  # Importing it runs ldconfig.

    found = (address.ip for adapter in ifaddr.get_adapters() for address in adapter.ips)
    return [ip for ip in found if isinstance(ip, str) and not ip.startswith("127.")]
