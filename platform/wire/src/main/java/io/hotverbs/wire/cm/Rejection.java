package io.hotverbs.wire.cm;

/** The reasons in a REJ. */
public final class Rejection {

    public static final int NO_RESOURCES = 3;
    public static final int TIMEOUT = 4;
    public static final int UNKNOWN_ID = 6;
    public static final int NO_LISTENER = 8;
    public static final int BAD_TRANSPORT = 9;
    public static final int STALE = 10;
    public static final int BAD_GID = 12;
    public static final int BAD_MTU = 26;
    public static final int BY_APPLICATION = 28;

    private Rejection() {}

    public static String describe(int reason) {
        return switch (reason) {
            case NO_RESOURCES -> "it has too many half-open connections";
            case TIMEOUT -> "it has given up waiting";
            case UNKNOWN_ID -> "it knows of no such connection";
            case NO_LISTENER -> "nobody listens on that port";
            case BAD_TRANSPORT -> "it offers only RC";
            case STALE -> "that connection is over";
            case BAD_GID -> "the addresses in the request are wrong";
            case BAD_MTU -> "the path MTU does not suit it";
            case BY_APPLICATION -> "its application refused";
            default -> "reason " + reason;
        };
    }
}
