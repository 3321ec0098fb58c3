package io.hotverbs.nio.way;

import java.util.Map;

/** How many connections have gone each way. A connection within the process counts at both its ends. */
public interface SocketsMXBean {
    long getShm();

    long getUdp();

    long getRealCard();

    long getTcp();

    /** Returns those on TCP by the name of their {@link Reason}. */
    Map<String, Long> getTcpByReason();
}
