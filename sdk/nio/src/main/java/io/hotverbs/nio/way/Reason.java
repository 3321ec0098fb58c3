package io.hotverbs.nio.way;

/** Why a connection stays on TCP. */
public enum Reason {
    NO_LISTENER("no program of this user listens there with Hotverbs"),
    OUTSIDE_SUBNETS("it is outside the named subnets"),
    NO_OFFER("the client has not offered verbs"),
    NO_CARD("this process has no card for it"),
    UNREACHABLE("the server cannot be reached by verbs"),
    TOO_SLOW("verbs were not ready in time"),
    DECLINED("the server has declined verbs");

    final String text;

    Reason(String text) {
        this.text = text;
    }
}
