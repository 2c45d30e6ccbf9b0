import socket


def reserve_port():
    """Gives a socket that is bound to a free loopback port and does not listen.

    While it is open the system gives the port to nobody else, but a server that is told the number can use it.
    """
    reservation = socket.socket()
    reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reservation.bind(("127.0.0.1", 0))
    return reservation
