package io.hotverbs.hardware;

import io.hotverbs.hardware.port.Sysfs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The files that Linux shows for RDMA cards, in a folder of the test's. */
record FakeSysfs(Path path) {
    Sysfs root() {
        return new Sysfs(path);
    }

    /** Adds a card whose one port is active. */
    FakeSysfs card(String name, String node, String firmware) throws IOException {
        write("class/infiniband_verbs/" + node + "/ibdev", name);
        return set(name, "node_type", "1: CA")
                .set(name, "fw_ver", firmware)
                .set(name, "ports/1/state", "4: ACTIVE")
                .set(name, "ports/1/link_layer", "Ethernet");
    }

    FakeSysfs gid(String card, int slot, String address, String type) throws IOException {
        return set(card, "ports/1/gids/" + slot, address).set(card, "ports/1/gid_attrs/types/" + slot, type);
    }

    FakeSysfs set(String card, String file, String text) throws IOException {
        write("class/infiniband/" + card + "/" + file, text);
        return this;
    }

    void write(String file, String text) throws IOException {
        Files.createDirectories(path.resolve(file).getParent());
        Files.writeString(path.resolve(file), text + "\n");
    }
}
