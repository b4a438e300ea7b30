"""Trusting a certificate that a host made."""

import ssl

from upcard_client.output.errors import WrongUsage


def trusting(certificate: str | None, check_hostname: bool = True) -> ssl.SSLContext | None:
    """TLS settings that trust this certificate alone; None leaves the system's."""
    if certificate is None:
        return None
    try:
        context = ssl.create_default_context(cafile=certificate)
    except (OSError, ValueError):
        raise WrongUsage(f"{certificate} is not a PEM certificate. Ask the host for it.") from None
    context.verify_flags = ssl.VERIFY_X509_PARTIAL_CHAIN
    context.check_hostname = check_hostname
    return context
