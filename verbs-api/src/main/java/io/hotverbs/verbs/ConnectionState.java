package io.hotverbs.verbs;

/** The states of a {@link Connection}. All but the first two are final. */
public enum ConnectionState {
    /** The peer has not answered yet. */
    CONNECTING,
    /** Both pairs are in RTS. */
    ESTABLISHED,
    /** One side has disconnected, or given up. */
    DISCONNECTED,
    /** The peer's device answered that nobody listens on the port. */
    NO_LISTENER,
    /** The peer's application or device refused. */
    REJECTED,
    /** The peer did not answer in time. */
    UNREACHABLE
}
