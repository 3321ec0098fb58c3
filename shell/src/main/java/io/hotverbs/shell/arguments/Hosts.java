package io.hotverbs.shell.arguments;

import io.hotverbs.shell.CommandException;
import io.hotverbs.verbs.Gid;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

public final class Hosts {
    private static final Pattern WITH_PORT = Pattern.compile("([^:]+):([0-9]{1,9})");

    private Hosts() {}

    /** Returns at least one address for a name or a literal. A name or an IPv4 literal may have {@code :PORT} after it. */
    public static List<Gid> addressesOf(String host) {
        if (host.isBlank()) {
            throw CommandException.usage("HOST is empty");
        }
        Matcher withPort = WITH_PORT.matcher(host.strip());
        try {
            if (!withPort.matches()) {
                return Stream.of(InetAddress.getAllByName(host.strip()))
                        .map(Gid::of)
                        .toList();
            }
            return List.of(addressesOf(withPort.group(1)).stream()
                    .filter(Gid::isIpv4)
                    .findFirst()
                    .orElseThrow(() -> new UnknownHostException("it has no IPv4 address"))
                    .withUdpPort(Integer.parseInt(withPort.group(2))));
        } catch (UnknownHostException unknown) {
            throw CommandException.failure("cannot find the address of '" + host + "'", unknown);
        }
    }
}
