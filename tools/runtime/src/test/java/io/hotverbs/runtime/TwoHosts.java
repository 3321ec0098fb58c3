package io.hotverbs.runtime;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Two network namespaces, 192.0.2.1 and 192.0.2.2, joined by the veth pair {@code wire} with an MTU of 1500. */
final class TwoHosts {
    private final Path folder;
    private final List<String> namespaces = new ArrayList<>();

    TwoHosts(Path folder) {
        this.folder = folder;
    }

    void join() throws IOException, InterruptedException {
        Tool.assumeLab();
        for (int side = 0; side < 2; side++) {
            String name = "hotverbs-" + UUID.randomUUID();
            Tool.run(folder, "ip", "netns", "add", name);
            namespaces.add(name);
        }
        ip(0, "link add wire mtu 1500 type veth peer name wire mtu 1500 netns " + namespaces.get(1));
        for (int side = 0; side < 2; side++) {
            ip(side, "address add 192.0.2." + (side + 1) + "/24 dev wire");
            ip(side, "link set wire up");
            ip(side, "link set lo up");
        }
    }

    void part() throws IOException, InterruptedException {
        for (String name : namespaces) {
            Tool.run(folder, "ip", "netns", "delete", name);
        }
    }

    void ip(int side, String words) throws IOException, InterruptedException {
        Tool.run(folder, ("ip -n " + namespaces.get(side) + " " + words).split(" ", -1));
    }

    /** Returns a command that runs another on one side. */
    List<String> on(int side) {
        return List.of("ip", "netns", "exec", namespaces.get(side));
    }
}
