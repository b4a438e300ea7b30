"""What the tests of real processes share."""

import contextlib

import pytest
import trustme

from tests.end_to_end.hosts import Network, NoNamespaces


@pytest.fixture
def network(tmp_path):
    with contextlib.ExitStack() as stack:
        try:
            made = stack.enter_context(Network(tmp_path))
        except NoNamespaces as error:
            pytest.skip(f"network namespaces need Linux, root and iproute2 ({error})")
        yield made


@pytest.fixture
def certificates(tmp_path):
    """The files of an authority, of a certificate that it made, and of that certificate's key."""
    authority = trustme.CA()
    certificate = authority.issue_cert("127.0.0.1", "10.21.0.1")
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    certificate.cert_chain_pems[0].write_to_path(tmp_path / "cert.pem")
    certificate.private_key_pem.write_to_path(tmp_path / "key.pem")
    return tmp_path / "ca.pem", tmp_path / "cert.pem", tmp_path / "key.pem"
