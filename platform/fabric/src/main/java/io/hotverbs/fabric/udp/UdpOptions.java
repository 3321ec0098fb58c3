package io.hotverbs.fabric.udp;

import io.hotverbs.verbs.Gid;
import io.hotverbs.verbs.internal.Subnet;
import java.util.List;

/**
 * The settings of a card on the UDP link.
 *
 * @param peers those that it talks to, besides itself; if empty, all
 */
public record UdpOptions(List<Subnet> peers, boolean batching) {

    public static final UdpOptions DEFAULT = new UdpOptions(List.of(), true);

    boolean allows(Gid peer) {
        for (int i = 0; i < peers.size(); i++) {
            if (peers.get(i).contains(peer)) {
                return true;
            }
        }
        return peers.isEmpty();
    }
}
