package io.hotverbs.shell.arguments;

import io.hotverbs.shell.CommandException;
import io.hotverbs.verbs.Gid;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.stream.Stream;

public final class Hosts {
    private Hosts() {}

    /** Returns at least one address for a name or a literal. */
    public static List<Gid> addressesOf(String host) {
        if (host.isBlank()) {
            throw CommandException.usage("HOST is empty");
        }
        try {
            return Stream.of(InetAddress.getAllByName(host.strip()))
                    .map(Gid::of)
                    .toList();
        } catch (UnknownHostException unknown) {
            throw CommandException.failure("cannot find the address of '" + host + "'", unknown);
        }
    }
}
